/*
 * bloom_scan.c
 *	  What the two paths of BloomScan share: its filters, and their counts.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "storage/spin.h"

#include "scan/bloom_scan.h"

typedef struct SharedCounts
{
	slock_t mutex;
	int nfilters;
	pg_atomic_flag has_skipped; /* as in Skipping */
	uint64 nskipped_pages;
	BitmapCounts bitmap;
	FilterCounts filters[FLEXIBLE_ARRAY_MEMBER];
} SharedCounts;

void
bf_scan_begin(BloomScanState *scan, TupleDesc descriptor)
{
	scan->layout = bf_row_layout(descriptor);
	bf_chain_init(&scan->chain, &scan->node.ss.ps);
	bf_skipping_init(&scan->skipping, &scan->chain);
	scan->jit.flags = bf_scan_option(scan, SCAN_JIT_FLAGS);
	scan->jit.break_even = bf_scan_option(scan, SCAN_JIT_BREAK_EVEN);
}

void
bf_scan_add_filter(BloomScanState *scan, ScanFilter *filter)
{
	Assert(scan->shared == NULL);
	Assert(filter->role == ROLE_HINT || bf_scan_reads_pages(scan));
	scan->filters = lappend(scan->filters, filter);
	bf_chain_add(&scan->chain, filter);
	bf_skipping_add(&scan->skipping, filter);
}

void
bf_add_filter_counts(FilterCounts *to, const FilterCounts *from)
{
	to->nchecked += from->nchecked;
	to->nremoved += from->nremoved;
	to->npauses += from->npauses;
	to->max_size = Max(to->max_size, from->max_size);
	to->form = Max(to->form, from->form);
}

static void
add_bitmap_counts(BitmapCounts *to, const BitmapCounts *from)
{
	to->nexact_pages += from->nexact_pages;
	to->nlossy_pages += from->nlossy_pages;
	to->nrecheck_removed += from->nrecheck_removed;
}

/* A worker's run ends in exactly one shutdown. */
void
bf_scan_shutdown(CustomScanState *node)
{
	BloomScanState *scan = (BloomScanState *) node;
	SharedCounts *shared = scan->shared;
	ListCell *cell;

	scan->skipping.has_skipped = NULL;
	if (shared == NULL || scan->segment != NULL)
		return;
	SpinLockAcquire(&shared->mutex);
	shared->nskipped_pages += scan->skipping.pages.nskipped;
	add_bitmap_counts(&shared->bitmap, &scan->bitmap_counts);
	foreach(cell, scan->filters)
		bf_add_filter_counts(&shared->filters[foreach_current_index(cell)],
							 &((ScanFilter *) lfirst(cell))->counts);
	SpinLockRelease(&shared->mutex);
	scan->shared = NULL;
}

/*
 * The leader's own shutdown is too early for this: under a LIMIT the workers
 * are still running then.  By the time that it detaches, they have all ended.
 */
static void
collect_worker_counts(dsm_segment *segment, Datum argument)
{
	BloomScanState *scan = (BloomScanState *) DatumGetPointer(argument);
	ListCell *cell;

	scan->skipping.pages.nskipped += scan->shared->nskipped_pages;
	add_bitmap_counts(&scan->bitmap_counts, &scan->shared->bitmap);
	foreach(cell, scan->filters)
		bf_add_filter_counts(
			&((ScanFilter *) lfirst(cell))->counts,
			&scan->shared->filters[foreach_current_index(cell)]);
	scan->shared = NULL;
	scan->segment = NULL;
}

/* After an error, the scan's memory might go before the segment does. */
static void
forget_segment(void *argument)
{
	BloomScanState *scan = argument;

	if (scan->segment != NULL)
		cancel_on_dsm_detach(scan->segment, collect_worker_counts,
							 PointerGetDatum(scan));
}

Size
bf_scan_estimate_dsm(CustomScanState *node, ParallelContext *context)
{
	return MAXALIGN(offsetof(SharedCounts, filters) +
					list_length(((BloomScanState *) node)->filters) *
						sizeof(FilterCounts));
}

void
bf_scan_reinitialize_dsm(CustomScanState *node, ParallelContext *context,
						 void *memory)
{
	Skipping *skipping = &((BloomScanState *) node)->skipping;

	skipping->has_skipped = &((SharedCounts *) memory)->has_skipped;
	pg_atomic_init_flag(skipping->has_skipped);
}

void
bf_scan_initialize_dsm(CustomScanState *node, ParallelContext *context,
					   void *memory)
{
	BloomScanState *scan = (BloomScanState *) node;

	memset(memory, 0, bf_scan_estimate_dsm(node, context));
	SpinLockInit(&((SharedCounts *) memory)->mutex);
	((SharedCounts *) memory)->nfilters = list_length(scan->filters);
	bf_scan_reinitialize_dsm(node, context, memory);

	/* Without a segment there are no workers. */
	if (node->ss.ps.instrument == NULL || context->seg == NULL)
		return;
	Assert(scan->segment == NULL);
	scan->shared = memory;
	scan->segment = context->seg;
	on_dsm_detach(scan->segment, collect_worker_counts, PointerGetDatum(scan));
	if (scan->segment_guard.func == NULL)
	{
		scan->segment_guard = (MemoryContextCallback){forget_segment, scan};
		MemoryContextRegisterResetCallback(node->ss.ps.state->es_query_cxt,
										   &scan->segment_guard);
	}
}

void
bf_scan_attach_dsm(CustomScanState *node, shm_toc *toc, void *memory)
{
	BloomScanState *scan = (BloomScanState *) node;

	/* The layout of the shared memory depends on their number. */
	if (((SharedCounts *) memory)->nfilters != list_length(scan->filters))
		elog(ERROR,
			 "BloomScan has other filters in a worker than in the leader");
	scan->shared = memory;
	scan->skipping.has_skipped = &scan->shared->has_skipped;
}
