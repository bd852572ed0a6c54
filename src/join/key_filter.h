/*
 * key_filter.h
 *	  A join's key set, as a ScanFilter.
 */
#ifndef BF_KEY_FILTER_H
#define BF_KEY_FILTER_H

#include "join/key_source.h"
#include "scan/bloom_scan.h"

/*
 * Makes the filter that one of the scan's SCAN_HINTS asks for.  "awaits" is its
 * HINT_AWAITS, with HashJoinStates in place of their numbers.
 */
extern ScanFilter *bf_key_filter(BloomScanState *scan, List *hint,
								 KeySource *source, List *awaits);

#endif /* BF_KEY_FILTER_H */
