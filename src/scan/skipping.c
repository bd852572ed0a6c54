/*
 * skipping.c
 *	  Lets a scan's filters rule out its partition, or pages of it, unread.
 *
 * A hash join may fetch one row before it builds.  So a filter that is not
 * ready when the scan starts is asked again, and skips whatever is left.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "scan/skipping.h"

/* Waiting for a filter adds at most one step in so many to the scan. */
#define WAIT_SHARE 16

void
bf_skipping_init(Skipping *skipping, const FilterChain *chain)
{
	skipping->chain = chain;
}

/* Ruling out the partition costs the least, so those filters go first. */
void
bf_skipping_add(Skipping *skipping, ScanFilter *filter)
{
	if (filter->can_skip_partition)
		skipping->filters = lcons(filter, skipping->filters);
	else if (filter->skip_indexes != NIL)
		skipping->filters = lappend(skipping->filters, filter);
	skipping->can_skip_partition |= filter->can_skip_partition;
}

void
bf_skipping_restart(Skipping *skipping)
{
	bf_reset_pages(&skipping->pages);
	skipping->is_over = false;
	skipping->ndone = 0;
	skipping->nsteps = skipping->next_review = 0;
}

static void
ask_filters(Skipping *skipping)
{
	ListCell *cells = list_head(skipping->filters);
	MemoryContext caller = MemoryContextSwitchTo(skipping->chain->scratch);

	for (int i = skipping->ndone;
		 i < list_length(skipping->filters) && !skipping->is_over; i++)
	{
		ScanFilter *filter = lfirst(&cells[i]);

		if (!filter->ops->skip(filter))
			continue;

		/* Swap it with the first of those that are not done. */
		cells[i] = cells[skipping->ndone];
		lfirst(&cells[skipping->ndone++]) = filter;
	}
	MemoryContextSwitchTo(caller);
	MemoryContextReset(skipping->chain->scratch);
}

void
bf_review_skipping(Skipping *skipping)
{
	/* A cursor's time zone can change, and with it the pages of a day. */
	if (skipping->zone != session_timezone)
		bf_reset_pages(&skipping->pages);
	skipping->zone = session_timezone;

	if (skipping->ndone < list_length(skipping->filters))
		ask_filters(skipping);
	skipping->next_review =
		skipping->pages.bits != NULL
			? 0
			: skipping->nsteps + skipping->nsteps / WAIT_SHARE;
}

bool
bf_skip_partition(Skipping *skipping)
{
	bool is_first = skipping->has_skipped == NULL ||
					pg_atomic_test_set_flag(skipping->has_skipped);

	/* The server adds this count up over the workers, whatever the node. */
	InstrCountTuples2(skipping->chain->node, is_first);
	skipping->is_over = true;
	return is_first;
}
