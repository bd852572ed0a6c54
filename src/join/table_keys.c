/*
 * table_keys.c
 *	  Reads the keys that a key scan's plan asks for, straight from the pages.
 *
 * Any row may be kept, since that only enlarges the set.  So a predicate that
 * is not ready is skipped, and nothing is checked twice.  The planner has left
 * out every qual that could fail.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/xact.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "optimizer/plancat.h"
#include "parser/parsetree.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "join/join_coder.h"
#include "join/join_plan.h"
#include "join/key_bounds.h"
#include "join/table_keys.h"
#include "scan/buffers.h"
#include "scan/costs.h"
#include "scan/predicate.h"
#include "scan/sequential_pages.h"

/* Opening a table and setting its filters up; and pinning one of its pages. */
#define TABLE_COST 10000
#define PIN_COST 250

/* Applying a predicate or a chain's set to a row. */
#define BATCHED_TEST_COST 2

/* Adding a key to a set that is too large for the CPU's cache. */
#define ADD_KEY_COST 11

/* The share of rows that are taken to pass each qual. */
#define SHARE_PASSING 0.5

/* Another key scan's set, which a table's rows must be in. */
typedef struct Chain
{
	KeyTest test;
	KeySet set;
} Chain;

typedef struct TableReader
{
	ExprContext *context;
	List *predicates;
	List *chains;
	ExprState *other_quals;
	List *varlena_inputs; /* of those */
	KeyTest keys;
	Batch batch;

	KeyTaker take;
	void *taker;
	bool is_complete;
} TableReader;

typedef struct SetFiller
{
	KeySet *set;
	List *bounds;
	uint64 nrows;
} SetFiller;

static int
table_option(List *table, enum TableOption option)
{
	return list_nth_int(list_nth(table, TABLE_OPTIONS), option);
}

static RangeTblEntry *
table_entry(List *table, List *range_table)
{
	return rt_fetch(table_option(table, TABLE_RANGE_INDEX), range_table);
}

bool
bf_may_read_keys(List *key_scan)
{
	List *tables = list_nth(key_scan, KEY_SCAN_TABLES);
	ListCell *cell;

	foreach(cell, tables)
	{
		if (IsolationIsSerializable() &&
			!table_option(lfirst(cell), TABLE_IS_READ_WHOLE))
			return false;
	}
	return true;
}

static double
cost_for_each_row(List *table, List *equalities)
{
	double cost = BF_COLUMN_COST;
	double share = 1;
	ListCell *cell;

	foreach(cell, (List *) list_nth(table, TABLE_QUALS))
	{
		cost += share * (bf_is_predicate(lfirst(cell))
							 ? BATCHED_TEST_COST + BF_OPERATOR_COST
							 : BF_ROW_COST + bf_server_key_cost(lfirst(cell)));
		share *= SHARE_PASSING;
	}
	cost += BATCHED_TEST_COST * list_length(list_nth(table, TABLE_CHAINS));
	return cost +
		   share * (ADD_KEY_COST + bf_coding_cost(equalities,
												  list_nth(table, TABLE_KEYS),
												  SOURCE_SIDE));
}

double
bf_reading_cost(List *key_scan, List *range_table)
{
	List *tables = list_nth(key_scan, KEY_SCAN_TABLES);
	double cost = BF_KEY_SET_COST;
	double total_pages = 0;
	ListCell *cell;

	foreach(cell, tables)
	{
		Relation relation = table_open(
			table_entry(lfirst(cell), range_table)->relid, AccessShareLock);
		BlockNumber npages;
		double nrows;
		double all_visible;
		ListCell *chain;

		estimate_rel_size(relation, NULL, &npages, &nrows, &all_visible);
		table_close(relation, NoLock);
		total_pages += npages;
		cost +=
			TABLE_COST +
			nrows * cost_for_each_row(lfirst(cell),
									  list_nth(key_scan, KEY_SCAN_EQUALITIES));
		foreach(chain, (List *) list_nth(lfirst(cell), TABLE_CHAINS))
			cost += bf_reading_cost(list_nth(lfirst(chain), CHAIN_KEY_SCAN),
									range_table);
	}
	return cost + total_pages * (PIN_COST + bf_uncached_page_cost(total_pages));
}

