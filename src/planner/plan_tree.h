/*
 * plan_tree.h
 *	  Walks a finished plan, and answers small questions about its nodes.
 */
#ifndef BF_PLAN_TREE_H
#define BF_PLAN_TREE_H

#include "scan/plan_nodes.h"

/*
 * Gets the pointer to a node, so that it can be replaced.  True stops a
 * walk.
 */
typedef bool (*PlanVisitor)(Plan **link, void *context);

/* Visits a node's children, and returns whether the walk was stopped. */
extern bool bf_visit_children(Plan *plan, PlanVisitor visit, void *context);

/* Does the node take in all of its input before it emits a row? */
static inline bool
bf_reads_all_first(const Plan *plan)
{
	return IsA(plan, Sort) || IsA(plan, Hash) ||
		   (IsA(plan, Agg) && ((const Agg *) plan)->aggstrategy != AGG_SORTED);
}

/* Is it a scan that BloomScan can replace, or sit on top of? */
static inline bool
bf_is_filterable_scan(const Plan *plan)
{
	return IsA(plan, SeqScan) || IsA(plan, IndexScan) ||
		   IsA(plan, IndexOnlyScan) || IsA(plan, BitmapHeapScan) ||
		   IsA(plan, TidRangeScan);
}

/* The share of a join's outer rows that are expected to go on. */
static inline double
bf_share_of_outer_rows(const Plan *join)
{
	return Min(join->plan_rows / Max(outerPlan(join)->plan_rows, 1), 1);
}

#endif /* BF_PLAN_TREE_H */
