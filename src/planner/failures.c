/*
 * failures.c
 *	  Finds the expressions that might raise an error on some row.
 */
#include "postgres.h"

#include "access/transam.h"
#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "compat.h"
#include "planner/expressions.h"
#include "planner/failures.h"
#include "planner/plan_tree.h"

/* Not all of these are marked leakproof, but they only compare. */
static bool
is_builtin_comparison(const OpExpr *operation)
{
	Oid type;
	Oid right_type;

	if (operation->opno >= FirstNormalObjectId)
		return false;

	/* A container calls its elements' functions, and text needs a collation. */
	op_input_types(operation->opno, &type, &right_type);
	if (!OidIsValid(type) ||
		(get_typtype(type) == TYPTYPE_PSEUDO && type != ANYENUMOID) ||
		(type_is_collatable(type) && !OidIsValid(operation->inputcollid)))
		return false;
	switch (get_oprrest(operation->opno))
	{
		case F_EQSEL:
		case F_NEQSEL:
		case F_SCALARLTSEL:
		case F_SCALARLESEL:
		case F_SCALARGTSEL:
		case F_SCALARGESEL:
			return true;
		default:
			return false;
	}
}

static bool
may_fail(Node *node, void *context)
{
	if (node == NULL)
		return false;
	switch (nodeTag(node))
	{
		case T_Aggref:
			/* Its arguments see only rows that exist. */
			return ((Aggref *) node)->aggfnoid >= FirstNormalObjectId;
		case T_OpExpr:
			if (!is_builtin_comparison((OpExpr *) node))
				return true;
			break;
		case T_FuncExpr:
			if (!get_func_leakproof(((FuncExpr *) node)->funcid))
				return true;
			break;
		case T_List:
		case T_TargetEntry:
		case T_Var:
		case T_Const:
		case T_Param:
		case T_BoolExpr:
		case T_NullTest:
		case T_CoalesceExpr:
		case T_RelabelType:
			break;
		default:
			return true;
	}
	return expression_tree_walker(node, may_fail, context);
}

bool
bf_expression_may_fail(Node *expression)
{
	return may_fail(expression, NULL);
}

bool
bf_node_may_fail(Plan *plan)
{
	/* Its parameters go to expressions that we do not see. */
	if (IsA(plan, NestLoop) && ((NestLoop *) plan)->nestParams != NIL)
		return true;
	return may_fail(bf_node_expressions(plan), NULL);
}

static bool
subtree_may_fail(Plan **link, void *context)
{
	/* Pruning may evaluate a condition that the partitions have dropped. */
	if (IsA(*link, Append) && bf_prunes_at_run_time((Append *) *link))
		return true;
	switch (nodeTag(*link))
	{
		case T_Append:
		case T_BitmapHeapScan:
		case T_BitmapIndexScan:
		case T_Hash:
		case T_HashJoin:
		case T_IndexOnlyScan:
		case T_IndexScan:
		case T_SeqScan:
		case T_SubqueryScan:
			/* A parameter may stand for a sub-select that has yet to run. */
			return !bms_is_empty((*link)->allParam) ||
				   bf_node_may_fail(*link) ||
				   bf_visit_children(*link, subtree_may_fail, context);
		default:
			return true;
	}
}

bool
bf_plan_may_fail(Plan *plan)
{
	return subtree_may_fail(&plan, NULL);
}
