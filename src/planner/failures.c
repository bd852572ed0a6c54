/*
 * failures.c
 *	  Finds the expressions that might raise an error on some row.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_aggregate.h"
#include "nodes/nodeFuncs.h"
#include "utils/fmgroids.h"
#include "utils/syscache.h"

#include "planner/expressions.h"
#include "planner/failures.h"
#include "planner/plan_tree.h"
#include "scan/operators.h"

/*
 * Might it fail on some of a group's rows, where it would not on all?  A sum of
 * floats can overflow once a value that cancels another is left out.  Its
 * arguments do not matter, since they see only rows that exist.
 */
static bool
aggregate_may_fail(const Aggref *call)
{
	HeapTuple tuple;
	Oid transition;
	Oid sort_operator;

	if (!bf_is_builtin(call->aggfnoid))
		return true;
	tuple = SearchSysCache1(AGGFNOID, ObjectIdGetDatum(call->aggfnoid));
	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for aggregate %u", call->aggfnoid);
	transition = ((Form_pg_aggregate) GETSTRUCT(tuple))->aggtransfn;
	sort_operator = ((Form_pg_aggregate) GETSTRUCT(tuple))->aggsortop;
	ReleaseSysCache(tuple);

	switch (transition)
	{
		case F_INT8INC:
		case F_INT8INC_ANY:
		case F_INT2_SUM:
		case F_INT4_SUM:
		case F_INT2_AVG_ACCUM:
		case F_INT4_AVG_ACCUM:
		case F_INT8_AVG_ACCUM:
		case F_ARRAY_AGG_TRANSFN:
		case F_STRING_AGG_TRANSFN:
			return false;
		case F_NUMERIC_AVG_ACCUM:
			/* A declared precision is far below that at which sums overflow. */
			return exprTypmod(
					   (Node *) linitial_node(TargetEntry, call->args)->expr) <
				   0;
		default:
			/* Those with a sort operator only choose a value, as min() does. */
			return !OidIsValid(sort_operator);
	}
}

static bool
expression_may_fail(Node *node, void *context)
{
	if (node == NULL)
		return false;
	switch (nodeTag(node))
	{
		case T_Aggref:
			return aggregate_may_fail((Aggref *) node);
		case T_OpExpr:
			if (!bf_operator_cannot_fail(((OpExpr *) node)->opno,
										 ((OpExpr *) node)->inputcollid))
				return true;
			break;
		case T_FuncExpr:
			if (!bf_function_cannot_fail(((FuncExpr *) node)->funcid))
				return true;
			break;
		case T_Param:
			/* It may stand for a sub-select that has yet to run. */
			return ((Param *) node)->paramkind != PARAM_EXTERN;
		case T_List:
		case T_TargetEntry:
		case T_Var:
		case T_Const:
		case T_BoolExpr:
		case T_NullTest:
		case T_CoalesceExpr:
		case T_RelabelType:
			break;
		default:
			return true;
	}
	return expression_tree_walker(node, expression_may_fail, context);
}

bool
bf_expression_may_fail(Node *expression)
{
	return expression_may_fail(expression, NULL);
}

bool
bf_node_may_fail(Plan *plan)
{
	List *expressions = bf_node_expressions(plan);

	/* A nested loop's parameters go to expressions that we do not see. */
	if (expressions == NIL ||
		(IsA(plan, NestLoop) && ((NestLoop *) plan)->nestParams != NIL))
		return true;
	return expression_may_fail((Node *) expressions, NULL);
}

static bool
subtree_may_fail(Plan **link, void *context)
{
	switch (nodeTag(*link))
	{
		case T_BitmapHeapScan:
		case T_BitmapIndexScan:
		case T_Hash:
		case T_HashJoin:
		case T_IndexOnlyScan:
		case T_IndexScan:
		case T_Material:
		case T_SeqScan:
		case T_SubqueryScan:
			return bf_node_may_fail(*link) ||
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

static bool
reading_further_may_harm(Plan **link, void *context)
{
	Plan *plan = *link;

	if (IsA(plan, Hash))
		return false;
	if (bf_reads_all_first(plan))
		return bf_node_may_fail(plan);
	switch (nodeTag(plan))
	{
		case T_Agg:
		case T_Group:
		case T_HashJoin:
		case T_IncrementalSort:
		case T_Material:
		case T_MergeAppend:
		case T_MergeJoin:
		case T_Result:
		case T_SubqueryScan:
		case T_Unique:
			return bf_node_may_fail(plan) ||
				   bf_visit_children(plan, reading_further_may_harm, context);
		default:
			return true;
	}
}

bool
bf_can_read_further(Plan *plan)
{
	return !reading_further_may_harm(&plan, NULL);
}
