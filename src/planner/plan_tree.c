/*
 * plan_tree.c
 *	  Walks a finished plan.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "planner/plan_tree.h"

static List *
listed_children(Plan *plan)
{
	switch (nodeTag(plan))
	{
		case T_Append:
			return ((Append *) plan)->appendplans;
		case T_MergeAppend:
			return ((MergeAppend *) plan)->mergeplans;
		case T_BitmapAnd:
			return ((BitmapAnd *) plan)->bitmapplans;
		case T_BitmapOr:
			return ((BitmapOr *) plan)->bitmapplans;
		case T_CustomScan:
			return ((CustomScan *) plan)->custom_plans;
		default:
			return NIL;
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
