/*
 * key_source.c
 *	  The key sets of one hash join, from its build to the end of its probing.
 */
#include "postgres.h"

#include "port/pg_bitutils.h"
#include "utils/memutils.h"

#include "join/hash_join.h"
#include "join/join_plan.h"
#include "join/key_source.h"

/* A join whose sets keep going unrepaid tries again after so many builds. */
#define MAX_BUILDS_TO_SKIP 64

static void
make_empty_sets(KeySource *source)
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
finish_sets(KeySource *source)
{
	for (int i = 0; i < list_length(source->masks); i++)
		bf_key_set_finish(&source->sets[i]);
	source->phase = SOURCE_READY;
}

static void
free_sets(KeySource *source)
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
		KeySource *earlier = list_nth(*live, i);

		if (earlier->phase >= SOURCE_PUBLISHED &&
			bf_join_is_done_probing(earlier->join))
			free_sets(earlier);
	}
}

/* For a join that builds again and again: skips more builds after each loss. */
static bool
is_worth_collecting(KeySource *source)
{
	if (source->balance < 0)
		source->builds_to_skip = source->last_skip =
			Min(2 * source->last_skip + 1, MAX_BUILDS_TO_SKIP);
	else if (source->balance > 0)
		source->last_skip = 0;
	source->balance = 0;
	if (source->builds_to_skip == 0)
		return true;
	source->builds_to_skip--;
	return false;
}

void
bf_start_source(KeySource *source)
{
	Assert(source->phase == SOURCE_IDLE);
	source->phase = SOURCE_ABSENT;
	if (source->join == NULL)
		return;
	free_sets_of_ended_joins(source->live);

	/* Under Parallel Hash the others count on our part, whatever we think. */
	if (!bf_join_is_shared(source->join) &&
		(source->nconsumers == 0 || !is_worth_collecting(source)))
		return;
	make_empty_sets(source);
	source->nrows = 0;
	source->phase = SOURCE_COLLECTING;
}

static void
charge_collecting(KeySource *source)
{
	source->balance -=
		BF_KEY_SET_COST + (double) source->nrows * BF_COLLECT_COST;
}

/* Under Parallel Hash this discards the others' parts too, now or later. */
void
bf_abandon_source(KeySource *source)
{
	Assert(source->phase == SOURCE_COLLECTING);
	charge_collecting(source);
	free_sets(source);
}

void
bf_finish_source(KeySource *source)
{
	Assert(source->phase == SOURCE_COLLECTING);
	if (!bf_join_is_shared(source->join))
	{
		finish_sets(source);
		charge_collecting(source);
		return;
	}
	bf_publish_sets(source->shared, source->area, source->sets,
					list_length(source->masks), source->nrows);
	MemoryContextReset(source->context);
	source->phase = SOURCE_PUBLISHED;
}

static void
merge_published_sets(KeySource *source)
{
	make_empty_sets(source);
	source->nrows = (uint64) bf_join_table_rows(source->join);
	source->phase = SOURCE_ABSENT;
	if (bf_merge_sets(source->shared, source->area, source->sets,
					  bf_join_table_rows(source->join)))
		finish_sets(source);
}

/*
 * When its parameters change, the join drops its table at once, but rescans its
 * build side only later, and may fetch a probe row in between.  So the phase
 * can be out of date, and the table decides.
 */
const KeySet *
bf_source_set(KeySource *source, int index)
{
	Assert(index >= 0 && index < list_length(source->masks));
	if (!bf_join_has_table(source->join))
		return NULL;

	/* A process that came late to a shared build has collected nothing. */
	if (source->shared != NULL &&
		(source->phase == SOURCE_IDLE || source->phase == SOURCE_PUBLISHED) &&
		bf_join_is_shared(source->join))
		merge_published_sets(source);
	return source->phase == SOURCE_READY ? &source->sets[index] : NULL;
}

/* A join that is run again may keep its table, and then needs its sets too. */
void
bf_leave_source(KeySource *source)
{
	Assert(source->nconsumers > 0);
	if (source->is_rescanned || --source->nconsumers > 0)
		return;
	if (bf_join_has_table(source->join))
		free_sets(source);
}
