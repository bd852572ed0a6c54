/*
 * skips.h
 *	  Finds the partitions and indexes by which a scan could read less.
 */
#ifndef BF_SKIPS_H
#define BF_SKIPS_H

#include "planner/survey.h"

/*
 * For each of a route's keys, a SkipField list, or NIL if its bounds are of no
 * use to the scan.  The site has been measured.
 */
extern List *bf_find_skips(Survey *survey, const ScanSite *site, List *keys,
						   List *equalities);

/* Has a source keep the bounds of its key, for a scan with this much work. */
extern void bf_ask_for_bounds(Survey *survey, int source_id, int key,
							  double work);

/* As in BUILD_BUDGETS. */
extern List *bf_budgets_of_source(const Survey *survey, int source_id);

#endif /* BF_SKIPS_H */
