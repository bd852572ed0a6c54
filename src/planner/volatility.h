/*
 * volatility.h
 *	  Finds the plans whose side effects depend on the rows that they see.
 */
#ifndef BF_VOLATILITY_H
#define BF_VOLATILITY_H

#include "nodes/plannodes.h"

#define BF_VOLATILE_OBSTACLE                                                   \
	"a volatile function, a sample, a row lock or another extension's node "   \
	"takes part"

/*
 * Does this node, or one beneath it, call anything volatile?  A node that we do
 * not know counts as volatile.  Subplans are not searched.
 */
extern bool bf_plan_is_volatile(Plan *plan);

/* The same for all of a statement's subplans, which any node might run. */
extern bool bf_any_plan_is_volatile(List *subplans);

/* Might it give other rows on a second run, though no parameter has changed? */
extern bool bf_plan_is_mutable(Plan *plan);

#endif /* BF_VOLATILITY_H */
