/*
 * sizes.h
 *	  Measures the scans of a survey, when and if that is needed.
 */
#ifndef BF_SIZES_H
#define BF_SIZES_H

#include "planner/survey.h"

/*
 * Is enough of the scan going to be read to repay setting filters up?  If so,
 * the site's measurements have been filled in.
 */
extern bool bf_scan_is_large(const Survey *survey, ScanSite *site);

/*
 * May a key scan read its table?  If so, the same holds.  The site may be
 * NULL.
 */
extern bool bf_table_can_be_reread(const Survey *survey, ScanSite *site);

/* Then the estimates for the scan's table are no more than defaults. */
extern bool bf_was_never_analyzed(const Survey *survey, const ScanSite *site);

/* A parallel-aware node's estimate is for each process. */
static inline double
bf_rows_in_all_processes(const Plan *plan)
{
	return plan->plan_rows *
		   (plan->parallel_aware ? max_parallel_workers_per_gather + 1 : 1);
}

#endif /* BF_SIZES_H */
