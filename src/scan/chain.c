/*
 * chain.c
 *	  Runs a scan's filters in the order of their worth, and pauses the useless.
 *
 * No filter is needed for the right answer, since the server checks whatever
 * was not settled.  So each is on trial all the time.  After every sample of
 * rows we compare what the filter cost with what the server would have spent on
 * the rows that it removed.  A filter that lost pauses, and then gets another
 * trial, because the rows that it can remove may be clustered.
 *
 * A hint that is paused in the early stage is tried in the late one.  Hashing
 * every row may be a loss where hashing those that pass the quals is a gain.
 */
#include "postgres.h"

#include <math.h>

#include "executor/executor.h"
#include "utils/memutils.h"

#include "scan/chain.h"
#include "scan/costs.h"

/* A sample ends once it has cost this much, and has this many rows. */
#define SAMPLE_COST 2048
#define SAMPLE_MIN_ROWS 32

/* Pauses double between these lengths. */
#define MIN_PAUSE_ROWS 4096
#define MAX_PAUSE_ROWS 65536

/*
 * A sample of costly rows overshoots, and the pause grows with the excess.  So
 * trials stay a few percent of the scan, however costly the filter.
 */
#define PAUSE_ROWS_PER_COST 4

/* A filter that is not ready is asked again after at most so many rows. */
#define MAX_WAIT_ROWS 4096

/* The share of rows that pass the quals is taken over about so many. */
#define PASS_RATE_ROWS 8192

/* A hint repeats the join's hashing, so it must win by more than our error. */
#define HINT_MARGIN 1.1

/* How a filter is doing in one stage.  Times are readings of its clock. */
typedef struct Trial
{
	/* The sample so far. */
	int64 nrows;
	int64 nremoved;
	int64 ncalls;
	int64 read_cost;
	int64 test_cost;

	uint64 resume_at;
	uint64 last_pause;	  /* its length; 0 if the last sample was a gain */
	uint64 waiting_since; /* 0 unless the filter was not ready */
} Trial;

typedef struct Link
{
	ScanFilter *filter;
	double worth;	/* rows removed for each unit of cost */
	bool ran_early; /* on the current batch */
	Trial trials[NSTAGES];
} Link;

void
bf_chain_init(FilterChain *chain, PlanState *node)
{
	*chain = (FilterChain){.node = node};
	chain->scratch = AllocSetContextCreate(
		CurrentMemoryContext, "BloomScan scratch", ALLOCSET_DEFAULT_SIZES);
}

void
bf_chain_add(FilterChain *chain, ScanFilter *filter)
{
	Link *link = palloc0(sizeof(Link));

	Assert(chain->clocks[STAGE_EARLY] == 0 && chain->clocks[STAGE_LATE] == 0);
	link->filter = filter;
	chain->filter_roles |= filter->role;
	chain->has_late_only_hint |= filter->is_late_only;
	if (filter->is_late_only)
		link->trials[STAGE_EARLY].resume_at = PG_UINT64_MAX;

	/* Until its first sample it goes ahead of the others, to get one soon. */
	link->worth = HUGE_VAL;
	chain->links = lappend(chain->links, link);
}

List *
bf_chain_filters(const FilterChain *chain)
{
	List *filters = NIL;
	ListCell *cell;

	foreach(cell, chain->links)
		filters = lappend(filters, ((Link *) lfirst(cell))->filter);
	return filters;
}

/* An insertion sort: stable, and quick on a list that is in order already. */
static void
sort_links(FilterChain *chain)
{
	for (int i = 1; i < list_length(chain->links); i++)
	{
		ListCell *cells = list_head(chain->links);
		Link *link = lfirst(&cells[i]);
		int place = i;

		for (; place > 0 &&
			   ((Link *) lfirst(&cells[place - 1]))->worth < link->worth;
			 place--)
			cells[place] = cells[place - 1];
		lfirst(&cells[place]) = link;
	}
}

/*
 * The share of rows that pass the server's own quals.  A filter that removes
 * every row hides this from us.  So until we have seen otherwise we take it to
 * be low, and a costly filter then pauses, which lets us see.
 */
static double
pass_rate(const FilterChain *chain)
{
	return (double) (chain->npassed + (chain->unbatched_roles == 0)) /
		   (chain->nkept + 1);
}

