/*
 * membership.c
 *	  Recognises the "key <@ filter" quals that can be applied in batches.
 *
 * Whatever is doubtful here, or would be an error, is left to the operator.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/lsyscache.h"

#include "scan/membership.h"
#include "scan/operand.h"
#include "scan/operators.h"
#include "scan/plan_nodes.h"
#include "type/catalog.h"
#include "type/key_atoms.h"
#include "type/key_scalar.h"

static bool
is_simple_part(Node *part)
{
	Oid type = getBaseType(exprType(part));
	Oid collation = exprCollation(part);

	if (bf_as_column(part) == NULL && !bf_is_operand(part))
		return false;
	if (OidIsValid(collation) && !bf_collation_is_bytewise(collation))
		return false;

	/* Some string inside it might have no UTF-8 equivalent. */
	if (type == JSONBOID && bf_text_needs_conversion())
		return false;
	return bf_scalar_hasher(type, collation) != NULL;
}

/* Takes apart ROW(a, b) and bloom_key(a, b). */
static void
find_parts(MembershipShape *shape)
{
	FuncExpr *call = (FuncExpr *) shape->key;

	shape->is_row = true;
	if (IsA(shape->key, RowExpr))
		shape->parts = ((RowExpr *) shape->key)->args;
	else if (IsA(call, FuncExpr) && !call->funcvariadic &&
			 bf_function_is(call->funcid, bloomfilter_key))
		shape->parts = call->args;
	else
	{
		shape->parts = list_make1(shape->key);
		shape->is_row = false;
	}
}

bool
bf_match_membership_qual(Node *qual, MembershipShape *shape)
{
	Oid function;
	List *args;
	ListCell *cell;

	if (IsA(qual, OpExpr))
	{
		function = ((OpExpr *) qual)->opfuncid;
		args = ((OpExpr *) qual)->args;
	}
	else if (IsA(qual, FuncExpr))
	{
		function = ((FuncExpr *) qual)->funcid;
		args = ((FuncExpr *) qual)->args;
	}
	else
		return false;
	if (!bf_match_membership(function, args, &shape->key, &shape->filter))
		return false;

	find_parts(shape);
	foreach(cell, shape->parts)
	{
		if (!is_simple_part(lfirst(cell)))
			return false;
	}
	return contain_var_clause(shape->key) && bf_is_operand(shape->filter);
}
