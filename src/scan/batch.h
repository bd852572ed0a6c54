/*
 * batch.h
 *	  The rows that a scan hands to a filter.
 *
 * A batch is some of one heap page's visible rows, or else the one row in a
 * slot.  It travels with an array of the rows that are still in play, which
 * each filter shortens.  A row is named by its line pointer's number.
 */
#ifndef BF_BATCH_H
#define BF_BATCH_H

#include "access/htup_details.h"
#include "executor/tuptable.h"
#include "storage/bufmgr.h"

#include "filter/layer.h"

/* The length of an array that is indexed by row. */
#define BF_ROW_NUMBERS (MaxHeapTuplesPerPage + 1)

typedef struct Batch
{
	/* Pinned, which keeps the rows in place.  NULL if the slot has the row. */
	Page page;
	Buffer buffer;
	BlockNumber block;

	/* Changes with the page, so that what was noted of the last is dropped. */
	uint64 page_serial;

	TupleTableSlot *slot;
	HeapTupleData tuple; /* the slot points to this */

	/* A filter's report on its last test.  The caller zeroes it. */
	int64 read_cost; /* of reaching the furthest column */
	int64 test_cost; /* of everything else */
	bool has_doubt;	 /* some row was kept without being tested */
} Batch;

static inline void
bf_start_page(Batch *batch, Buffer buffer, BlockNumber block)
{
	batch->page = BufferGetPage(buffer);
	batch->buffer = buffer;
	batch->block = block;
	batch->page_serial++;
}

static inline HeapTupleHeader
bf_page_tuple(Page page, OffsetNumber row)
{
	return (HeapTupleHeader) PageGetItem(page, PageGetItemId(page, row));
}

/* Puts one of the page's rows in the batch's slot. */
static inline TupleTableSlot *
bf_store_row(Batch *batch, OffsetNumber row)
{
	batch->tuple.t_data = bf_page_tuple(batch->page, row);
	batch->tuple.t_len = ItemIdGetLength(PageGetItemId(batch->page, row));
	ItemPointerSet(&batch->tuple.t_self, batch->block, row);
	return ExecStoreBufferHeapTuple(&batch->tuple, batch->slot, batch->buffer);
}

#endif /* BF_BATCH_H */
