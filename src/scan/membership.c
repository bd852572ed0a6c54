/*
 * membership.c
 *	  Finds the hand-written "key <@ filter" quals for a page scan.
 *
 * The qual stays in the plan and checks the survivors.  So whatever is doubtful
 * here, or would be an error, is simply left to it.
 */
#include "postgres.h"

#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "utils/lsyscache.h"

#include "scan/membership.h"
#include "scan/plan_nodes.h"
#include "type/catalog.h"
#include "type/key_atoms.h"
#include "type/key_scalar.h"

/* Can it be evaluated once, without raising an error that the quals would not?
 */
static bool
is_fixed_for_scan(Node *expression, bool is_first)
{
	Node *bare = bf_strip_relabel(expression);

	if (IsA(bare, Const) || IsA(bare, Param))
		return true;
	return is_first && !contain_var_clause(bare) && !contain_subplans(bare) &&
		   !contain_volatile_functions(bare);
}

static bool
is_simple_part(Node *part, bool is_first)
{
	Var *var = (Var *) bf_strip_relabel(part);
	Oid collation = exprCollation(part);
	KeyHasher *hasher;

	if (IsA(var, Var) ? var->varattno <= 0 : !is_fixed_for_scan(part, is_first))
		return false;
	if (OidIsValid(collation) && !get_collation_isdeterministic(collation))
		return false;
	hasher = bf_scalar_hasher(getBaseType(exprType(part)), collation);
	if (hasher == NULL)
		return false;

	/* Text that an earlier qual rejects might have no UTF-8 equivalent. */
	return is_first || !bf_text_needs_conversion() ||
		   (hasher->signature.bytes[0] != BF_CLASS_TEXT &&
			hasher->signature.bytes[0] != BF_CLASS_JSONB);
}

static bool
match_test(Node *qual, MembershipTest *test)
{
	FuncExpr *call;
	ListCell *cell;

	if (IsA(qual, OpExpr))
	{
		if (!bf_match_membership(((OpExpr *) qual)->opfuncid,
								 ((OpExpr *) qual)->args, &test->key,
								 &test->filter))
			return false;
	}
	else if (!IsA(qual, FuncExpr) ||
			 !bf_match_membership(((FuncExpr *) qual)->funcid,
								  ((FuncExpr *) qual)->args, &test->key,
								  &test->filter))
		return false;

	call = (FuncExpr *) test->key;
	test->is_row = true;
	if (IsA(test->key, RowExpr))
		test->parts = ((RowExpr *) test->key)->args;
	else if (IsA(call, FuncExpr) && !call->funcvariadic &&
			 bf_function_is(call->funcid, bloomfilter_key))
		test->parts = call->args;
	else
	{
		test->parts = list_make1(test->key);
		test->is_row = false;
	}

	foreach(cell, test->parts)
	{
		if (!is_simple_part(lfirst(cell), test->is_first))
			return false;
	}
	return contain_var_clause(test->key) &&
		   is_fixed_for_scan(test->filter, test->is_first);
}

List *
bf_find_membership_tests(const Scan *scan)
{
	List *tests = NIL;
	ListCell *cell;

	foreach(cell, scan->plan.qual)
	{
		MembershipTest test = {.is_first = foreach_current_index(cell) == 0};

		if (match_test(lfirst(cell), &test))
			tests = lappend(tests,
							memcpy(palloc(sizeof(test)), &test, sizeof(test)));
	}
	return tests;
}
