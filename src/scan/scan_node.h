/*
 * scan_node.h
 *	  The entry to BloomScan, on either path.
 */
#ifndef BF_SCAN_NODE_H
#define BF_SCAN_NODE_H

#include "nodes/extensible.h"

extern const CustomScanMethods bf_scan_methods;

#endif /* BF_SCAN_NODE_H */
