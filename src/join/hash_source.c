/*
 * hash_source.c
 *	  The key sets of one hash join, from its build to the end of its probing.
 */
#include "postgres.h"

#include "port/pg_bitutils.h"
#include "utils/memutils.h"

#include "join/hash_join.h"
#include "join/hash_source.h"
#include "join/join_plan.h"
#include "join/key_bounds.h"
#include "join/statistics.h"

/* A join whose sets keep going unrepaid tries again after so many builds. */
#define MAX_BUILDS_TO_SKIP 64

static void
make_empty_sets(HashSource *source)
{
	MemoryContext caller =
		MemoryContextSwitchTo(source->join->js.ps.state->es_query_cxt);
	ListCell *cell;

	*source->live = list_append_unique_ptr(*source->live, source);
	MemoryContextSwitchTo(caller);

	/*
	 * The leader has this set only while it runs the parallel part of a
	 * plan.
	 */
	source->area = source->join->js.ps.state->es_query_dsa;

	MemoryContextReset(source->context);
	source->base.bounds = bf_start_bounds(source->base.equalities,
										  source->budgets, source->context);
	source->sets = MemoryContextAlloc(
		source->context, list_length(source->masks) * sizeof(KeySet));
	foreach(cell, source->masks)
	{
		uint32 mask = lfirst_int(cell);
		bool holds_integers =
			pg_popcount32(mask) == 1 &&
			source->coders[pg_rightmost_one_pos32(mask)].hasher == NULL;

		bf_key_set_init(&source->sets[foreach_current_index(cell)],
						holds_integers, source->context);
	}
}

static void
finish_sets(HashSource *source)
{
	for (int i = 0; i < list_length(source->masks); i++)
		bf_key_set_finish(&source->sets[i]);
	source->phase = SOURCE_READY;
	bf_count_statistic(STAT_FILTERS_BUILT, list_length(source->masks));
}

static void
free_sets(HashSource *source)
{
	MemoryContextReset(source->context);
	if (source->shared != NULL && source->area != NULL)
		bf_discard_sets(source->shared, source->area);
	source->phase = SOURCE_ABSENT;
	*source->live = list_delete_ptr(*source->live, source);
}

/*
 * A scan that was pruned, or that another process ran, never reports its end.
 * So before taking more memory, ask the earlier joins whether they are done.
 */
static void
free_sets_of_ended_joins(List **live)
{
	for (int i = list_length(*live) - 1; i >= 0; i--)
	{
		HashSource *earlier = list_nth(*live, i);

		if (earlier->phase >= SOURCE_PUBLISHED &&
			bf_join_is_done_probing(earlier->join))
			free_sets(earlier);
	}
}

/* For a join that builds again and again: skips more builds after each loss. */
static bool
is_worth_collecting(HashSource *source)
{
	if (source->base.balance < 0)
		source->builds_to_skip = source->last_skip =
			Min(2 * source->last_skip + 1, MAX_BUILDS_TO_SKIP);
	else if (source->base.balance > 0)
		source->last_skip = 0;
	source->base.balance = 0;
	if (source->builds_to_skip == 0)
		return true;
	source->builds_to_skip--;
	return false;
}

void
bf_start_source(HashSource *source)
{
	Assert(source->phase == SOURCE_IDLE);
	source->phase = SOURCE_ABSENT;
	if (source->join == NULL)
		return;
	free_sets_of_ended_joins(source->live);

	/* Under Parallel Hash the others count on our part, whatever we think. */
	if (!bf_join_is_shared(source->join) &&
		(source->base.nconsumers == 0 || !is_worth_collecting(source)))
		return;
	make_empty_sets(source);
	source->base.nrows = 0;
	source->phase = SOURCE_COLLECTING;
}

static void
charge_collecting(HashSource *source)
{
	source->base.balance -=
		BF_KEY_SET_COST + (double) source->base.nrows * BF_COLLECT_COST;
}

/* Under Parallel Hash this discards the others' parts too, now or later. */
void
bf_abandon_source(HashSource *source)
{
	Assert(source->phase == SOURCE_COLLECTING);
	charge_collecting(source);
	free_sets(source);
}

void
bf_finish_source(HashSource *source)
{
	Assert(source->phase == SOURCE_COLLECTING);
	if (!bf_join_is_shared(source->join))
	{
		finish_sets(source);
		charge_collecting(source);
		return;
	}
	bf_publish_sets(source->shared, source->area, source->sets,
					list_length(source->masks), source->base.bounds,
					source->base.nrows);
	MemoryContextReset(source->context);
	source->phase = SOURCE_PUBLISHED;
}

static void
merge_published_sets(HashSource *source)
{
	make_empty_sets(source);
	source->base.nrows = (uint64) bf_join_table_rows(source->join);
	source->phase = SOURCE_ABSENT;
	if (bf_merge_sets(source->shared, source->area, source->sets,
					  source->base.bounds, bf_join_table_rows(source->join)))
		finish_sets(source);
}

/*
 * When its parameters change, the join drops its table at once, but rescans its
 * build side only later, and may fetch a probe row in between.  So the phase
 * can be out of date, and the table decides.
 */
static const KeySet *
hash_source_get_set(KeySource *base, uint32 mask, double stake)
{
	HashSource *source = (HashSource *) base;
	int index = 0;

	while (list_nth_int(source->masks, index) != (int) mask)
		index++;
	if (!bf_join_has_table(source->join))
		return NULL;

	/* A process that came late to a shared build has collected nothing. */
	if (source->shared != NULL &&
		(source->phase == SOURCE_IDLE || source->phase == SOURCE_PUBLISHED) &&
		bf_join_is_shared(source->join))
		merge_published_sets(source);
	return source->phase == SOURCE_READY ? &source->sets[index] : NULL;
}

static void
hash_source_release(KeySource *base)
{
	HashSource *source = (HashSource *) base;

	if (bf_join_has_table(source->join))
		free_sets(source);
}

const KeySourceOps bf_hash_source_ops = {
	.get_set = hash_source_get_set,
	.release = hash_source_release,
};
