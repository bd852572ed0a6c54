/*
 * plan_nodes.h
 *	  Small questions about plans, for the planner and the executor alike.
 */
#ifndef BF_PLAN_NODES_H
#define BF_PLAN_NODES_H

#include "nodes/extensible.h"

static inline bool
bf_plan_is(const Plan *plan, const CustomScanMethods *methods)
{
	return plan != NULL && IsA(plan, CustomScan) &&
		   ((const CustomScan *) plan)->methods == methods;
}

/* The expression without the casts around it that change no bytes. */
static inline Node *
bf_strip_relabel(Node *expression)
{
	while (IsA(expression, RelabelType))
		expression = (Node *) ((RelabelType *) expression)->arg;
	return expression;
}

/*
 * The column that the expression is, or NULL.  No system column or
 * whole row.
 */
static inline Var *
bf_as_column(Node *expression)
{
	Var *var = (Var *) bf_strip_relabel(expression);

	return IsA(var, Var) && var->varattno > 0 ? var : NULL;
}

#endif /* BF_PLAN_NODES_H */
