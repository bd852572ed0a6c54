/*
 * page_scan.c
 *	  BloomScan's page path: in place of a sequential or bitmap scan of a heap.
 *
 * A supplier lists a page's visible rows, the filters shorten that list a batch
 * at a time, and only the survivors are put in a slot.  The server's own quals
 * then run on those, unless the filters have settled them all.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "miscadmin.h"

#include "compat.h"
#include "scan/bitmap_pages.h"
#include "scan/bloom_scan.h"
#include "scan/buffers.h"
#include "scan/explain.h"
#include "scan/page_scan.h"
#include "scan/qual_filters.h"
#include "scan/sequential_pages.h"
#include "scan/wrapper.h"
#include "settings.h"

/*
 * A scan's first batch is of one row, and each is so many times longer than the
 * last.  So a query that wants few rows tests few, and a hash join that fetches
 * a row before it builds gets few unfiltered ones.
 */
#define BATCH_GROWTH 4

/*
 * A scan that was restarted within so many rows, as under EXISTS, probably will
 * be again.  Its next run leaves that many rows to the server's quals.
 */
#define SHORT_RUN_ROWS 64

typedef struct PageScanState
{
	BloomScanState scan;
	PageSupplier *supplier;
	ExprState *recheck;
	bool is_filtering; /* a cached plan outlives a change of the setting */

	/*
	 * The current page, which has no rows at either end of the table.  The
	 * position is the index in page.rows[] of the last row that was passed.
	 */
	HeapPage page;
	int position;
	ScanDirection direction;
	int nuncounted; /* rows passed, and not yet in the table's statistics */
	int64 ncounted; /* the others, since the last restart */

	/* The current batch: the rows after the position, up to batch_end. */
	Batch batch;
	int batch_end;
	int batch_length;		/* of the next one, at most */
	int open_roles;			/* as in FilterChain */
	bool expects_short_run; /* the next batch is to go unfiltered */
	int nsurvivors;
	int nreturned;
	OffsetNumber survivors[BF_BATCH];
} PageScanState;

static inline void
count_passed_rows(PageScanState *state)
{
	if (state->nuncounted > 0)
		state->supplier->ops->count_rows(state->supplier, state->nuncounted);
	state->ncounted += state->nuncounted;
	state->nuncounted = 0;
}

/* Drops what is left of the batch, so that the next starts at the position. */
static inline void
forget_batch(PageScanState *state)
{
	state->batch_end = state->position;
	state->nsurvivors = 0;
	state->nreturned = 0;
}

/* Moves to just before the first row of the next page.  False at the end. */
static bool
turn_page(PageScanState *state)
{
	HeapPage *page = &state->page;
	Batch *batch = &state->batch;
	bool has_page;

	count_passed_rows(state);
	has_page =
		!bf_skips_rest(&state->scan.skipping) &&
		state->supplier->ops->turn(state->supplier, state->direction, page);
	if (has_page)
	{
		bf_start_page(batch, page->buffer, page->block);
		if (!bf_uses(MECHANISM_PREFETCHING))
			page->next_buffer = InvalidBuffer;
		if (page->nrows < BF_MIN_ROWS_TO_PREFETCH &&
			!BufferIsInvalid(page->next_buffer))
			bf_prefetch_like_page(page->next_buffer, batch->page, page->rows,
								  page->nrows);
	}
	else
		page->nrows = 0;
	state->position =
		ScanDirectionIsForward(state->direction) ? -1 : page->nrows;
	forget_batch(state);
	return has_page;
}

static inline int
rows_left_on_page(const PageScanState *state)
{
	return ScanDirectionIsForward(state->direction)
			   ? state->page.nrows - 1 - state->position
			   : state->position;
}

/* Runs the filters over the next so many rows of the page. */
static void
filter_batch(PageScanState *state, int nrows)
{
	HeapPage *page = &state->page;
	int roles =
		ROLE_QUAL | ROLE_HINT | (page->needs_recheck ? ROLE_RECHECK : 0);
	bool prefetches = !state->expects_short_run &&
					  nrows >= BF_MIN_ROWS_TO_PREFETCH &&
					  !BufferIsInvalid(page->next_buffer);

	Assert(nrows > 0 && nrows <= BF_BATCH);
	if (ScanDirectionIsForward(state->direction))
		memcpy(state->survivors, page->rows + state->position + 1,
			   nrows * sizeof(OffsetNumber));
	else
	{
		for (int i = 0; i < nrows; i++)
			state->survivors[i] = page->rows[state->position - 1 - i];
	}
	state->batch_end = state->position + state->direction * nrows;
	state->nreturned = 0;
	state->nsurvivors = nrows;
	state->open_roles = roles & ~ROLE_HINT;

	if (prefetches)
		bf_prefetch_buffer(page->next_buffer, page->buffer);
	if (state->is_filtering && !state->expects_short_run)
	{
		state->nsurvivors = bf_chain_test_batch(
			&state->scan.chain, roles, &state->batch, state->survivors, nrows);
		state->open_roles = state->scan.chain.open_roles;
	}
	if (prefetches)
		bf_prefetch_buffer(page->next_buffer, page->buffer);
	state->expects_short_run = false;
	bf_count_for_jit(&state->scan.jit, nrows, state->nsurvivors);
}

