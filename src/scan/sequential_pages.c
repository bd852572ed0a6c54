/*
 * sequential_pages.c
 *	  The pages of a sequential scan, serial or parallel.
 *
 * The server's heap scan is opened as usual, and so takes the predicate lock,
 * chooses where to start and decides what is visible.  But we choose how to get
 * each page: by a guess at its buffer, or else by reading.
 */
#include "postgres.h"

#include "access/syncscan.h"
#include "access/tableam.h"
#include "miscadmin.h"
#include "pgstat.h"

#include "compat.h"
#include "scan/buffers.h"
#include "scan/cold_stream.h"
#include "scan/heap_scan.h"
#include "scan/sequential_pages.h"

typedef struct SequentialPages
{
	PageSupplier base;
	Relation table;
	Snapshot snapshot;
	TableScanDesc scan; /* NULL until it is needed */
	TableScanDesc *published_scan;
	HeapExtent extent;
	PageSet *wanted;

	/*
	 * Blocks that claim_block() has got to.  A stream claims ahead of the
	 * scan.
	 */
	BlockNumber nclaimed;

	/* The current page.  InvalidBlockNumber at either end of the table. */
	BlockNumber block;
	BlockNumber next_block; /* the next that is wanted */
	Buffer next_guess;		/* at its buffer */
	BufferGuesser guesser;
	ColdStream cold;
} SequentialPages;

static void
start_from_first_block(SequentialPages *pages)
{
	Assert(pages->cold.stream == NULL);
	*pages->published_scan = pages->scan;
	pages->extent = bf_heap_extent(pages->scan);
	pages->nclaimed = 0;
	pages->block = InvalidBlockNumber;
}

/* The block that a serial scan comes to after so many others. */
static inline BlockNumber
block_at_position(const SequentialPages *pages, BlockNumber position)
{
	uint64 block = (uint64) pages->extent.first_block + position;

	return block >= pages->extent.nblocks ? block - pages->extent.nblocks
										  : block;
}

static BlockNumber
claim_parallel_block(SequentialPages *pages, ParallelBlockTableScanDesc shared)
{
	if (pages->nclaimed++ == 0)
		table_block_parallelscan_startblock_init(pages->table,
												 pages->extent.worker, shared);
	for (;; pages->wanted->nskipped++)
	{
		BlockNumber block = table_block_parallelscan_nextpage(
			pages->table, pages->extent.worker, shared);

		/* Every set has InvalidBlockNumber. */
		if (bf_has_page(pages->wanted, block))
			return block;
	}
}

/* Takes a serial scan to the next block that is wanted, or to its end. */
static void
pass_unwanted_blocks(SequentialPages *pages)
{
	BlockNumber nblocks = pages->extent.nblocks;
	BlockNumber npassed;

	/* It takes a second round if the scan wraps around. */
	do
	{
		BlockNumber block = block_at_position(pages, pages->nclaimed);

		npassed = Min(Min(bf_next_page(pages->wanted, block), nblocks) - block,
					  nblocks - pages->nclaimed);
		pages->nclaimed += npassed;
		pages->wanted->nskipped += npassed;
	} while (npassed > 0);
}

static BlockNumber
claim_block(void *supplier)
{
	SequentialPages *pages = supplier;
	BlockNumber block;

	if (pages->scan->rs_parallel != NULL)
		return claim_parallel_block(
			pages, (ParallelBlockTableScanDesc) pages->scan->rs_parallel);
	if (pages->wanted->bits != NULL)
		pass_unwanted_blocks(pages);

	/*
	 * At the end this reports the start, so the next scan has the same order.
	 */
	block = block_at_position(pages, pages->nclaimed);
	if (pages->scan->rs_flags & SO_ALLOW_SYNC)
		ss_report_location(pages->table, block);
	if (pages->nclaimed == pages->extent.nblocks)
		return InvalidBlockNumber;
	pages->nclaimed++;
	return block;
}

/*
 * Returns the next block, or InvalidBlockNumber.  Sets *buffer to its pinned
 * buffer, or to InvalidBuffer if it has yet to be read.
 */
static BlockNumber
step_forward(SequentialPages *pages, Buffer *buffer)
{
	BufferAccessStrategy strategy = pages->extent.strategy;
	BlockNumber block;
	Buffer guess;

	*buffer = pages->cold.stream != NULL ? bf_next_cold_page(&pages->cold)
										 : InvalidBuffer;
	if (!BufferIsInvalid(*buffer))
		return BufferGetBlockNumber(*buffer);

	/* The first page is simply read, since the query may want no other. */
	block = claim_block(pages);
	if (block == InvalidBlockNumber || pages->block == InvalidBlockNumber ||
		!bf_heap_takes_buffers())
		return block;

	guess = block == pages->next_block && !BufferIsInvalid(pages->next_guess)
				? pages->next_guess
				: bf_guess_buffer(&pages->guesser, pages->table, block,
								  InvalidBuffer);
	if (bf_pin_guessed_buffer(pages->table, block, guess, strategy))
		*buffer = guess;
	else if (BufferIsInvalid(guess) &&
			 bf_start_cold_stream(&pages->cold, pages->table, strategy, block,
								  claim_block, pages))
		*buffer = bf_next_cold_page(&pages->cold);
	return block;
}

