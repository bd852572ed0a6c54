/*
 * hazards.h
 *	  Finds what would make dropping rows early visible to the user.
 */
#ifndef BF_HAZARDS_H
#define BF_HAZARDS_H

#include "nodes/plannodes.h"

/* Does it read a table with row security, or a security barrier view? */
extern bool bf_statement_hides_rows(const PlannedStmt *statement);

/* Does this node or one beneath it call anything volatile?  Not subplans. */
extern bool bf_plan_is_volatile(Plan *plan);

/* Might this node's own expressions raise an error on some row? */
extern bool bf_node_may_fail(Plan *plan);
extern bool bf_expression_may_fail(Node *expression);

/* The same for a node and all that are beneath it. */
extern bool bf_plan_may_fail(Plan *plan);

/* Is it safe to hash probe values that the quals might keep from the join? */
extern bool bf_hashes_any_value(Oid opno, Oid type);

#endif /* BF_HAZARDS_H */
