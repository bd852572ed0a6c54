/*
 * qual_filters.h
 *	  Turns a page scan's own quals into filters.
 */
#ifndef BF_QUAL_FILTERS_H
#define BF_QUAL_FILTERS_H

#include "scan/bloom_scan.h"

/* Do the quals include a predicate, or a user's filter, that can be batched? */
extern bool bf_has_predicate(List *quals);
extern bool bf_has_user_filter(List *quals);

/*
 * Adds the filters of a bitmap's recheck conditions, and of the plan's
 * quals.
 */
extern void bf_add_qual_filters(BloomScanState *scan, List *recheck_quals);

#endif /* BF_QUAL_FILTERS_H */
