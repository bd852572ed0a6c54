/*
 * expressions.h
 *	  Lists the expressions that a plan node evaluates.
 */
#ifndef BF_EXPRESSIONS_H
#define BF_EXPRESSIONS_H

#include "nodes/plannodes.h"

/*
 * Returns a list of expressions and lists of them, or NIL if we do not know the
 * node.  Another extension's custom scan is such a node, and may do anything.
 * A bitmap index scan's conditions are listed for its heap scan.
 */
extern List *bf_node_expressions(Plan *plan);

/*
 * All that a table's scan asks of a row, index conditions first, by its
 * columns.
 */
extern List *bf_scan_conditions(const Scan *scan);

#endif /* BF_EXPRESSIONS_H */
