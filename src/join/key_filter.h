/*
 * key_filter.h
 *	  A join's key set, as a ScanFilter.
 */
#ifndef BF_KEY_FILTER_H
#define BF_KEY_FILTER_H

#include "join/key_source.h"
#include "scan/bloom_scan.h"

/* What lies between a scan and the join whose keys it uses. */
typedef struct FilterRoute
{
	/*
	 * Hash joins that may fetch one row from below, find their own build side
	 * empty, and stop.  Dropping rows would send that fetch further than the
	 * query needs to go, so the filter waits until they have built.
	 */
	List *joins_to_await;

	bool is_repeated; /* by a nested loop, so that its end is not final */
} FilterRoute;

/* Makes the filter that one of the scan's SCAN_HINTS asks for. */
extern ScanFilter *bf_key_filter(BloomScanState *scan, List *hint,
								 KeySource *source, const FilterRoute *route);

#endif /* BF_KEY_FILTER_H */
