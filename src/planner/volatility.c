/*
 * volatility.c
 *	  Finds the plans whose side effects depend on the rows that they see.
 */
#include "postgres.h"

#include "optimizer/optimizer.h"

#include "planner/expressions.h"
#include "planner/plan_tree.h"
#include "planner/volatility.h"

/* Locking rows is a side effect too, and a sample is drawn anew on a rescan. */
static bool
is_volatile(Plan **link, void *context)
{
	return IsA(*link, LockRows) || IsA(*link, SampleScan) ||
		   contain_volatile_functions(bf_node_expressions(*link)) ||
		   bf_visit_children(*link, is_volatile, context);
}

bool
bf_plan_is_volatile(Plan *plan)
{
	return is_volatile(&plan, NULL);
}
