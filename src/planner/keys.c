/*
 * keys.c
 *	  Finds a join's keys, and restates keys in terms of a node's input.
 */
#include "postgres.h"

#include "nodes/nodeFuncs.h"
#include "parser/parsetree.h"
#include "utils/lsyscache.h"

#include "join/join_plan.h"
#include "planner/hashable.h"
#include "planner/keys.h"
#include "planner/plan_tree.h"

/* Views upon views can double an expression at each level. */
#define MAX_KEY_NODES 64

typedef struct KeyCheck
{
	int varno;
	int nnodes;
	bool has_column;
} KeyCheck;

static bool
is_unfit_for_key(Node *node, KeyCheck *check)
{
	if (node == NULL)
		return false;
	if (++check->nnodes > MAX_KEY_NODES)
		return true;
	switch (nodeTag(node))
	{
		case T_Var:
			check->has_column = true;
			return (int) ((Var *) node)->varno != check->varno ||
				   ((Var *) node)->varattno <= 0;
		case T_Param:
			return ((Param *) node)->paramkind != PARAM_EXTERN;
		case T_FuncExpr:
			if (((FuncExpr *) node)->funcretset)
				return true;
			break;
		case T_OpExpr:
			if (((OpExpr *) node)->opretset)
				return true;
			break;
		case T_ArrayExpr:
		case T_BoolExpr:
		case T_CaseExpr:
		case T_CaseTestExpr:
		case T_CaseWhen:
		case T_CoalesceExpr:
		case T_CoerceViaIO:
		case T_Const:
		case T_FieldSelect:
		case T_List:
		case T_MinMaxExpr:
		case T_NullIfExpr:
		case T_NullTest:
		case T_RelabelType:
		case T_SubscriptingRef:
			break;
		default:
			return true;
	}
	return expression_tree_walker(node, is_unfit_for_key, check);
}

bool
bf_is_key_over(Node *expression, int varno)
{
	KeyCheck check = {.varno = varno};

	return !is_unfit_for_key(expression, &check) && check.has_column;
}

static Node *
expand_columns(Node *node, List *targetlist)
{
	if (node != NULL && IsA(node, Var))
		return (Node *) get_tle_by_resno(targetlist, ((Var *) node)->varattno)
			->expr;
	return expression_tree_mutator(node, expand_columns, targetlist);
}

Node *
bf_expand_columns(Node *expression, List *targetlist)
{
	return expand_columns(expression, targetlist);
}

static Node *
key_below(Node *key, const Plan *plan, int varno)
{
	if (key == NULL)
		return NULL;
	key = bf_strip_relabel(expand_columns(key, plan->targetlist));
	return bf_is_key_over(key, varno) ? key : NULL;
}

List *
bf_keys_below(List *keys, const Plan *plan, int varno)
{
	List *below = NIL;
	ListCell *cell;

	foreach(cell, keys)
		below = lappend(below, key_below(lfirst(cell), plan, varno));
	return below;
}

List *
bf_keys_in_table(List *keys, const Scan *scan)
{
	if (!IsA(scan, IndexOnlyScan))
		return bf_keys_below(keys, &scan->plan, (int) scan->scanrelid);

	/* An index-only scan's output is in terms of the index. */
	return (List *) expand_columns(
		(Node *) bf_keys_below(keys, &scan->plan, INDEX_VAR),
		((const IndexOnlyScan *) scan)->indextlist);
}

uint32
bf_mask_of_keys(List *keys)
{
	uint32 mask = 0;
	ListCell *cell;

	Assert(list_length(keys) <= BF_MAX_JOIN_KEYS);
	foreach(cell, keys)
		mask |= (uint32) (lfirst(cell) != NULL) << foreach_current_index(cell);
	return mask;
}

static Node *
make_vars_outer(Node *node, void *context)
{
	if (node != NULL && IsA(node, Var))
	{
		Var *var = (Var *) copyObjectImpl(node);

		var->varno = OUTER_VAR;
		return (Node *) var;
	}
	return expression_tree_mutator(node, make_vars_outer, context);
}

Node *
bf_as_outer(Node *expression)
{
	return make_vars_outer(expression, NULL);
}

static void
append_join_key(JoinKeys *keys, List *equality, Node *consumer, Node *source)
{
	keys->equalities = lappend(keys->equalities, equality);
	keys->consumer = lappend(keys->consumer, consumer);
	keys->source = lappend(keys->source, source);
}

bool
bf_add_join_key(JoinKeys *keys, const OpExpr *clause, Node *consumer,
				Node *source)
{
	Oid opno = consumer == linitial(clause->args)
				   ? clause->opno
				   : get_commutator(clause->opno);
	List *equality = list_make2_oid(opno, clause->inputcollid);

	if (list_length(keys->equalities) == BF_MAX_JOIN_KEYS ||
		!OidIsValid(opno) || !op_strict(opno) ||
		!bf_codes_any_values(equality, exprType(consumer), exprType(source)))
		return false;
	append_join_key(keys, equality, bf_strip_relabel(consumer),
					bf_strip_relabel(source));
	return true;
}

/* A hash join's build computes its own keys, so they may be anything. */
static JoinKeys
hash_join_keys(const HashJoin *join, int side)
{
	JoinKeys keys = {NIL};
	ListCell *cell;

	foreach(cell, join->hashclauses)
	{
		OpExpr *clause = lfirst_node(OpExpr, cell);
		Node *consumer = list_nth(clause->args, side == INNER_VAR);
		Node *source = list_nth(clause->args, side == OUTER_VAR);

		if (foreach_current_index(cell) == BF_MAX_JOIN_KEYS)
			break;
		if (!bf_is_key_over(consumer, side) ||
			!bf_add_join_key(&keys, clause, consumer, source))
			append_join_key(&keys,
							list_make2_oid(clause->opno, clause->inputcollid),
							NULL, NULL);
		else if (!bf_is_key_over(source, bf_other_side(side)))
			llast(keys.source) = NULL;
	}
	return keys;
}

JoinKeys
bf_join_keys(Plan *join, int side)
{
	List *clauses = IsA(join, MergeJoin) ? ((MergeJoin *) join)->mergeclauses
										 : ((Join *) join)->joinqual;
	JoinKeys keys = {NIL};
	ListCell *cell;

	if (IsA(join, HashJoin))
		return hash_join_keys((HashJoin *) join, side);
	foreach(cell, clauses)
	{
		OpExpr *clause = lfirst(cell);

		if (!IsA(clause, OpExpr) || list_length(clause->args) != 2)
			continue;
		for (int i = 0; i < 2; i++)
		{
			Node *consumer = list_nth(clause->args, i);
			Node *source = list_nth(clause->args, !i);

			if (bf_is_key_over(consumer, side) &&
				bf_is_key_over(source, bf_other_side(side)))
				bf_add_join_key(&keys, clause, consumer, source);
		}
	}
	return keys;
}
