/*
 * plan_nodes.h
 *	  Small questions about plans, for the planner and the executor alike.
 */
#ifndef BF_PLAN_NODES_H
#define BF_PLAN_NODES_H

#include "nodes/extensible.h"

#include "compat.h"
#include "settings.h"

static inline bool
bf_plan_is(const Plan *plan, const CustomScanMethods *methods)
{
	return plan != NULL && IsA(plan, CustomScan) &&
		   ((const CustomScan *) plan)->methods == methods;
}

static inline bool
bf_reads_all_first(const Plan *plan)
{
	return IsA(plan, Sort) || IsA(plan, Hash) ||
		   (IsA(plan, Agg) && ((const Agg *) plan)->aggstrategy != AGG_SORTED);
}

static inline Node *
bf_strip_relabel(Node *expression)
{
	while (IsA(expression, RelabelType))
		expression = (Node *) ((RelabelType *) expression)->arg;
	return expression;
}

#endif /* BF_PLAN_NODES_H */