/* Goes on to the next batch that has a survivor.  False at the end. */
static pg_noinline bool
find_survivors(PageScanState *state)
{
	do
	{
		state->nuncounted += abs(state->batch_end - state->position);
		state->position = state->batch_end;
		while (rows_left_on_page(state) <= 0)
		{
			if (!turn_page(state))
				return false;
		}
		ResetExprContext(state->scan.node.ss.ps.ps_ExprContext);
		filter_batch(state, Min(rows_left_on_page(state), state->batch_length));
		state->batch_length = Min(state->batch_length * BATCH_GROWTH, BF_BATCH);
	} while (state->nsurvivors == 0);
	return true;
}

/*
 * Puts the next row that the filters keep in the scan's slot, or
 * returns NULL.
 */
static inline TupleTableSlot *
next_survivor(PageScanState *state)
{
	ScanDirection direction = state->scan.node.ss.ps.state->es_direction;
	int position;
	OffsetNumber row;

	Assert(!ScanDirectionIsNoMovement(direction));
	if (unlikely(direction != state->direction))
	{
		state->direction = direction;
		forget_batch(state);
	}
	if (state->nreturned == state->nsurvivors && !find_survivors(state))
	{
		ExecClearTuple(state->batch.slot);
		bf_chain_finish(&state->scan.chain);
		return NULL;
	}

	row = state->survivors[state->nreturned++];
	position = state->position + direction;
	while (state->page.rows[position] != row)
		position += direction;
	Assert(position >= 0 && position < state->page.nrows);
	state->nuncounted += abs(position - state->position);
	state->position = position;
	return bf_store_row(&state->batch, row);
}

/* Checks whatever the filters left open, on the row in the scan's slot. */
static inline bool
passes_open_checks(PageScanState *state, ExprContext *context)
{
	FilterChain *chain = &state->scan.chain;

	if ((state->open_roles & ROLE_RECHECK) &&
		!ExecQual(state->recheck, context))
	{
		state->scan.bitmap_counts.nrecheck_removed++;
		return false;
	}
	if ((state->open_roles & ROLE_QUAL) &&
		!ExecQual(state->scan.node.ss.ps.qual, context))
	{
		InstrCountFiltered1(state, 1);
		return false;
	}
	chain->npassed++;
	chain->npassed_in_all++;
	return !(state->open_roles & ROLE_HINT) ||
		   bf_chain_test_row(chain, context->ecxt_scantuple);
}

static bool
epq_recheck_row(ScanState *node, TupleTableSlot *slot)
{
	node->ps.ps_ExprContext->ecxt_scantuple = slot;
	return ExecQualAndReset(((PageScanState *) node)->recheck,
							node->ps.ps_ExprContext);
}

static TupleTableSlot *
epq_next_row(ScanState *node)
{
	PageScanState *state = (PageScanState *) node;
	TupleTableSlot *slot = next_survivor(state);

	while (slot != NULL && state->page.needs_recheck &&
		   !epq_recheck_row(node, slot))
		slot = next_survivor(state);
	return slot;
}

static TupleTableSlot *
page_scan_next(CustomScanState *node)
{
	PageScanState *state = (PageScanState *) node;
	ExprContext *context = node->ss.ps.ps_ExprContext;
	ProjectionInfo *projection = node->ss.ps.ps_ProjInfo;

	/* Under EvalPlanQual, the server may have a row to stand for the table. */
	if (unlikely(node->ss.ps.state->es_epq_active != NULL))
		return ExecScan(&node->ss, epq_next_row, epq_recheck_row);

	for (;;)
	{
		TupleTableSlot *slot = next_survivor(state);

		if (slot == NULL)
			return NULL;
		ResetExprContext(context);
		context->ecxt_scantuple = slot;
		state->scan.chain.nkept++;
		if (passes_open_checks(state, context))
			return projection != NULL ? ExecProject(projection) : slot;
		CHECK_FOR_INTERRUPTS();
	}
}

static void
start_from_first_page(PageScanState *state)
{
	state->page.nrows = 0;
	state->position = -1;
	state->direction = ForwardScanDirection;
	state->expects_short_run =
		state->ncounted > 0 && state->ncounted <= SHORT_RUN_ROWS;
	state->batch_length = state->expects_short_run ? SHORT_RUN_ROWS : 1;
	state->ncounted = 0;
	forget_batch(state);
}