/* What the server would have spent on the sample's rows, and did not. */
static double
sample_saving(const FilterChain *chain, const ScanFilter *filter,
			  const Trial *trial, Stage stage)
{
	double read_cost = (double) trial->read_cost / trial->nrows;
	double test_cost = (double) trial->test_cost / trial->nrows;

	/* The server does the filter's work over again, in the qual or the join. */
	double own_cost =
		test_cost +
		(filter->role == ROLE_HINT ? filter->row_saving : BF_OPERATOR_COST);
	double saving;

	if (stage == STAGE_LATE)
		return trial->nremoved * own_cost;

	/* But not for a row that would have failed an earlier qual. */
	if (filter->role == ROLE_HINT || filter->follows_unbatched)
		return trial->nremoved * (BF_ROW_COST + chain->unbatched_cost +
								  (read_cost + own_cost) * pass_rate(chain));

	/* If the server skips its quals, the rows that stay are spared this one. */
	saving = trial->nremoved * (BF_ROW_COST + read_cost + own_cost);
	if (!(chain->open_roles & filter->role))
		saving += (trial->nrows - trial->nremoved) * own_cost;
	return saving;
}

/* Ends the link's sample if it is complete, and returns whether it was. */
static inline bool
judge_sample(FilterChain *chain, Link *link, Stage stage)
{
	Trial *trial = &link->trials[stage];
	ScanFilter *filter = link->filter;
	double cost = trial->read_cost + trial->test_cost +
				  trial->ncalls * (stage == STAGE_EARLY ? BF_BATCH_COST
														: BF_SINGLE_ROW_COST);
	uint64 pause = 0;

	if (cost < SAMPLE_COST || trial->nrows < SAMPLE_MIN_ROWS)
		return false;

	if (sample_saving(chain, filter, trial, stage) <
		cost * (filter->role == ROLE_HINT ? HINT_MARGIN : 1))
	{
		pause = Min(Max(2 * trial->last_pause, MIN_PAUSE_ROWS), MAX_PAUSE_ROWS);
		pause = Max(pause, (uint64) (cost - SAMPLE_COST) * PAUSE_ROWS_PER_COST);
		filter->counts.npauses++;
	}
	link->worth = trial->nremoved / cost;
	*trial =
		(Trial){.resume_at = chain->clocks[stage] + pause, .last_pause = pause};
	return true;
}

/* Judges the samples that are complete, and puts the links in order. */
static void
review_links(FilterChain *chain, Stage stage)
{
	bool has_news = false;
	ListCell *cell;

	foreach(cell, chain->links)
		has_news |= judge_sample(chain, lfirst(cell), stage);
	if (has_news)
		sort_links(chain);
}

static void
count_removed_rows(FilterChain *chain, ScanFilter *filter, int nremoved)
{
	filter->counts.nremoved += nremoved;
	if (filter->key != NIL)
		InstrCountFiltered2(chain->node, nremoved);
	else if (filter->role == ROLE_QUAL)
		InstrCountFiltered1(chain->node, nremoved);
}

/*
 * Has the filter shorten the rows, and returns true, unless it is paused or not
 * ready.  The longer it has not been ready, the less often it is asked.
 */
static inline bool
run_link(FilterChain *chain, Link *link, Stage stage, Batch *batch,
		 OffsetNumber *rows, int *nrows)
{
	ScanFilter *filter = link->filter;
	Trial *trial = &link->trials[stage];
	uint64 now = chain->clocks[stage];
	int nkept;

	if (now < trial->resume_at)
		return false;
	if (!filter->ops->prepare(filter, batch, rows[0]))
	{
		if (trial->waiting_since == 0)
			trial->waiting_since = now;
		trial->resume_at =
			now + Min((now - trial->waiting_since) / 2, MAX_WAIT_ROWS);
		return false;
	}
	trial->waiting_since = 0;

	batch->read_cost = 0;
	batch->test_cost = 0;
	batch->has_doubt = false;
	nkept = filter->ops->test(filter, batch, rows, *nrows);
	Assert(nkept >= 0 && nkept <= *nrows);

	trial->nrows += *nrows;
	trial->nremoved += *nrows - nkept;
	trial->ncalls++;
	trial->read_cost += batch->read_cost;
	trial->test_cost += batch->test_cost;
	filter->counts.nchecked += *nrows;
	count_removed_rows(chain, filter, *nrows - nkept);
	*nrows = nkept;
	return true;
}

