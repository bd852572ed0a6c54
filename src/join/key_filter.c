/*
 * key_filter.c
 *	  A join's key set, as a ScanFilter.
 */
#include "postgres.h"

#include "join/hash_join.h"
#include "join/index_skip.h"
#include "join/join_coder.h"
#include "join/join_plan.h"
#include "join/key_filter.h"
#include "join/partition_skip.h"
#include "join/statistics.h"
#include "scan/costs.h"
#include "settings.h"

#define BITMAP_LOOKUP_COST 1
#define BLOOM_LOOKUP_COST 4

typedef struct KeyFilter
{
	ScanFilter base;
	KeyTest test;
	KeySource *source;
	BloomScanState *scan;
	List *awaits;
	List *skips; /* as in HINT_SKIPS */
	uint32 mask;
	int flags;
	int row_cost;

	/* The source has been told of the work on so many of the scan's rows. */
	uint64 nrows_staked;
	double sure_stake; /* of which it has not been told */

	bool is_consumer;  /* among the source's nconsumers */
	bool is_enabled;   /* a cached plan outlives a change of the setting */
	const KeySet *set; /* as of the last prepare() */
} KeyFilter;

static bool
all_have_rows(List *joins)
{
	ListCell *cell;

	foreach(cell, joins)
	{
		if (!bf_join_has_table(lfirst(cell)) ||
			bf_join_table_rows(lfirst(cell)) == 0)
			return false;
	}
	return true;
}

static bool
wait_is_over(const KeyFilter *keys)
{
	ListCell *cell;

	foreach(cell, keys->awaits)
	{
		if (all_have_rows(lfirst(cell)))
			return true;
	}
	return false;
}

/* The work since the last call that a set could have spared. */
static double
take_stake(KeyFilter *keys)
{
	uint64 nrows = keys->scan->chain.npassed_in_all;
	double stake = keys->sure_stake +
				   (double) (nrows - keys->nrows_staked) * keys->row_cost;

	keys->sure_stake = 0;
	keys->nrows_staked = nrows;
	return keys->flags & HINT_FOLLOWS_GATE ? 0 : stake;
}

static const KeySet *
find_set(KeyFilter *keys)
{
	KeySource *source = keys->source;

	return keys->is_enabled && wait_is_over(keys)
			   ? source->ops->get_set(source, keys->mask, take_stake(keys))
			   : NULL;
}

static bool
key_filter_prepare(ScanFilter *filter, Batch *batch, OffsetNumber next_row)
{
	KeyFilter *keys = (KeyFilter *) filter;
	KeySource *source = keys->source;

	keys->set = find_set(keys);
	filter->row_saving =
		keys->row_cost +
		(source->nrows > BF_LARGE_TABLE_ROWS ? BF_LARGE_TABLE_COST : 0);
	return keys->set != NULL;
}

static int
key_filter_test(ScanFilter *filter, Batch *batch, OffsetNumber *rows, int nrows)
{
	KeyFilter *keys = (KeyFilter *) filter;
	const KeySetHeader *header = &keys->set->header;
	bool is_bitmap = header->form == KEY_SET_BITMAP;
	int nkept = bf_test_keys(&keys->test, keys->set, batch, rows, nrows);

	bf_count_set(filter, is_bitmap ? FORM_BITMAP : FORM_BLOOM, header->size);
	bf_count_statistic(STAT_ROWS_CHECKED, nrows);
	bf_count_statistic(STAT_ROWS_REMOVED, nrows - nkept);
	batch->test_cost +=
		(int64) nrows * (is_bitmap ? BITMAP_LOOKUP_COST : BLOOM_LOOKUP_COST);
	keys->source->balance += (nrows - nkept) * filter->row_saving;
	return nkept;
}

