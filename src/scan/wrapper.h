/*
 * wrapper.h
 *	  The executor's side of a node that hands on its child's slots.
 */
#ifndef BF_WRAPPER_H
#define BF_WRAPPER_H

#include "nodes/execnodes.h"

/* CustomScan callbacks, for a plan that has its child in lefttree. */
extern void bf_wrapper_begin(CustomScanState *node, EState *estate, int eflags);
extern void bf_wrapper_rescan(CustomScanState *node);
extern void bf_wrapper_end(CustomScanState *node);

#endif /* BF_WRAPPER_H */
