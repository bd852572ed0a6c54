/*
 * wrapper.h
 *	  Making a node's state, and handing on a child's slots.
 */
#ifndef BF_WRAPPER_H
#define BF_WRAPPER_H

#include "nodes/extensible.h"

/* Of all our nodes, so that a plan without any need not be searched. */
extern uint64 bf_nstates_created;

/* A zeroed state of so many bytes, for any of our nodes. */
extern Node *bf_make_state(size_t size, const CustomExecMethods *methods);

/*
 * Starts the plan's lefttree, and declares its kind of slot to be the node's.
 */
extern PlanState *bf_start_wrapped_child(CustomScanState *node, EState *estate,
										 int eflags);

/* CustomScan callbacks, for a plan that has its child in lefttree. */
extern void bf_wrapper_begin(CustomScanState *node, EState *estate, int eflags);
extern void bf_wrapper_rescan(CustomScanState *node);
extern void bf_wrapper_end(CustomScanState *node);

#endif /* BF_WRAPPER_H */
