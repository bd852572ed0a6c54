/*
 * chain.h
 *	  Runs a scan's filters in the order of their worth, and pauses the useless.
 */
#ifndef BF_CHAIN_H
#define BF_CHAIN_H

#include "scan/scan_filter.h"

/* When a filter runs. */
typedef enum Stage
{
	STAGE_EARLY, /* on a batch, ahead of the server's quals */
	STAGE_LATE,	 /* on a row that has passed them; only for hints */
	NSTAGES
} Stage;

typedef struct FilterChain
{
	PlanState *node;	   /* counts the removed rows */
	MemoryContext scratch; /* in which filters run */
	List *links;		   /* one for each filter, the most worthwhile first */

	/* The roles in which the server has quals that no filter stands for. */
	int unbatched_roles;

	/* The roles that the filters have. */
	int filter_roles;
	bool has_late_only_hint;

	/*
	 * What the first unbatched qual costs, which every row would have
	 * to pay.
	 */
	double unbatched_cost;

	/*
	 * After a batch: the roles whose quals the server must still check on its
	 * rows, and ROLE_HINT if the late stage has work.
	 */
	int open_roles;

	/*
	 * Recent rows that the early stage kept, and those that passed the
	 * quals.
	 */
	uint64 nkept;
	uint64 npassed;
	uint64 npassed_in_all; /* since the scan began, in all of its loops */

	/* The rows that each stage has seen, by which pauses are measured. */
	uint64 clocks[NSTAGES];

	/* Until these readings, every filter of the stage is known to be paused. */
	uint64 idle_until[NSTAGES];
} FilterChain;

extern void bf_chain_init(FilterChain *chain, PlanState *node);
extern void bf_chain_add(FilterChain *chain, ScanFilter *filter);

/* The filters, in the order of their last use. */
extern List *bf_chain_filters(const FilterChain *chain);

/*
 * The early stage: applies the filters of the given roles, as a ScanFilter's
 * test() does, and sets open_roles.
 */
extern int bf_chain_test_batch(FilterChain *chain, int roles, Batch *batch,
							   OffsetNumber *rows, int nrows);

extern bool bf_chain_run_late(FilterChain *chain, TupleTableSlot *slot);

/* The late stage: returns false if a hint rules the row out. */
static inline bool
bf_chain_test_row(FilterChain *chain, TupleTableSlot *slot)
{
	return ++chain->clocks[STAGE_LATE] < chain->idle_until[STAGE_LATE] ||
		   bf_chain_run_late(chain, slot);
}

/* These pass the event on to each filter. */
extern void bf_chain_restart(FilterChain *chain, const Bitmapset *changed);
extern void bf_chain_finish(FilterChain *chain);

#endif /* BF_CHAIN_H */
