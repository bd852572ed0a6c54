/*
 * plan_tree.c
 *	  Walks a finished plan, and makes the nodes that go into it.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/makefuncs.h"

#include "scan/scan_node.h"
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

/* Unused subplans are NULL. */
static bool
visit_list(List *plans, PlanVisitor visit, void *context)
{
	ListCell *cell;

	foreach(cell, plans)
	{
		if (lfirst(cell) != NULL && visit((Plan **) &lfirst(cell), context))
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
		   visit_list(listed_children(plan), visit, context);
}

void
bf_visit_roots(PlannedStmt *statement, PlanVisitor visit, void *context)
{
	if (!visit(&statement->planTree, context))
		visit_list(statement->subplans, visit, context);
}

/* Takes over the costs, the flags and the parameter sets. */
static CustomScan *
make_custom_scan(const Plan *model, const CustomScanMethods *methods,
				 List *custom_private)
{
	CustomScan *node = makeNode(CustomScan);

	node->scan.plan = *model;
	node->scan.plan.type = T_CustomScan;
	node->methods = methods;
	node->custom_private = custom_private;
	return node;
}

Plan *
bf_replace_scan(const Scan *scan, List *probes)
{
	CustomScan *node = make_custom_scan(&scan->plan, &bf_scan_methods, probes);

	node->scan.scanrelid = scan->scanrelid;
	node->custom_relids = bms_make_singleton((int) scan->scanrelid);
	node->flags = CUSTOMPATH_SUPPORT_BACKWARD_SCAN;
	return &node->scan.plan;
}

static List *
refer_to_columns(List *targetlist, int varno)
{
	List *references = NIL;
	ListCell *cell;

	foreach(cell, targetlist)
	{
		TargetEntry *entry = flatCopyTargetEntry(lfirst(cell));

		entry->expr = (Expr *) makeVarFromTargetEntry(varno, entry);
		references = lappend(references, entry);
	}
	return references;
}

/*
 * The target list goes through custom_scan_tlist only so that the executor
 * sees no projection to compile.
 */
Plan *
bf_wrap_plan(Plan *child, const CustomScanMethods *methods, int plan_node_id,
			 List *custom_private)
{
	CustomScan *node = make_custom_scan(child, methods, custom_private);
	Plan *plan = &node->scan.plan;

	node->custom_scan_tlist = refer_to_columns(child->targetlist, OUTER_VAR);
	plan->targetlist = refer_to_columns(child->targetlist, INDEX_VAR);
	plan->plan_node_id = plan_node_id;
	plan->async_capable = false;
	plan->qual = NIL;
	plan->initPlan = NIL;
	plan->lefttree = child;
	plan->righttree = NULL;
	return plan;
}