/* Returns the block before the current one, or InvalidBlockNumber. */
static BlockNumber
step_backward(SequentialPages *pages)
{
	BlockNumber first = pages->extent.first_block;

	Assert(pages->scan->rs_parallel == NULL);
	bf_stop_cold_stream(&pages->cold);

	/* Give back the current block, and any that were claimed ahead of it. */
	if (pages->block != InvalidBlockNumber)
		pages->nclaimed = pages->block - first +
						  (pages->block < first ? pages->extent.nblocks : 0);
	return pages->nclaimed == 0 ? InvalidBlockNumber
								: block_at_position(pages, pages->nclaimed - 1);
}

static bool
sequential_turn(PageSupplier *supplier, ScanDirection direction, HeapPage *page)
{
	SequentialPages *pages = (SequentialPages *) supplier;
	bool is_forward = ScanDirectionIsForward(direction);
	Buffer buffer = InvalidBuffer;

	if (unlikely(pages->scan == NULL))
	{
		pages->scan = table_beginscan(pages->table, pages->snapshot, 0, NULL);
		start_from_first_block(pages);
	}
	bf_heap_leave_page(pages->scan);
	CHECK_FOR_INTERRUPTS();
	pages->block =
		is_forward ? step_forward(pages, &buffer) : step_backward(pages);
	if (pages->block == InvalidBlockNumber)
		return false;

	bf_heap_enter_page(pages->scan, pages->block, buffer);
	bf_heap_take_page(pages->scan, page);
	page->needs_recheck = false;

	pages->next_block = bf_next_page(pages->wanted, pages->block + 1);

	/* Unless a stream reads ahead, one page that was not cached means more. */
	pages->next_guess = BufferIsInvalid(buffer)
							? InvalidBuffer
							: bf_guess_buffer(&pages->guesser, pages->table,
											  pages->next_block, buffer);
	page->next_buffer = pages->next_guess;
	return true;
}

static void
sequential_count_rows(PageSupplier *supplier, int nrows)
{
	Relation table = ((SequentialPages *) supplier)->table;

	/* Beginning the scan has attached the statistics, if they are kept. */
	if (table->pgstat_info != NULL)
		bf_table_count(table, tuples_returned) += nrows;
}

static void
sequential_restart(PageSupplier *supplier)
{
	SequentialPages *pages = (SequentialPages *) supplier;

	if (pages->scan == NULL)
		return;
	bf_stop_cold_stream(&pages->cold);
	table_rescan(pages->scan, NULL);
	start_from_first_block(pages);
}

static void
sequential_end(PageSupplier *supplier)
{
	SequentialPages *pages = (SequentialPages *) supplier;

	bf_stop_cold_stream(&pages->cold);
	if (pages->scan != NULL)
		table_endscan(pages->scan);
	*pages->published_scan = pages->scan = NULL;
}

static Size
sequential_estimate_dsm(PageSupplier *supplier, ParallelContext *context)
{
	SequentialPages *pages = (SequentialPages *) supplier;

	return table_parallelscan_estimate(pages->table, pages->snapshot);
}

static void
sequential_attach_dsm(PageSupplier *supplier, shm_toc *toc, void *memory)
{
	SequentialPages *pages = (SequentialPages *) supplier;

	sequential_end(supplier);
	pages->scan = table_beginscan_parallel(pages->table, memory);
	start_from_first_block(pages);
}

static void
sequential_initialize_dsm(PageSupplier *supplier, ParallelContext *context,
						  void *memory)
{
	SequentialPages *pages = (SequentialPages *) supplier;

	table_parallelscan_initialize(pages->table, memory, pages->snapshot);
	sequential_attach_dsm(supplier, context->toc, memory);
}

static void
sequential_reinitialize_dsm(PageSupplier *supplier, ParallelContext *context,
							void *memory)
{
	table_parallelscan_reinitialize(((SequentialPages *) supplier)->table,
									memory);
}

static const PageSupplierOps sequential_ops = {
	.turn = sequential_turn,
	.count_rows = sequential_count_rows,
	.restart = sequential_restart,
	.end = sequential_end,
	.estimate_dsm = sequential_estimate_dsm,
	.initialize_dsm = sequential_initialize_dsm,
	.reinitialize_dsm = sequential_reinitialize_dsm,
	.attach_dsm = sequential_attach_dsm,
};

PageSupplier *
bf_sequential_pages(Relation table, Snapshot snapshot, TableScanDesc *scan,
					PageSet *wanted)
{
	SequentialPages *pages = palloc0(sizeof(SequentialPages));

	pages->base.ops = &sequential_ops;
	pages->table = table;
	pages->snapshot = snapshot;
	pages->published_scan = scan;
	pages->wanted = wanted;
	return &pages->base;
}
