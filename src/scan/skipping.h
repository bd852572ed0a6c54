/*
 * skipping.h
 *	  Lets a scan's filters rule out its partition, or pages of it, unread.
 */
#ifndef BF_SKIPPING_H
#define BF_SKIPPING_H

#include "pgtime.h"
#include "port/atomics.h"

#include "scan/chain.h"
#include "scan/page_set.h"

typedef struct Skipping
{
	const FilterChain *chain;

	/* Those that may skip.  The first so many have done so in this run. */
	List *filters;
	int ndone;
	bool can_skip_partition;

	/* What they have ruled out in this run. */
	bool is_over; /* all the rest */
	PageSet pages;
	const pg_tz *zone; /* the session's at the time */

	/* The scan's steps in this run, and at which to ask the filters again. */
	uint64 nsteps;
	uint64 next_review;

	/* Shared by a parallel scan, so that its partition counts only once. */
	pg_atomic_flag *has_skipped;
} Skipping;

/* The struct is zeroed. */
extern void bf_skipping_init(Skipping *skipping, const FilterChain *chain);
extern void bf_skipping_add(Skipping *skipping, ScanFilter *filter);
extern void bf_skipping_restart(Skipping *skipping);

/* Private to bf_skips_rest(). */
extern void bf_review_skipping(Skipping *skipping);

/* Called before each page, or each row of a child.  True ends the run. */
static inline bool
bf_skips_rest(Skipping *skipping)
{
	if (skipping->filters != NIL && skipping->nsteps++ >= skipping->next_review)
		bf_review_skipping(skipping);
	return skipping->is_over;
}

/* For a filter's skip().  Returns false if another process has counted it. */
extern bool bf_skip_partition(Skipping *skipping);

#endif /* BF_SKIPPING_H */
