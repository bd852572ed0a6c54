/*
 * scan_node.h
 *	  The entry to BloomScan, on either path.
 */
#ifndef BF_SCAN_NODE_H
#define BF_SCAN_NODE_H

#include "nodes/extensible.h"

extern const CustomScanMethods bf_scan_methods;

/* Of all our nodes, so that a plan without any need not be searched. */
extern uint64 bf_nstates_created;

#endif /* BF_SCAN_NODE_H */
