/*
 * plan_tree.h
 *	  Walks a finished plan.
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

#endif /* BF_PLAN_TREE_H */
