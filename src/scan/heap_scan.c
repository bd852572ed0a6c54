/*
 * heap_scan.c
 *	  The inside of a HeapScanDesc, which no other file looks into.
 */
#include "postgres.h"

#include "access/heapam.h"
#include "access/xact.h"
#include "storage/bufmgr.h"

#include "compat.h"
#include "scan/heap_scan.h"

HeapExtent
bf_heap_extent(TableScanDesc scan)
{
	HeapScanDesc heap = (HeapScanDesc) scan;

	Assert(scan->rs_rd->rd_tableam == GetHeapamTableAmRoutine());
	if (!(scan->rs_flags & SO_ALLOW_PAGEMODE))
		elog(ERROR, "BloomScan needs an MVCC snapshot");
	return (HeapExtent){heap->rs_nblocks,
						scan->rs_parallel == NULL ? heap->rs_startblock : 0,
						heap->rs_strategy, heap->rs_parallelworkerdata};
}

double
bf_heap_progress(TableScanDesc scan)
{
	HeapScanDesc heap = (HeapScanDesc) scan;
	ParallelBlockTableScanDesc shared =
		(ParallelBlockTableScanDesc) scan->rs_parallel;
	BlockNumber first;

	if (scan->rs_rd->rd_tableam != GetHeapamTableAmRoutine() ||
		BufferIsInvalid(heap->rs_cbuf))
		return 0;

	/* The first block was settled before any process was given a page. */
	first = shared != NULL ? shared->phs_startblock : heap->rs_startblock;
	return ((double) heap->rs_cblock - first + 1) / heap->rs_nblocks +
		   (heap->rs_cblock < first);
}

void
bf_heap_leave_page(TableScanDesc scan)
{
	HeapScanDesc heap = (HeapScanDesc) scan;

	if (BufferIsValid(heap->rs_cbuf))
		ReleaseBuffer(heap->rs_cbuf);
	heap->rs_cbuf = InvalidBuffer;
}

/*
 * A tuple that was never deleted, and whose insertion is known to have
 * committed, is visible exactly when the last such one of its transaction was.
 */
static inline bool
tuple_is_visible(HeapScanDesc heap, Page page, OffsetNumber offset,
				 TransactionId *visible_xmin)
{
	ItemId item = PageGetItemId(page, offset);
	HeapTupleHeader header = (HeapTupleHeader) PageGetItem(page, item);
	bool is_settled =
		(header->t_infomask & (HEAP_XMIN_FROZEN | HEAP_XMAX_INVALID)) ==
		(HEAP_XMIN_COMMITTED | HEAP_XMAX_INVALID);
	HeapTupleData tuple;

	if (is_settled && HeapTupleHeaderGetRawXmin(header) == *visible_xmin)
		return true;
	tuple.t_len = ItemIdGetLength(item);
	tuple.t_tableOid = RelationGetRelid(heap->rs_base.rs_rd);
	tuple.t_data = header;
	ItemPointerSet(&tuple.t_self, heap->rs_cblock, offset);
	if (!HeapTupleSatisfiesVisibility(&tuple, heap->rs_base.rs_snapshot,
									  heap->rs_cbuf))
		return false;
	if (is_settled)
		*visible_xmin = HeapTupleHeaderGetRawXmin(header);
	return true;
}

/*
 * What heap_prepare_pagescan() does, or the second half of heapgetpage() before
 * PostgreSQL 17, but for serializable transactions.  Compare them at each minor
 * release.  The copy earns its place twice: heapgetpage() cannot be given a
 * pinned buffer, and both check each tuple of a page that is not all-visible.
 */
static void
list_visible_tuples(HeapScanDesc heap)
{
	Snapshot snapshot = heap->rs_base.rs_snapshot;
	Page page = BufferGetPage(heap->rs_cbuf);
	OffsetNumber *visible = heap->rs_vistuples;
	TransactionId visible_xmin = InvalidTransactionId;
	size_t nitems;
	bool all_visible;

	heap_page_prune_opt(heap->rs_base.rs_rd, heap->rs_cbuf);
	LockBuffer(heap->rs_cbuf, BUFFER_LOCK_SHARE);
	bf_test_for_old_snapshot(snapshot, heap->rs_base.rs_rd, page);

	/* On a standby the flag may be ahead of our snapshot. */
	all_visible = PageIsAllVisible(page) && !snapshot->takenDuringRecovery;
	nitems = PageGetMaxOffsetNumber(page);
	for (size_t offset = FirstOffsetNumber; offset <= nitems; offset++)
	{
		if (likely(ItemIdIsNormal(PageGetItemId(page, offset))) &&
			(all_visible ||
			 tuple_is_visible(heap, page, offset, &visible_xmin)))
			*visible++ = offset;
	}
	LockBuffer(heap->rs_cbuf, BUFFER_LOCK_UNLOCK);
	heap->rs_ntuples = (int) (visible - heap->rs_vistuples);
}

/* Before 17, only heapgetpage() checks tuples for serializable conflicts. */
bool
bf_heap_takes_buffers(void)
{
	return BF_HEAP_PREPARES_PINNED_PAGES || !IsolationIsSerializable();
}

void
bf_heap_enter_page(TableScanDesc scan, BlockNumber block, Buffer buffer)
{
	HeapScanDesc heap = (HeapScanDesc) scan;

	Assert(BufferIsInvalid(heap->rs_cbuf));
	Assert(BufferIsInvalid(buffer) || bf_heap_takes_buffers());
	if (BufferIsInvalid(buffer) && bf_heap_takes_buffers())
		buffer = ReadBufferExtended(scan->rs_rd, MAIN_FORKNUM, block,
									RBM_NORMAL, heap->rs_strategy);
	heap->rs_cbuf = buffer;
	heap->rs_cblock = block;
	if (IsolationIsSerializable())
		bf_prepare_heap_page(scan, block);
	else
		list_visible_tuples(heap);
}

void
bf_heap_take_page(TableScanDesc scan, HeapPage *page)
{
	HeapScanDesc heap = (HeapScanDesc) scan;

	Assert(BufferGetBlockNumber(heap->rs_cbuf) == heap->rs_cblock);
	page->buffer = heap->rs_cbuf;
	page->block = heap->rs_cblock;
	page->rows = heap->rs_vistuples;
	page->nrows = (int) heap->rs_ntuples;
	heap->rs_cindex = heap->rs_ntuples;
}
