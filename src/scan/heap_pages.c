/*
 * heap_pages.c
 *	  Gets a heap scan to its next page with as little waiting as possible.
 *
 * Once rows are dropped in batches, a cached table's scan mostly waits for
 * memory: for the buffer mapping table, and then for the page.  But buffers are
 * handed out in order, so a table's next page is usually in one of the next few
 * buffers.  Looking there spares the first wait, and knowing the buffer one
 * page ahead overlaps the second.
 */
#include "postgres.h"

#include "access/syncscan.h"
#include "access/xact.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "storage/buf_internals.h"
#include "storage/bufmgr.h"

#include "compat.h"
#include "scan/heap_pages.h"

/* A page is read once, and should not push the hash tables out of the cache. */
#define NON_TEMPORAL 0

#define MEMORY_PAGE_SIZE 4096
#define BUFFERS_TO_SEARCH 8
#define CACHE_LINE_SIZE 64

static Buffer
look_up_buffer(Relation table, BlockNumber block)
{
	BufferTag tag;
	uint32 hash;
	Buffer buffer;

	bf_init_buffer_tag(&tag, table, block);
	hash = BufTableHashCode(&tag);
	LWLockAcquire(BufMappingPartitionLock(hash), LW_SHARED);
	buffer = BufTableLookup(&tag, hash) + 1;
	LWLockRelease(BufMappingPartitionLock(hash));
	return buffer;
}

Buffer
bf_guess_next_buffer(HeapScanDesc heap)
{
	Buffer last = Min(heap->rs_cbuf + BUFFERS_TO_SEARCH, NBuffers);

	if (BufferIsLocal(heap->rs_cbuf))
		return InvalidBuffer;

	/* No lock is needed, since a wrong guess only wastes time. */
	for (Buffer buffer = heap->rs_cbuf + 1; buffer <= last; buffer++)
	{
		if (GetBufferDescriptor(buffer - 1)->tag.blockNum ==
			heap->rs_cblock + 1)
			return buffer;
	}
	return look_up_buffer(heap->rs_base.rs_rd, heap->rs_cblock + 1);
}

void
bf_prefetch_page(HeapScanDesc heap, Buffer hint)
{
	Buffer after = hint + (hint - heap->rs_cbuf);
	const char *page;

	if (BufferIsInvalid(hint))
		return;

	/* Touching the likely page after that gets its addresses translated. */
	for (int at = 0; after > 0 && after <= NBuffers && at < BLCKSZ;
		 at += MEMORY_PAGE_SIZE)
		__builtin_prefetch((const char *) BufferGetBlock(after) + at);

	page = BufferGetBlock(hint);
	/* Unrolled, this comes so fast that the CPU drops most of it. */
#pragma GCC unroll 1
	for (int at = 0; at < BLCKSZ; at += CACHE_LINE_SIZE)
		__builtin_prefetch(page + at, 0, NON_TEMPORAL);
}

#ifdef BF_HEAP_SCAN_STREAMS

/* The scan's read stream has pinned the next pages already. */
bool
bf_step_to_next_page(HeapScanDesc heap, Buffer hint)
{
	return false;
}

#else

static BlockNumber
next_block(HeapScanDesc heap)
{
	Relation table = heap->rs_base.rs_rd;
	BlockNumber block = (heap->rs_cblock + 1) % heap->rs_nblocks;

	if (heap->rs_base.rs_parallel != NULL)
		return table_block_parallelscan_nextpage(
			table, heap->rs_parallelworkerdata,
			(ParallelBlockTableScanDesc) heap->rs_base.rs_parallel);
	if (block == heap->rs_startblock)
		return InvalidBlockNumber;
	if (heap->rs_base.rs_flags & SO_ALLOW_SYNC)
		ss_report_location(table, block);
	return block;
}

/* A pin by hint does not count as a use, so it is for well-used buffers. */
static bool
pin_by_hint(HeapScanDesc heap, BlockNumber block, Buffer hint)
{
	Relation table = heap->rs_base.rs_rd;
	uint32 enough_uses = heap->rs_strategy != NULL ? 1 : 2;

	if (BufferIsInvalid(hint) ||
		BUF_STATE_GET_USAGECOUNT(pg_atomic_read_u32(
			&GetBufferDescriptor(hint - 1)->state)) < enough_uses ||
		!ReadRecentBuffer(bf_relation_locator(table), MAIN_FORKNUM, block,
						  hint))
		return false;
	pgstat_count_buffer_read(table);
	pgstat_count_buffer_hit(table);
	return true;
}

/*
 * A tuple that was never deleted, and whose insertion is known to have
 * committed, is visible exactly when the last such one of its transaction was.
 */
static inline bool
is_visible(HeapScanDesc heap, Page page, OffsetNumber offset,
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
	TestForOldSnapshot(snapshot, heap->rs_base.rs_rd, page);

	/* On a standby the flag may be ahead of our snapshot. */
	all_visible = PageIsAllVisible(page) && !snapshot->takenDuringRecovery;
	nitems = PageGetMaxOffsetNumber(page);
	for (size_t offset = FirstOffsetNumber; offset <= nitems; offset++)
	{
		if (likely(ItemIdIsNormal(PageGetItemId(page, offset))) &&
			(all_visible || is_visible(heap, page, offset, &visible_xmin)))
			*visible++ = offset;
	}
	LockBuffer(heap->rs_cbuf, BUFFER_LOCK_UNLOCK);
	heap->rs_ntuples = (int) (visible - heap->rs_vistuples);
}

bool
bf_step_to_next_page(HeapScanDesc heap, Buffer hint)
{
	BlockNumber block;

	/* Serializable transactions check every tuple for conflicts. */
	if (IsolationIsSerializable())
		return false;
	block = next_block(heap);
	if (block == InvalidBlockNumber)
		return false;

	ReleaseBuffer(heap->rs_cbuf);
	heap->rs_cbuf = InvalidBuffer;
	CHECK_FOR_INTERRUPTS();
	heap->rs_cbuf =
		pin_by_hint(heap, block, hint)
			? hint
			: ReadBufferExtended(heap->rs_base.rs_rd, MAIN_FORKNUM, block,
								 RBM_NORMAL, heap->rs_strategy);
	heap->rs_cblock = block;
	heap->rs_cindex = -1;
	list_visible_tuples(heap);
	return true;
}

#endif