/* For the source's key at this position, which is the scan's given one. */
static void
skip_by_key(KeyFilter *keys, List *skip, int position, Node *key)
{
	ScanState *scan = &keys->scan->node.ss;
	Skipping *skipping = &keys->scan->skipping;
	List *equality = list_nth(keys->source->equalities, position);
	KeyBounds *bounds = bf_bounds_of_key(keys->source->bounds, position);

	if (bf_partition_lacks_keys(skip, equality, bounds,
								scan->ps.state->es_snapshot))
		bf_count_statistic(STAT_PARTITIONS_SKIPPED,
						   bf_skip_partition(skipping));
	else if (OidIsValid(bf_skip_object(skip, SKIP_INDEX)))
		bf_narrow_by_index(skip, bf_spanned_column(key)->varattno, equality,
						   bounds, scan, &skipping->pages);
}

static bool
key_filter_skip(ScanFilter *filter)
{
	KeyFilter *keys = (KeyFilter *) filter;
	Skipping *skipping = &keys->scan->skipping;
	uint32 mask = keys->mask;

	if (find_set(keys) == NULL)
		return false;
	for (int i = 0; mask != 0 && !skipping->is_over; i++, mask &= mask - 1)
	{
		if (list_nth(keys->skips, i) != NIL)
			skip_by_key(keys, list_nth(keys->skips, i),
						pg_rightmost_one_pos32(mask), list_nth(filter->key, i));
	}

	/* What was never read is in no count of removed rows. */
	if (skipping->is_over || skipping->pages.bits != NULL)
		keys->source->balance +=
			keys->scan->node.ss.ps.plan->plan_rows * keys->row_cost;
	return true;
}

static void
key_filter_finish(ScanFilter *filter)
{
	KeyFilter *keys = (KeyFilter *) filter;

	if (!keys->is_consumer || (keys->flags & HINT_IS_REPEATED))
		return;
	keys->is_consumer = false;
	Assert(keys->source->nconsumers > 0);
	if (--keys->source->nconsumers == 0)
		keys->source->ops->release(keys->source);
}

static char *
key_filter_describe(ScanFilter *filter)
{
	KeySource *source = ((KeyFilter *) filter)->source;

	return source->ops->describe != NULL ? source->ops->describe(source) : NULL;
}

static const ScanFilterOps key_filter_ops = {
	.prepare = key_filter_prepare,
	.test = key_filter_test,
	.skip = key_filter_skip,
	.finish = key_filter_finish,
	.describe_key_scan = key_filter_describe,
};

static void
declare_skips(ScanFilter *filter, List *skips)
{
	ListCell *cell;

	foreach(cell, skips)
	{
		List *skip = lfirst(cell);

		if (skip == NIL)
			continue;
		filter->can_skip_partition |= list_nth(skip, SKIP_ANCESTRY) != NIL;
		if (OidIsValid(bf_skip_object(skip, SKIP_INDEX)))
			filter->skip_indexes = lappend_oid(
				filter->skip_indexes, bf_skip_object(skip, SKIP_INDEX));
	}
}

ScanFilter *
bf_key_filter(BloomScanState *scan, List *hint, KeySource *source, List *awaits)
{
	KeyFilter *keys = palloc0(sizeof(KeyFilter));

	keys->source = source;
	keys->scan = scan;
	keys->awaits = awaits;
	keys->skips = list_nth(hint, HINT_SKIPS);
	keys->mask = bf_hint_option(hint, HINT_KEY_MASK);
	keys->flags = bf_hint_option(hint, HINT_FLAGS);
	keys->row_cost = bf_hint_option(hint, HINT_ROW_COST);
	keys->sure_stake =
		(double) bf_hint_option(hint, HINT_SURE_ROWS) * keys->row_cost;
	keys->is_enabled = keys->is_consumer = bf_enable_join_filters;
	source->nconsumers += keys->is_consumer;

	keys->base.ops = &key_filter_ops;
	keys->base.role = ROLE_HINT;
	keys->base.key = list_nth(hint, HINT_KEYS);
	keys->base.is_late_only = (keys->flags & HINT_IS_LATE_ONLY) != 0;
	declare_skips(&keys->base, keys->skips);
	keys->test = bf_join_key_test(
		bf_select_keys(source->equalities, keys->mask), keys->base.key,
		CONSUMER_SIDE, scan->layout, scan->node.ss.ps.ps_ExprContext);
	return &keys->base;
}
