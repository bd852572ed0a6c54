/*
 * plan_tree.c
 *	  Walks a finished plan.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "planner/plan_tree.h"

List *
bf_appended_plans(const Plan *plan)
{
	if (IsA(plan, Append))
		return ((const Append *) plan)->appendplans;
	return IsA(plan, MergeAppend) ? ((const MergeAppend *) plan)->mergeplans
								  : NIL;
}

static List *
listed_children(Plan *plan)
{
	switch (nodeTag(plan))
	{
		case T_BitmapAnd:
			return ((BitmapAnd *) plan)->bitmapplans;
		case T_BitmapOr:
			return ((BitmapOr *) plan)->bitmapplans;
		case T_CustomScan:
			return ((CustomScan *) plan)->custom_plans;
		default:
			return bf_appended_plans(plan);
	}
}

static bool
visit_plan_list(List *plans, PlanVisitor visit, void *context)
{
	ListCell *cell;

	foreach(cell, plans)
	{
		if (visit((Plan **) &lfirst(cell), context))
			return true;
	}
	return false;
}

bool
bf_visit_children(Plan *plan, PlanVisitor visit, void *context)
{
	check_stack_depth();
	return (plan->lefttree != NULL && visit(&plan->lefttree, context)) ||
		   (plan->righttree != NULL && visit(&plan->righttree, context)) ||
		   (IsA(plan, SubqueryScan) &&
			visit(&((SubqueryScan *) plan)->subplan, context)) ||
		   visit_plan_list(listed_children(plan), visit, context);
}

bool
bf_is_scan_node(const Plan *plan)
{
	switch (nodeTag(plan))
	{
		case T_CteScan:
		case T_CustomScan:
		case T_ForeignScan:
		case T_FunctionScan:
		case T_NamedTuplestoreScan:
		case T_SampleScan:
		case T_SubqueryScan:
		case T_TableFuncScan:
		case T_TidScan:
		case T_ValuesScan:
		case T_WorkTableScan:
			return true;
		default:
			return bf_is_table_scan(plan);
	}
}

Drain
bf_drain_of_input(const Plan *plan, int varno, Drain drain)
{
	if (bf_reads_all_first(plan))
		return DRAIN_CERTAIN;
	switch (nodeTag(plan))
	{
		case T_NestLoop:
			return varno == INNER_VAR && bf_stops_at_match((const Join *) plan)
					   ? DRAIN_UNLIKELY
					   : drain;
		case T_WindowAgg:
			/* Without partitions, it may stop once a rank is too high. */
			return ((const WindowAgg *) plan)->partNumCols > 0 ? drain
															   : DRAIN_UNLIKELY;
		case T_Agg:
		case T_Append:
		case T_CteScan:
		case T_Gather:
		case T_GatherMerge:
		case T_Group:
		case T_HashJoin:
		case T_IncrementalSort:
		case T_Material:
		case T_MergeAppend:
		case T_ModifyTable:
		case T_ProjectSet:
		case T_Result:
		case T_SubqueryScan:
		case T_Unique:
			return drain;
		default:
			return DRAIN_UNLIKELY;
	}
}
