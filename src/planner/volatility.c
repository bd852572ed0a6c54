/*
 * volatility.c
 *	  Finds the plans whose side effects depend on the rows that they see.
 */
#include "postgres.h"

#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"

#include "planner/expressions.h"
#include "planner/plan_tree.h"
#include "planner/volatility.h"

/* Locking rows is a side effect too, and a sample is drawn anew on a rescan. */
static bool
subtree_is_volatile(Plan **link, void *context)
{
	List *expressions = bf_node_expressions(*link);

	return expressions == NIL || IsA(*link, LockRows) ||
		   IsA(*link, SampleScan) ||
		   contain_volatile_functions((Node *) expressions) ||
		   bf_visit_children(*link, subtree_is_volatile, context);
}

bool
bf_plan_is_volatile(Plan *plan)
{
	return subtree_is_volatile(&plan, NULL);
}

bool
bf_any_plan_is_volatile(List *subplans)
{
	ListCell *cell;

	foreach(cell, subplans)
	{
		if (lfirst(cell) != NULL && bf_plan_is_volatile(lfirst(cell)))
			return true;
	}
	return false;
}

/* What a subplan or another server does cannot be seen from here. */
static bool
subtree_is_mutable(Plan **link, void *context)
{
	Node *expressions = (Node *) bf_node_expressions(*link);

	return contain_mutable_functions(expressions) ||
		   contain_subplans(expressions) || IsA(*link, ForeignScan) ||
		   bf_visit_children(*link, subtree_is_mutable, context);
}

bool
bf_plan_is_mutable(Plan *plan)
{
	return subtree_is_mutable(&plan, NULL);
}
