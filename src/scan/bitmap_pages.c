/*
 * bitmap_pages.c
 *	  The pages of a bitmap heap scan, exact or lossy, serial or parallel.
 *
 * We run a Bitmap Heap Scan of the server's own that has no conditions and is
 * not part of the plan.  It builds and shares the bitmap, prefetches and
 * follows update chains.  When it returns a page's first row, we take the whole
 * page.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "executor/nodeBitmapHeapscan.h"
#include "nodes/makefuncs.h"
#include "pgstat.h"

#include "compat.h"
#include "scan/bitmap_pages.h"
#include "scan/buffers.h"
#include "scan/heap_scan.h"

typedef struct BitmapPages
{
	PageSupplier base;
	BitmapHeapScanState *scan;
	BitmapCounts *counts;
	BlockNumber last_block;
	BufferGuesser guesser;
} BitmapPages;

static void
bitmap_count_rows(PageSupplier *supplier, int nrows)
{
	Relation table = ((BitmapPages *) supplier)->scan->ss.ss_currentRelation;

	if (table->pgstat_info != NULL)
		bf_table_count(table, tuples_fetched) += nrows;
}

static bool
bitmap_turn(PageSupplier *supplier, ScanDirection direction, HeapPage *page)
{
	BitmapPages *pages = (BitmapPages *) supplier;
	BitmapHeapScanState *scan = pages->scan;
	TupleTableSlot *first_row = scan->ss.ps.ExecProcNode(&scan->ss.ps);

	Assert(ScanDirectionIsForward(direction));
	pages->counts->nexact_pages += bf_bitmap_count(scan, exact_pages);
	pages->counts->nlossy_pages += bf_bitmap_count(scan, lossy_pages);
	bf_bitmap_count(scan, exact_pages) = 0;
	bf_bitmap_count(scan, lossy_pages) = 0;
	if (TupIsNull(first_row))
		return false;

	/* The server has counted that row, but the query has yet to reach it. */
	bitmap_count_rows(supplier, -1);
	bf_heap_take_page(scan->ss.ss_currentScanDesc, page);
	page->needs_recheck = bf_bitmap_needs_recheck(scan);

	/* Within a run of blocks, as BRIN gives, the next is easy to foresee. */
	page->next_buffer =
		page->block == pages->last_block + 1 &&
				page->nrows >= BF_MIN_ROWS_TO_PREFETCH
			? bf_guess_buffer(&pages->guesser, scan->ss.ss_currentRelation,
							  page->block + 1, page->buffer)
			: InvalidBuffer;
	pages->last_block = page->block;
	return true;
}

static void
bitmap_restart(PageSupplier *supplier)
{
	ExecReScanBitmapHeapScan(((BitmapPages *) supplier)->scan);
}

static void
bitmap_end(PageSupplier *supplier)
{
	ExecEndBitmapHeapScan(((BitmapPages *) supplier)->scan);
}

/* The server's scan makes room for itself, under its own plan_node_id. */
static Size
bitmap_estimate_dsm(PageSupplier *supplier, ParallelContext *context)
{
	ExecBitmapHeapEstimate(((BitmapPages *) supplier)->scan, context);
	return 0;
}

static void
bitmap_initialize_dsm(PageSupplier *supplier, ParallelContext *context,
					  void *memory)
{
	ExecBitmapHeapInitializeDSM(((BitmapPages *) supplier)->scan, context);
}

static void
bitmap_reinitialize_dsm(PageSupplier *supplier, ParallelContext *context,
						void *memory)
{
	ExecBitmapHeapReInitializeDSM(((BitmapPages *) supplier)->scan, context);
}

static void
bitmap_attach_dsm(PageSupplier *supplier, shm_toc *toc, void *memory)
{
	ParallelWorkerContext context = {.toc = toc};

	ExecBitmapHeapInitializeWorker(((BitmapPages *) supplier)->scan, &context);
}

static const PageSupplierOps bitmap_ops = {
	.turn = bitmap_turn,
	.count_rows = bitmap_count_rows,
	.restart = bitmap_restart,
	.end = bitmap_end,
	.estimate_dsm = bitmap_estimate_dsm,
	.initialize_dsm = bitmap_initialize_dsm,
	.reinitialize_dsm = bitmap_reinitialize_dsm,
	.attach_dsm = bitmap_attach_dsm,
};

PageSupplier *
bf_bitmap_pages(ScanState *node, int spare_id, int eflags, BitmapCounts *counts)
{
	BitmapPages *pages = palloc0(sizeof(BitmapPages));
	BitmapHeapScan *plan = makeNode(BitmapHeapScan);

	plan->scan.scanrelid = ((Scan *) node->ps.plan)->scanrelid;
	plan->scan.plan.plan_node_id = spare_id;
	plan->scan.plan.parallel_aware = node->ps.plan->parallel_aware;
	outerPlan(plan) = outerPlan(node->ps.plan);

	/* With no output at all, some releases would not even read the pages. */
	plan->scan.plan.targetlist = list_make1(makeTargetEntry(
		(Expr *) makeNullConst(BOOLOID, -1, InvalidOid), 1, NULL, false));

	pages->base.ops = &bitmap_ops;
	pages->scan = ExecInitBitmapHeapScan(plan, node->ps.state, eflags);
	pages->counts = counts;

	/* We want neither that output, nor a second slot to pin each page. */
	pages->scan->ss.ps.ps_ProjInfo = NULL;
	pages->scan->ss.ss_ScanTupleSlot = node->ss_ScanTupleSlot;

	/* EXPLAIN, rescans and parallel set-up reach the index scans through us. */
	outerPlanState(node) = outerPlanState(pages->scan);
	return &pages->base;
}