/* Returns how many of the rows are left. */
static int
restrict_rows(TableReader *reader, OffsetNumber *rows, int nrows)
{
	Batch *batch = &reader->batch;
	bool is_toasted[BF_BATCH];
	int nkept = 0;
	ListCell *cell;

	foreach(cell, reader->predicates)
	{
		ScanFilter *filter = lfirst(cell);

		if (nrows > 0 && filter->ops->prepare(filter, batch, rows[0]))
			nrows = filter->ops->test(filter, batch, rows, nrows);
	}
	foreach(cell, reader->chains)
	{
		Chain *chain = lfirst(cell);

		if (nrows > 0)
			nrows = bf_test_keys(&chain->test, &chain->set, batch, rows, nrows);
	}
	if (reader->other_quals == NULL || nrows == 0)
		return nrows;
	bf_flag_toasted_inputs(reader->varlena_inputs, batch, rows, nrows,
						   is_toasted);
	for (int i = 0; i < nrows; i++)
	{
		rows[nkept] = rows[i];
		reader->context->ecxt_scantuple = bf_store_row(batch, rows[i]);
		nkept +=
			is_toasted[i] || ExecQual(reader->other_quals, reader->context);
	}
	return nkept;
}

static void
read_batch(TableReader *reader, const OffsetNumber *visible, int nrows)
{
	MemoryContext caller =
		MemoryContextSwitchTo(reader->context->ecxt_per_tuple_memory);
	OffsetNumber rows[BF_BATCH];

	memcpy(rows, visible, nrows * sizeof(OffsetNumber));
	nrows = restrict_rows(reader, rows, nrows);
	reader->batch.has_doubt = false;
	if (nrows > 0 && reader->is_complete)
		reader->is_complete = reader->take(reader->taker, &reader->keys,
										   &reader->batch, rows, nrows);
	MemoryContextSwitchTo(caller);
	ResetExprContext(reader->context);
}

static void
read_pages(TableReader *reader, Relation relation, Snapshot snapshot)
{
	TableScanDesc scan;
	PageSet all = {NULL};
	PageSupplier *pages = bf_sequential_pages(relation, snapshot, &scan, &all);
	HeapPage page;

	while (reader->is_complete &&
		   pages->ops->turn(pages, ForwardScanDirection, &page))
	{
		bf_start_page(&reader->batch, page.buffer, page.block);
		for (int done = 0; done < page.nrows; done += BF_BATCH)
		{
			if (page.nrows >= BF_MIN_ROWS_TO_PREFETCH &&
				!BufferIsInvalid(page.next_buffer))
				bf_prefetch_buffer(page.next_buffer, page.buffer);
			read_batch(reader, page.rows + done,
					   bf_batch_length(page.nrows - done));
		}
		pages->ops->count_rows(pages, page.nrows);
	}
	pages->ops->end(pages);
}

/* Reads the tables that restrict this one, and returns their Chains. */
static List *
read_chains(List *table, EState *estate, RowLayout *layout,
			ExprContext *context)
{
	List *chains = NIL;
	ListCell *cell;

	foreach(cell, (List *) list_nth(table, TABLE_CHAINS))
	{
		List *key_scan = list_nth(lfirst(cell), CHAIN_KEY_SCAN);
		Chain *chain = palloc(sizeof(Chain));
		uint64 nrows;

		if (!bf_may_read_keys(key_scan) ||
			!bf_read_keys(key_scan, estate, CurrentMemoryContext, &chain->set,
						  NIL, &nrows))
			continue;
		chain->test = bf_join_key_test(list_nth(key_scan, KEY_SCAN_EQUALITIES),
									   list_nth(lfirst(cell), CHAIN_KEYS),
									   CONSUMER_SIDE, layout, context);
		chains = lappend(chains, chain);
	}
	return chains;
}

/*
 * The table is opened by its OID, since the executor will not open a partition
 * that it has pruned.
 */
