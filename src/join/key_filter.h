/*
 * key_filter.h
 *	  A join's key set, as a scan applies it.
 */
#ifndef BF_KEY_FILTER_H
#define BF_KEY_FILTER_H

#include "join/build.h"
#include "scan/bloom_scan.h"

/* Makes the filter of a ProbeField list, in the scan that has it. */
extern void bf_add_key_filter(BloomScanState *scan, List *fields,
							  BuildState *build, const HashJoin *join,
							  List *lower_joins);

#endif /* BF_KEY_FILTER_H */