static inline void
leave_scratch(FilterChain *chain, MemoryContext caller)
{
	MemoryContextSwitchTo(caller);
	if (!chain->scratch->isReset)
		MemoryContextReset(chain->scratch);
}

/* Runs each filter of the given roles, and returns the roles left open. */
static int
run_early_links(FilterChain *chain, int roles, Batch *batch, OffsetNumber *rows,
				int *nrows)
{
	MemoryContext caller = MemoryContextSwitchTo(chain->scratch);
	uint64 idle_until = PG_UINT64_MAX;
	int open_roles = 0;
	ListCell *cell;

	foreach(cell, chain->links)
	{
		Link *link = lfirst(cell);
		FilterRole role = link->filter->role;

		if (*nrows > 0 && (roles & role))
		{
			link->ran_early =
				run_link(chain, link, STAGE_EARLY, batch, rows, nrows);
			if (!link->ran_early || (batch->has_doubt && role != ROLE_HINT))
				open_roles |= role;
		}

		/* On an exact page, a recheck is no reason to wake the others. */
		if (roles & role)
			idle_until = Min(idle_until, link->trials[STAGE_EARLY].resume_at);
	}
	leave_scratch(chain, caller);
	chain->idle_until[STAGE_EARLY] =
		Min(idle_until, chain->clocks[STAGE_EARLY] + MAX_PAUSE_ROWS);
	return open_roles;
}

int
bf_chain_test_batch(FilterChain *chain, int roles, Batch *batch,
					OffsetNumber *rows, int nrows)
{
	bool is_idle;
	int open_roles;

	chain->clocks[STAGE_EARLY] += nrows;
	is_idle = chain->clocks[STAGE_EARLY] < chain->idle_until[STAGE_EARLY] &&
			  !(roles & ROLE_RECHECK);
	open_roles = is_idle ? chain->filter_roles
						 : run_early_links(chain, roles, batch, rows, &nrows);
	open_roles = (open_roles | chain->unbatched_roles) & roles;

	/* With no quals in between, a hint would do no better late than early. */
	chain->open_roles =
		open_roles == ROLE_HINT && !chain->has_late_only_hint ? 0 : open_roles;
	if (!is_idle)
		review_links(chain, STAGE_EARLY);

	if (chain->nkept > PASS_RATE_ROWS)
	{
		chain->nkept /= 2;
		chain->npassed /= 2;
	}
	return nrows;
}

bool
bf_chain_run_late(FilterChain *chain, TupleTableSlot *slot)
{
	MemoryContext caller = MemoryContextSwitchTo(chain->scratch);
	uint64 idle_until = chain->clocks[STAGE_LATE] + MAX_PAUSE_ROWS;
	OffsetNumber row = FirstOffsetNumber;
	int nrows = 1;
	Batch batch;
	ListCell *cell;

	batch.page = NULL;
	batch.slot = slot;
	foreach(cell, chain->links)
	{
		Link *link = lfirst(cell);

		if (link->filter->role != ROLE_HINT || link->ran_early)
			continue;
		if (nrows > 0)
			run_link(chain, link, STAGE_LATE, &batch, &row, &nrows);
		idle_until = Min(idle_until, link->trials[STAGE_LATE].resume_at);
	}
	leave_scratch(chain, caller);
	chain->idle_until[STAGE_LATE] = idle_until;
	if (chain->clocks[STAGE_LATE] % SAMPLE_MIN_ROWS == 0)
		review_links(chain, STAGE_LATE);
	return nrows > 0;
}

void
bf_chain_restart(FilterChain *chain, const Bitmapset *changed)
{
	ListCell *cell;

	foreach(cell, chain->links)
	{
		Link *link = lfirst(cell);

		if (link->filter->ops->restart != NULL)
			link->filter->ops->restart(link->filter, changed);

		/* Pauses run on, but a filter that was not ready may be so now. */
		for (int stage = 0; stage < NSTAGES; stage++)
		{
			Trial *trial = &link->trials[stage];

			if (trial->waiting_since != 0)
				trial->waiting_since = trial->resume_at =
					chain->idle_until[stage] = 0;
		}
	}
}

void
bf_chain_finish(FilterChain *chain)
{
	ListCell *cell;

	foreach(cell, chain->links)
	{
		ScanFilter *filter = ((Link *) lfirst(cell))->filter;

		if (filter->ops->finish != NULL)
			filter->ops->finish(filter);
	}
}
