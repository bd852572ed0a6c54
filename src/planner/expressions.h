/*
 * expressions.h
 *	  Lists the expressions that a plan node evaluates.
 */
#ifndef BF_EXPRESSIONS_H
#define BF_EXPRESSIONS_H

#include "nodes/plannodes.h"

extern Node *bf_node_expressions(Plan *plan);

#endif /* BF_EXPRESSIONS_H */
