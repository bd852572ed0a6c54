/*
 * failures.c
 *	  Finds the expressions that might raise an error on some row.
 */
#include "postgres.h"

#include "nodes/nodeFuncs.h"

#include "planner/expressions.h"
#include "planner/failures.h"
#include "planner/safe_calls.h"
#include "planner/shard_scan.h"
#include "scan/operators.h"

static bool
operator_may_fail(const OpExpr *call)
{
	return !bf_operator_cannot_fail(call->opno, call->inputcollid) &&
		   !bf_call_cannot_fail(call->opfuncid, call->args, call->inputcollid);
}

static bool
expression_may_fail(Node *node, void *context)
{
	if (node == NULL)
		return false;
	switch (nodeTag(node))
	{
		case T_Aggref:
			/* Its arguments see only rows that exist. */
			return bf_aggref_may_fail((Aggref *) node);
		case T_WindowFunc:
			return bf_window_function_may_fail((WindowFunc *) node) ||
				   expression_may_fail((Node *) ((WindowFunc *) node)->args,
									   NULL) ||
				   expression_may_fail(
					   (Node *) ((WindowFunc *) node)->aggfilter, NULL);
		case T_OpExpr:
			if (operator_may_fail((OpExpr *) node))
				return true;
			break;
		case T_ScalarArrayOpExpr:
			if (!bf_operator_cannot_fail(
					((ScalarArrayOpExpr *) node)->opno,
					((ScalarArrayOpExpr *) node)->inputcollid))
				return true;
			break;
		case T_FuncExpr:
			if (!bf_call_cannot_fail(((FuncExpr *) node)->funcid,
									 ((FuncExpr *) node)->args,
									 ((FuncExpr *) node)->inputcollid))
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
		case T_BooleanTest:
		case T_CaseExpr:
		case T_CaseTestExpr:
		case T_CaseWhen:
		case T_NullTest:
		case T_CoalesceExpr:
		case T_RelabelType:
			break;
		default:
			return true;
	}
	return expression_tree_walker(node, expression_may_fail, context);
}

static bool
compares_column_with_clock(const OpExpr *call)
{
	for (int i = 0; list_length(call->args) == 2 && i < 2; i++)
	{
		if (IsA(list_nth(call->args, i), Var) &&
			bf_is_time_from_clock(list_nth(call->args, !i)))
			return !operator_may_fail(call);
	}
	return false;
}

/* The planner estimates the terms of a condition, and nothing deeper. */
static bool
terms_may_fail(Node *node, void *context)
{
	if (node != NULL && (IsA(node, List) || IsA(node, BoolExpr)))
		return expression_tree_walker(node, terms_may_fail, context);
	if (node != NULL && IsA(node, OpExpr) &&
		compares_column_with_clock((OpExpr *) node))
		return false;
	return expression_may_fail(node, context);
}

bool
bf_expression_may_fail(Node *expression)
{
	return expression_may_fail(expression, NULL);
}

bool
bf_condition_may_fail(Node *condition)
{
	return terms_may_fail(condition, NULL);
}

bool
bf_node_may_fail(Plan *plan)
{
	List *expressions = bf_node_expressions(plan);

	/* A nested loop's parameters go to expressions that we do not see. */
	if (expressions == NIL ||
		(IsA(plan, NestLoop) && ((NestLoop *) plan)->nestParams != NIL))
		return true;
	return bf_is_table_scan(plan) || IsA(plan, ForeignScan)
			   ? terms_may_fail((Node *) expressions, NULL)
			   : expression_may_fail((Node *) expressions, NULL);
}

static bool
sorting_may_fail(const Sort *sort)
{
	for (int i = 0; i < sort->numCols; i++)
	{
		if (!bf_operator_cannot_fail(sort->sortOperators[i],
									 sort->collations[i]))
			return true;
	}
	return false;
}

static bool
subtree_may_fail(Plan **link, void *context)
{
	if (IsA(*link, Sort) && sorting_may_fail((Sort *) *link))
		return true;
	if (bf_is_shard_scan(*link))
		return bf_node_may_fail(*link);
	switch (nodeTag(*link))
	{
		case T_Append:
		case T_BitmapHeapScan:
		case T_BitmapIndexScan:
		case T_Gather:
		case T_GatherMerge:
		case T_Hash:
		case T_HashJoin:
		case T_IndexOnlyScan:
		case T_IndexScan:
		case T_Material:
		case T_Result:
		case T_SeqScan:
		case T_Sort:
		case T_SubqueryScan:
		case T_TidRangeScan:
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
reading_further_may_harm(Plan **link, void *drain)
{
	Plan *plan = *link;

	if (IsA(plan, Hash))
		return false;
	if (bf_reads_all_first(plan))
		return bf_node_may_fail(plan);
	/* An Append may go on to start children that it would not have. */
	if (bf_is_table_scan(plan) || IsA(plan, ForeignScan) || IsA(plan, Append))
		return *(Drain *) drain == DRAIN_UNLIKELY || bf_plan_may_fail(plan);
	switch (nodeTag(plan))
	{
		case T_Agg:
		case T_Gather:
		case T_GatherMerge:
		case T_Group:
		case T_HashJoin:
		case T_IncrementalSort:
		case T_Material:
		case T_MergeAppend:
		case T_MergeJoin:
		case T_Result:
		case T_SubqueryScan:
		case T_Unique:
		case T_WindowAgg:
			return bf_node_may_fail(plan) ||
				   bf_visit_children(plan, reading_further_may_harm, drain);
		default:
			return true;
	}
}

bool
bf_can_read_further(Plan *plan, Drain drain)
{
	return drain == DRAIN_CERTAIN || !reading_further_may_harm(&plan, &drain);
}
