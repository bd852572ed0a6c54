/*
 * failures.h
 *	  Finds the expressions that might raise an error on some row.
 *
 * A filter must not make a query evaluate one of these on a row that it would
 * not have seen.  Only what is known to be safe is taken to be.
 */
#ifndef BF_FAILURES_H
#define BF_FAILURES_H

#include "nodes/plannodes.h"

extern bool bf_expression_may_fail(Node *expression);

/* The same for all that one node evaluates, but not its children. */
extern bool bf_node_may_fail(Plan *plan);

/* The same for a node and all that are beneath it. */
extern bool bf_plan_may_fail(Plan *plan);

/*
 * Is it harmless to ask this node for rows that the query would not have?  That
 * is so if nothing can fail, and if the rows come from a sort or a hash table
 * that is filled anyway, and not from a scan that might run to its end.
 */
extern bool bf_can_read_further(Plan *plan);

#endif /* BF_FAILURES_H */
