/*
 * key_filter.c
 *	  A join's key set, as a ScanFilter.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "port/pg_bitutils.h"

#include "join/hash_join.h"
#include "join/join_coder.h"
#include "join/join_plan.h"
#include "join/key_filter.h"
#include "scan/costs.h"
#include "scan/key_test.h"
#include "settings.h"

#define BITMAP_LOOKUP_COST 1
#define BLOOM_LOOKUP_COST 4

typedef struct KeyFilter
{
	ScanFilter base;
	KeyTest test;
	KeySource *source;
	int set_index;
	FilterRoute route;
	int row_cost;
	bool is_consumer;  /* among the source's nconsumers */
	bool is_enabled;   /* a cached plan outlives a change of the setting */
	const KeySet *set; /* as of the last prepare() */
} KeyFilter;

static bool
key_filter_prepare(ScanFilter *filter, Batch *batch, OffsetNumber next_row)
{
	KeyFilter *keys = (KeyFilter *) filter;
	ListCell *cell;

	if (!keys->is_enabled)
		return false;
	foreach(cell, keys->route.joins_to_await)
	{
		if (!bf_join_has_table(lfirst(cell)))
			return false;
	}
	keys->set = bf_source_set(keys->source, keys->set_index);
	filter->row_saving =
		keys->row_cost +
		(keys->source->nrows > BF_LARGE_TABLE_ROWS ? BF_LARGE_TABLE_COST : 0);
	return keys->set != NULL;
}

static int
key_filter_look_up(const void *set, uint64 *codes, int ncodes, uint16 *hits)
{
	return bf_key_set_look_up(set, codes, ncodes, hits);
}

static int
key_filter_test(ScanFilter *filter, Batch *batch, OffsetNumber *rows, int nrows)
{
	KeyFilter *keys = (KeyFilter *) filter;
	const KeySetHeader *header = &keys->set->header;
	bool is_bitmap = header->form == KEY_SET_BITMAP;
	int nkept = bf_test_keys(&keys->test, keys->set, batch, rows, nrows);

	bf_count_set(filter, is_bitmap ? FORM_BITMAP : FORM_BLOOM, header->size);
	batch->test_cost +=
		(int64) nrows * (is_bitmap ? BITMAP_LOOKUP_COST : BLOOM_LOOKUP_COST);
	keys->source->balance += (nrows - nkept) * filter->row_saving;
	return nkept;
}

static void
key_filter_finish(ScanFilter *filter)
{
	KeyFilter *keys = (KeyFilter *) filter;

	if (!keys->is_consumer || keys->route.is_repeated)
		return;
	keys->is_consumer = false;
	bf_leave_source(keys->source);
}

static const ScanFilterOps key_filter_ops = {
	.prepare = key_filter_prepare,
	.test = key_filter_test,
	.finish = key_filter_finish,
};

static int
index_of_mask(const KeySource *source, int mask)
{
	int index = 0;

	while (list_nth_int(source->masks, index) != mask)
		index++;
	return index;
}

ScanFilter *
bf_key_filter(BloomScanState *scan, List *hint, KeySource *source,
			  const FilterRoute *route)
{
	KeyFilter *keys = palloc0(sizeof(KeyFilter));
	HashJoin *join = (HashJoin *) source->join->js.ps.plan;
	Index scanrelid = ((Scan *) scan->node.ss.ps.plan)->scanrelid;
	uint32 mask = list_nth_int(hint, HINT_KEY_MASK);
	int nparts = list_length(hint) - HINT_FIRST_COLUMN;
	KeyPart *parts = palloc0(nparts * sizeof(KeyPart));

	Assert(nparts > 0 && nparts == pg_popcount32(mask));
	keys->set_index = index_of_mask(source, (int) mask);
	for (int i = 0; i < nparts; i++, mask &= mask - 1)
	{
		int key = pg_rightmost_one_pos32(mask);
		AttrNumber column = list_nth_int(hint, HINT_FIRST_COLUMN + i);

		parts[i].column = bf_column(scan->layout, column);
		parts[i].coder = bf_join_coder(join, key, PROBE_SIDE);

		/* EXPLAIN needs only the column's name. */
		keys->base.key = lappend(
			keys->base.key, makeVar(scanrelid != 0 ? scanrelid : OUTER_VAR,
									column, UNKNOWNOID, -1, InvalidOid, 0));
	}

	keys->base.ops = &key_filter_ops;
	keys->base.role = ROLE_HINT;
	keys->test = (KeyTest){.nparts = nparts,
						   .parts = parts,
						   .is_row = nparts > 1,
						   .look_up = key_filter_look_up};
	keys->source = source;
	keys->route = *route;
	keys->row_cost = list_nth_int(hint, HINT_ROW_COST);
	keys->is_enabled = keys->is_consumer = bf_enable_join_filters;
	source->nconsumers += keys->is_consumer;
	return &keys->base;
}
