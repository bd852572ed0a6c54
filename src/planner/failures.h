/*
 * failures.h
 *	  Finds the expressions that might raise an error on some row.
 */
#ifndef BF_FAILURES_H
#define BF_FAILURES_H

#include "nodes/plannodes.h"

extern bool bf_node_may_fail(Plan *plan);
extern bool bf_expression_may_fail(Node *expression);
extern bool bf_plan_may_fail(Plan *plan);

#endif /* BF_FAILURES_H */
