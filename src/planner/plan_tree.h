/*
 * plan_tree.h
 *	  Walks a finished plan, and makes the nodes that go into it.
 */
#ifndef BF_PLAN_TREE_H
#define BF_PLAN_TREE_H

#include "scan/plan_nodes.h"

/* Gets the pointer to a node, so that it can be replaced.  True stops a walk.
 */
typedef bool (*PlanVisitor)(Plan **link, void *context);

/* Visits a node's children, and returns whether the walk was stopped. */
extern bool bf_visit_children(Plan *plan, PlanVisitor visit, void *context);

/* Visits the top of the statement's plan and of each of its subplans. */
extern void bf_visit_roots(PlannedStmt *statement, PlanVisitor visit,
						   void *context);

/* A BloomScan that does the work of this sequential scan. */
extern Plan *bf_replace_scan(const Scan *scan, List *probes);

/* A node that hands on its child's rows as they are. */
extern Plan *bf_wrap_plan(Plan *child, const struct CustomScanMethods *methods,
						  int plan_node_id, List *custom_private);

#endif /* BF_PLAN_TREE_H */
