/*
 * jit_choice.c
 *	  Decides whether JIT compilation waits for the filters' results.
 */
#include "postgres.h"

#include "jit/jit.h"

#include "planner/jit_choice.h"
#include "scan/deferred_jit.h"
#include "settings.h"

/* A star's dimensions say nothing of its work, but a table's partitions do. */
#define MIN_SHARE_OF_LARGEST 0.25

/* The part of the plan's cost that this scan's filters could remove. */
static Cost
removable_cost(const ScanSite *site)
{
	const Plan *plan = *site->link;

	if (!site->reads_pages || !bf_scan_is_filtered(site))
		return 0;
	return (plan->total_cost - plan->startup_cost) * site->placement.share_read;
}

int
bf_choose_jit_watchers(Survey *survey)
{
	Cost largest = 0;
	Cost watched = 0;
	Cost rest;
	List *watchers = NIL;
	ListCell *cell;

	if (survey->statement->jitFlags == PGJIT_NONE ||
		!bf_uses(MECHANISM_DEFERRED_JIT))
		return -1;
	foreach(cell, survey->scans)
		largest = Max(largest, removable_cost(lfirst(cell)));
	foreach(cell, survey->scans)
	{
		Cost cost = removable_cost(lfirst(cell));

		if (cost >= MIN_SHARE_OF_LARGEST * largest)
		{
			watchers = lappend(watchers, lfirst(cell));
			watched += cost;
		}
	}

	/* What would be left if every row were removed may be reason enough. */
	rest = Max(survey->statement->planTree->total_cost - watched, 0);
	if (watched == 0 || rest >= jit_above_cost)
		return -1;

	foreach(cell, watchers)
		((ScanSite *) lfirst(cell))->watches_jit = true;

	/*
	 * Whatever the costs say, compiling is not withheld from most of
	 * the rows.
	 */
	return (int) (Min((jit_above_cost - rest) / watched, 0.5) * BF_SHARE_PARTS);
}