/* Before 16 the slot was made virtual, and everything compiled for that. */
static void
ensure_heap_slot(ScanState *node)
{
	if (TTS_IS_BUFFERTUPLE(node->ss_ScanTupleSlot))
		return;
	ExecInitScanTupleSlot(node->ps.state, node,
						  RelationGetDescr(node->ss_currentRelation),
						  &TTSOpsBufferHeapTuple);
	node->ps.subPlan = NIL;
	ExecAssignScanProjectionInfo(node);
	node->ps.qual = ExecInitQual(node->ps.plan->qual, &node->ps);
}

static void
page_scan_begin(CustomScanState *node, EState *estate, int eflags)
{
	PageScanState *state = (PageScanState *) node;
	Relation table = node->ss.ss_currentRelation;
	List *recheck_quals = ((CustomScan *) node->ss.ps.plan)->custom_exprs;
	int bitmap_id = bf_scan_option(&state->scan, SCAN_BITMAP_ID);

	ensure_heap_slot(&node->ss);
	state->recheck = ExecInitQual(recheck_quals, &node->ss.ps);
	state->supplier = bitmap_id < 0
						  ? bf_sequential_pages(table, estate->es_snapshot,
												&node->ss.ss_currentScanDesc,
												&state->scan.skipping.pages)
						  : bf_bitmap_pages(&node->ss, bitmap_id, eflags,
											&state->scan.bitmap_counts);
	state->batch.slot = node->ss.ss_ScanTupleSlot;
	state->batch.tuple.t_tableOid = RelationGetRelid(table);
	start_from_first_page(state);

	bf_scan_begin(&state->scan, RelationGetDescr(table));
	if (estate->es_epq_active != NULL)
		return;
	bf_add_qual_filters(&state->scan, recheck_quals);
	state->is_filtering = bf_enable_batch_scan;
}

static void
page_scan_rescan(CustomScanState *node)
{
	PageScanState *state = (PageScanState *) node;

	count_passed_rows(state);
	start_from_first_page(state);
	state->supplier->ops->restart(state->supplier);
	bf_chain_restart(&state->scan.chain, node->ss.ps.chgParam);
	bf_skipping_restart(&state->scan.skipping);
	ExecScanReScan(&node->ss);
}

/* This comes after each FETCH too, so the scan must be able to go on. */
static void
page_scan_shutdown(CustomScanState *node)
{
	count_passed_rows((PageScanState *) node);
	bf_scan_shutdown(node);
}

static void
page_scan_end(CustomScanState *node)
{
	PageScanState *state = (PageScanState *) node;

	count_passed_rows(state);
	state->supplier->ops->end(state->supplier);
}

/* The node's shared memory holds the counts, and then the supplier's part. */
static void *
supplier_memory(CustomScanState *node, void *memory)
{
	return (char *) memory + bf_scan_estimate_dsm(node, NULL);
}

static Size
page_scan_estimate_dsm(CustomScanState *node, ParallelContext *context)
{
	PageSupplier *supplier = ((PageScanState *) node)->supplier;

	return add_size(bf_scan_estimate_dsm(node, context),
					supplier->ops->estimate_dsm(supplier, context));
}

static void
page_scan_initialize_dsm(CustomScanState *node, ParallelContext *context,
						 void *memory)
{
	PageSupplier *supplier = ((PageScanState *) node)->supplier;

	bf_scan_initialize_dsm(node, context, memory);
	supplier->ops->initialize_dsm(supplier, context,
								  supplier_memory(node, memory));
}

static void
page_scan_reinitialize_dsm(CustomScanState *node, ParallelContext *context,
						   void *memory)
{
	PageSupplier *supplier = ((PageScanState *) node)->supplier;

	bf_scan_reinitialize_dsm(node, context, memory);
	supplier->ops->reinitialize_dsm(supplier, context,
									supplier_memory(node, memory));
}

static void
page_scan_attach_dsm(CustomScanState *node, shm_toc *toc, void *memory)
{
	PageSupplier *supplier = ((PageScanState *) node)->supplier;

	bf_scan_attach_dsm(node, toc, memory);
	supplier->ops->attach_dsm(supplier, toc, supplier_memory(node, memory));
}

static const CustomExecMethods page_scan_methods = {
	.CustomName = "BloomScan",
	.BeginCustomScan = page_scan_begin,
	.ExecCustomScan = page_scan_next,
	.EndCustomScan = page_scan_end,
	.ReScanCustomScan = page_scan_rescan,
	.EstimateDSMCustomScan = page_scan_estimate_dsm,
	.InitializeDSMCustomScan = page_scan_initialize_dsm,
	.ReInitializeDSMCustomScan = page_scan_reinitialize_dsm,
	.InitializeWorkerCustomScan = page_scan_attach_dsm,
	.ShutdownCustomScan = page_scan_shutdown,
	.ExplainCustomScan = bf_explain_scan,
};

Node *
bf_create_page_scan(void)
{
	Node *state = bf_make_state(sizeof(PageScanState), &page_scan_methods);

	bf_ask_for_slot((CustomScanState *) state, &TTSOpsBufferHeapTuple);
	return state;
}
