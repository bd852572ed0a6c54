/*
 * gate.h
 *	  BloomGate: skips the runs of its child that could find nothing.
 */
#ifndef BF_GATE_H
#define BF_GATE_H

#include "nodes/extensible.h"

#include "join/gate_keeper.h"

extern const CustomScanMethods bf_gate_methods;

/*
 * Until it has a keeper, a gate lets everything through.  The key is computed
 * in the given context, or with NULL from parameters alone.
 */
extern void bf_link_gate(CustomScanState *node, GateKeeper *keeper,
						 ExprContext *key_context);

#endif /* BF_GATE_H */
