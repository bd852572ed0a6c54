/*
 * failures.c
 *	  Finds the expressions that might raise an error on some row.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_aggregate.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "planner/expressions.h"
#include "planner/failures.h"
#include "scan/operators.h"
#include "type/hasher.h"

/*
 * Might it fail on some of a group's rows, where it would not on all?  A sum of
 * floats can overflow once a value that cancels another is left out.  The first
 * argument is NULL if there is none, or if it is another aggregate's state.
 */
static bool
aggregate_may_fail(Oid aggregate, const Node *argument)
{
	HeapTuple tuple;
	Oid transition;
	Oid sort_operator;

	if (!bf_is_builtin(aggregate))
		return true;
	tuple = SearchSysCache1(AGGFNOID, ObjectIdGetDatum(aggregate));
	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for aggregate %u", aggregate);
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
			return argument != NULL && exprTypmod(argument) < 0;
		default:
			/* Those with a sort operator only choose a value, as min() does. */
			return !OidIsValid(sort_operator);
	}
}

/* Its arguments do not matter, since they see only rows that exist. */
static bool
aggref_may_fail(const Aggref *call)
{
	return aggregate_may_fail(
		call->aggfnoid,
		call->args == NIL || DO_AGGSPLIT_COMBINE(call->aggsplit)
			? NULL
			: (Node *) linitial_node(TargetEntry, call->args)->expr);
}

static bool
window_function_may_fail(const WindowFunc *call)
{
	return call->winagg
			   ? aggregate_may_fail(call->winfnoid, call->args != NIL
														? linitial(call->args)
														: NULL)
			   : !bf_is_builtin(call->winfnoid);
}

static bool
is_positive_constant(const Node *node)
{
	const Const *constant = (const Const *) node;

	return IsA(node, Const) && !constant->constisnull &&
		   bf_integer_value((int16) constant->constlen, constant->constvalue) >
			   0;
}

/* Common functions that are not marked as safe, or are so only like this. */
static bool
call_cannot_fail(Oid function, List *args)
{
	switch (function)
	{
		case F_INT2MOD:
		case F_INT4MOD:
		case F_INT8MOD:
		case F_INT2DIV:
		case F_INT4DIV:
		case F_INT8DIV:
		case F_INT24DIV:
		case F_INT84DIV:
			return is_positive_constant(lsecond(args));
		case F_SUBSTR_TEXT_INT4_INT4:
		case F_SUBSTRING_TEXT_INT4_INT4:
			return is_positive_constant(lthird(args));
		case F_JSONB_OBJECT_FIELD:
		case F_JSONB_OBJECT_FIELD_TEXT:
		case F_LEFT:
		case F_RIGHT:
		case F_TEXT_BPCHAR:
			return true;
		default:
			return false;
	}
}

/*
 * Is it a date or a time that the server's own functions make of constants and
 * the clock, such as now() - interval '1 day'?  That can fail only by overflow.
 * If so, it has while the planner computed it for an estimate.
 */
static bool
is_time_from_clock(Node *node)
{
	Oid type = exprType(node);
	Oid function;
	List *args;
	ListCell *cell;

	if (type != DATEOID && type != TIMESTAMPOID && type != TIMESTAMPTZOID)
		return false;
	if (!IsA(node, FuncExpr) && !IsA(node, OpExpr))
		return IsA(node, SQLValueFunction);
	function = IsA(node, OpExpr) ? ((OpExpr *) node)->opfuncid
								 : ((FuncExpr *) node)->funcid;
	args =
		IsA(node, OpExpr) ? ((OpExpr *) node)->args : ((FuncExpr *) node)->args;
	foreach(cell, args)
	{
		if (!IsA(lfirst(cell), Const) && !is_time_from_clock(lfirst(cell)))
			return false;
	}
	return bf_is_builtin(function) &&
		   func_volatile(function) != PROVOLATILE_VOLATILE;
}

static bool expression_may_fail(Node *node, void *context);

/* The planner has estimated a column's comparison with the clock. */
static bool
operator_may_fail(const OpExpr *call)
{
	if (!bf_operator_cannot_fail(call->opno, call->inputcollid) &&
		!call_cannot_fail(call->opfuncid, call->args))
		return true;
	for (int i = 0; list_length(call->args) == 2 && i < 2; i++)
	{
		if (IsA(list_nth(call->args, i), Var) &&
			is_time_from_clock(list_nth(call->args, !i)))
			return false;
	}
	return expression_may_fail((Node *) call->args, NULL);
}

static bool
expression_may_fail(Node *node, void *context)
{
	if (node == NULL)
		return false;
	switch (nodeTag(node))
	{
		case T_Aggref:
			return aggref_may_fail((Aggref *) node);
		case T_WindowFunc:
			return window_function_may_fail((WindowFunc *) node) ||
				   expression_may_fail((Node *) ((WindowFunc *) node)->args,
									   NULL) ||
				   expression_may_fail(
					   (Node *) ((WindowFunc *) node)->aggfilter, NULL);
		case T_OpExpr:
			return operator_may_fail((OpExpr *) node);
		case T_ScalarArrayOpExpr:
			if (!bf_operator_cannot_fail(
					((ScalarArrayOpExpr *) node)->opno,
					((ScalarArrayOpExpr *) node)->inputcollid))
				return true;
			break;
		case T_FuncExpr:
			if (!bf_function_cannot_fail(((FuncExpr *) node)->funcid) &&
				!call_cannot_fail(((FuncExpr *) node)->funcid,
								  ((FuncExpr *) node)->args))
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
	if (bf_is_table_scan(plan) || IsA(plan, Append))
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
