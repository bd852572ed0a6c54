/*
 * failures.h
 *	  Finds the expressions that might raise an error on some row.
 *
 * A filter must not make a query evaluate one of these on a row that it would
 * not have seen.  Only what is known to be safe is taken to be.
 */
#ifndef BF_FAILURES_H
#define BF_FAILURES_H

#include "planner/plan_tree.h"

extern bool bf_expression_may_fail(Node *expression);

/* The same for one of a scan's conditions. */
extern bool bf_condition_may_fail(Node *condition);

/* The same for all that one node evaluates, but not its children. */
extern bool bf_node_may_fail(Plan *plan);

/* The same for a node and all that are beneath it. */
extern bool bf_plan_may_fail(Plan *plan);

/*
 * Is it harmless to ask this node for rows that the query would not have?  That
 * is so if it is certain to be drained.  Otherwise nothing may be able to fail,
 * and the rows must come from a sort or a hash table that is filled anyway, or
 * from a scan that is likely to be drained.
 */
extern bool bf_can_read_further(Plan *plan, Drain drain);

#endif /* BF_FAILURES_H */