static void
read_table(TableReader *reader, List *table, List *equalities, EState *estate)
{
	Relation relation = table_open(
		table_entry(table, estate->es_range_table)->relid, AccessShareLock);
	RowLayout *layout = bf_row_layout(RelationGetDescr(relation));
	List *other_quals = NIL;
	ListCell *cell;

	reader->predicates = NIL;
	foreach(cell, (List *) list_nth(table, TABLE_QUALS))
	{
		if (bf_is_predicate(lfirst(cell)))
			reader->predicates =
				bf_add_predicate(reader->predicates, lfirst(cell), ROLE_QUAL,
								 layout, NIL, reader->context);
		else
			other_quals = lappend(other_quals, lfirst(cell));
	}
	reader->other_quals = ExecInitQual(other_quals, NULL);
	reader->varlena_inputs = bf_varlena_inputs((Node *) other_quals, layout);
	reader->chains = read_chains(table, estate, layout, reader->context);
	reader->keys = bf_join_key_test(equalities, list_nth(table, TABLE_KEYS),
									SOURCE_SIDE, layout, reader->context);
	reader->batch.slot = MakeSingleTupleTableSlot(RelationGetDescr(relation),
												  &TTSOpsBufferHeapTuple);
	reader->batch.tuple.t_tableOid = RelationGetRelid(relation);

	read_pages(reader, relation, estate->es_snapshot);
	ExecDropSingleTupleTableSlot(reader->batch.slot);
	table_close(relation, NoLock);
}

bool
bf_take_keys(List *key_scan, EState *estate, KeyTaker take, void *taker)
{
	List *equalities = list_nth(key_scan, KEY_SCAN_EQUALITIES);
	List *tables = list_nth(key_scan, KEY_SCAN_TABLES);
	MemoryContext scratch = AllocSetContextCreate(
		CurrentMemoryContext, "BloomKeyScan table", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	TableReader reader = {.context = CreateExprContext(estate),
						  .take = take,
						  .taker = taker,
						  .is_complete = true};
	ListCell *cell;

	foreach(cell, tables)
	{
		if (reader.is_complete)
			read_table(&reader, lfirst(cell), equalities, estate);
		MemoryContextReset(scratch);
	}
	FreeExprContext(reader.context, true);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
	return reader.is_complete;
}

static bool
fill_set(void *taker, const KeyTest *keys, Batch *batch,
		 const OffsetNumber *rows, int nrows)
{
	SetFiller *filler = taker;
	uint64 codes[BF_BATCH];
	int ncodes = bf_code_keys(keys, batch, rows, nrows, codes);
	ListCell *cell;

	if (batch->has_doubt)
		return false;
	filler->nrows += ncodes;
	for (int i = 0; i < ncodes; i++)
		bf_key_set_add(filler->set, codes[i]);
	foreach(cell, filler->bounds)
	{
		KeyBounds *bounds = lfirst(cell);
		ColumnValues values;

		if (bounds->form == BOUNDS_UNKNOWN)
			continue;
		bf_read_key_part(&keys->parts[bounds->key], batch, rows, nrows,
						 &values);
		for (int i = 0; i < nrows; i++)
		{
			if (!bf_is_null(&values, i))
				bf_add_to_bounds(bounds, values.datums[i]);
		}
	}
	return true;
}

bool
bf_read_keys(List *key_scan, EState *estate, MemoryContext context, KeySet *set,
			 List *bounds, uint64 *nrows)
{
	SetFiller filler = {set, bounds};
	bool is_complete;

	bf_key_set_init(
		set, bf_codes_are_integers(list_nth(key_scan, KEY_SCAN_EQUALITIES)),
		context);
	is_complete = bf_take_keys(key_scan, estate, fill_set, &filler);
	bf_key_set_finish(set);
	*nrows = filler.nrows;
	return is_complete;
}

char *
bf_describe_tables(List *key_scan, List *range_table)
{
	List *tables = list_nth(key_scan, KEY_SCAN_TABLES);
	StringInfoData text;
	ListCell *cell;

	initStringInfo(&text);
	appendStringInfoString(
		&text,
		quote_identifier(
			table_entry(linitial(tables), range_table)->eref->aliasname));
	foreach(cell, (List *) list_nth(linitial(tables), TABLE_CHAINS))
		appendStringInfo(
			&text, " (by %s)",
			bf_describe_tables(list_nth(lfirst(cell), CHAIN_KEY_SCAN),
							   range_table));
	if (list_length(tables) > 1)
		appendStringInfo(&text, " and %d more", list_length(tables) - 1);
	return text.data;
}
