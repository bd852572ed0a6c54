/*
 * page_scan.c
 *	  BloomScan in place of a heap's sequential scan, a page at a time.
 *
 * An ordinary heap scan runs underneath.  On each page we strike the rows that
 * cannot match from its list of visible tuples, and it then returns only the
 * others.  Its pin keeps the tuples in place; no lock is held.
 */
#include "postgres.h"

#include "access/heapam.h"
#include "executor/executor.h"
#include "pgstat.h"
#include "storage/bufmgr.h"

#include "scan/explain.h"
#include "scan/heap_pages.h"
#include "scan/plan_nodes.h"
#include "scan/bloom_scan.h"
#include "scan/page_scan.h"
#include "scan/user_filter.h"

typedef struct PageScanState
{
	BloomScanState scan;
	bool is_enabled;	/* a cached plan outlives a change of the setting */
	BlockNumber block;	/* that has been filtered */
	Buffer next_buffer; /* a hint */

	/*
	 * A join may fetch one row before it builds.  So on the first page, probes
	 * that were waiting get another chance at each row.
	 */
	bool is_first_page;
	bool has_waiting;
	bool *is_waiting; /* by position */
} PageScanState;

static bool
read_tuples(const ProbePart *part, const void *tuples, int nrows, Datum *values,
			bool *isnull)
{
	return bf_read_column(part->heap_column, tuples, nrows, values, isnull);
}

/* Compacts both arrays to the rows that pass, and returns their number. */
static int
apply_probe(ScanFilter *probe, HeapTupleHeader *tuples, OffsetNumber *offsets,
			int nrows)
{
	int nkept = 0;

	for (int done = 0; done < nrows; done += BF_BATCH)
	{
		uint16 hits[BF_BATCH];
		int nhits = bf_probe_test(probe, read_tuples, tuples + done,
								  bf_batch_length(nrows - done), hits);

		for (int i = 0; i < nhits; i++, nkept++)
		{
			tuples[nkept] = tuples[done + hits[i]];
			offsets[nkept] = offsets[done + hits[i]];
		}
	}
	return nkept;
}

/* Filters the visible tuples from "first" on, and returns how many went. */
static int
filter_tuples(PageScanState *state, HeapScanDesc heap, int first, bool is_retry)
{
	BloomScanState *scan = &state->scan;
	Page page = BufferGetPage(heap->rs_cbuf);
	HeapTupleHeader tuples[MaxHeapTuplesPerPage];
	OffsetNumber *offsets = heap->rs_vistuples + first;
	int nvisible = (int) heap->rs_ntuples - first;
	int nrows = nvisible;
	bool has_tuples = false;

	state->has_waiting = false;
	for (int i = 0; i < scan->nprobes && nrows > 0; i++)
	{
		ScanFilter *probe = scan->probes[i];
		ProbeReadiness readiness;
		int nkept;

		if (is_retry && !state->is_waiting[probe->position])
			continue;
		readiness = bf_probe_prepare(probe, nrows);
		state->is_waiting[probe->position] = readiness == PROBE_WAITING;
		state->has_waiting |=
			readiness == PROBE_WAITING && state->is_first_page;
		if (readiness != PROBE_READY)
			continue;
		for (int row = 0; !has_tuples && row < nrows; row++)
			tuples[row] = (HeapTupleHeader) PageGetItem(
				page, PageGetItemId(page, offsets[row]));
		has_tuples = true;
		nkept = apply_probe(probe, tuples, offsets, nrows);
		if (probe->ops->is_qual)
			InstrCountFiltered1(state, nrows - nkept);
		else
			InstrCountFiltered2(state, nrows - nkept);
		nrows = nkept;
	}
	bf_sort_probes(scan->probes, scan->nprobes);

	heap->rs_ntuples = first + nrows;
	return nvisible - nrows;
}

/* Keeps pg_stat_all_tables.seq_tup_read what a sequential scan would make it.
 */
static void
count_as_read(Relation table, int nrows)
{
	if (table->pgstat_info != NULL)
		bf_tuples_returned(table->pgstat_info) += nrows;
}

/* Filters the page that the heap has come to, and returns how many rows went.
 */
static int
enter_page(PageScanState *state, HeapScanDesc heap)
{
	int nremoved;

	state->is_first_page = state->block == InvalidBlockNumber;
	state->block = heap->rs_cblock;
	state->next_buffer = bf_guess_next_buffer(heap);
	bf_prefetch_page(heap, state->next_buffer);
	nremoved = filter_tuples(state, heap, 0, false);
	bf_prefetch_page(heap, state->next_buffer);
	return nremoved;
}

static bool
is_at_end_of_page(const PageScanState *state, HeapScanDesc heap)
{
	return state->block != InvalidBlockNumber &&
		   (int) heap->rs_cindex + 1 >= (int) heap->rs_ntuples;
}

static TupleTableSlot *
next_survivor(ScanState *node)
{
	PageScanState *state = (PageScanState *) node;
	Relation table = node->ss_currentRelation;
	ScanDirection direction = node->ps.state->es_direction;
	bool is_forward = ScanDirectionIsForward(direction);
	HeapScanDesc heap;

	if (unlikely(node->ss_currentScanDesc == NULL))
		node->ss_currentScanDesc =
			table_beginscan(table, node->ps.state->es_snapshot, 0, NULL);
	heap = (HeapScanDesc) node->ss_currentScanDesc;
	if (unlikely(state->has_waiting) && is_forward)
		count_as_read(
			table, filter_tuples(state, heap, (int) heap->rs_cindex + 1, true));

	for (;;)
	{
		while (unlikely(is_at_end_of_page(state, heap)) && is_forward &&
			   bf_step_to_next_page(heap, state->next_buffer))
			count_as_read(table, enter_page(state, heap));
		if (!heap_getnextslot(&heap->rs_base, direction,
							  node->ss_ScanTupleSlot))
			break;
		if (likely(heap->rs_cblock == state->block) ||
			!(heap->rs_base.rs_flags & SO_ALLOW_PAGEMODE) || !state->is_enabled)
			return node->ss_ScanTupleSlot;

		/* The heap turned the page itself.  Take back the row that it gave. */
		count_as_read(table, enter_page(state, heap) - 1);
		heap->rs_cindex = is_forward ? -1 : (int) heap->rs_ntuples;
	}
	state->block = InvalidBlockNumber;
	state->has_waiting = false;
	return NULL;
}

/* EvalPlanQual's row has only the quals to pass. */
static bool
recheck(ScanState *node, TupleTableSlot *slot)
{
	return true;
}

static TupleTableSlot *
pages_next(CustomScanState *node)
{
	return ExecScan(&node->ss, next_survivor, recheck);
}

static void
pages_begin(CustomScanState *node, EState *estate, int eflags)
{
	PageScanState *state = (PageScanState *) node;
	TupleDesc descriptor = RelationGetDescr(node->ss.ss_currentRelation);
	PlanState *plan_state = &node->ss.ps;

	/* Before 16 the slot was made virtual, and everything compiled for that. */
	if (!TTS_IS_BUFFERTUPLE(node->ss.ss_ScanTupleSlot))
	{
		ExecInitScanTupleSlot(estate, &node->ss, descriptor,
							  &TTSOpsBufferHeapTuple);
		plan_state->subPlan = NIL;
		ExecAssignScanProjectionInfo(&node->ss);
		plan_state->qual = ExecInitQual(plan_state->plan->qual, plan_state);
	}
	bf_scan_begin(&state->scan, descriptor);
	state->is_waiting =
		palloc0(state->scan.nprobes +
				list_length(((CustomScan *) plan_state->plan)->custom_private));
	state->is_enabled = bf_enable_batch_scan;
	state->block = InvalidBlockNumber;
}

static void
pages_end(CustomScanState *node)
{
	if (node->ss.ss_currentScanDesc != NULL)
		table_endscan(node->ss.ss_currentScanDesc);
	node->ss.ss_currentScanDesc = NULL;
}

static void
pages_rescan(CustomScanState *node)
{
	PageScanState *state = (PageScanState *) node;

	for (int i = 0; i < state->scan.nprobes; i++)
	{
		if (state->scan.probes[i]->ops->restart != NULL &&
			node->ss.ps.chgParam != NULL)
			state->scan.probes[i]->ops->restart(state->scan.probes[i]);
	}
	state->block = InvalidBlockNumber;
	state->has_waiting = false;
	if (node->ss.ss_currentScanDesc != NULL)
		table_rescan(node->ss.ss_currentScanDesc, NULL);
	ExecScanReScan(&node->ss);
}

static ParallelTableScanDesc
shared_scan(CustomScanState *node, void *memory)
{
	return (ParallelTableScanDesc) ((char *) memory +
									bf_scan_estimate_dsm(node, NULL));
}

static Size
pages_estimate_dsm(CustomScanState *node, ParallelContext *context)
{
	return add_size(
		bf_scan_estimate_dsm(node, context),
		table_parallelscan_estimate(node->ss.ss_currentRelation,
									node->ss.ps.state->es_snapshot));
}

static void
pages_attach(CustomScanState *node, shm_toc *toc, void *memory)
{
	bf_scan_attach(node, toc, memory);
	pages_end(node);
	node->ss.ss_currentScanDesc = table_beginscan_parallel(
		node->ss.ss_currentRelation, shared_scan(node, memory));
}

static void
pages_initialize_dsm(CustomScanState *node, ParallelContext *context,
					 void *memory)
{
	bf_scan_initialize_dsm(node, context, memory);
	table_parallelscan_initialize(node->ss.ss_currentRelation,
								  shared_scan(node, memory),
								  node->ss.ps.state->es_snapshot);
	pages_attach(node, context->toc, memory);
}

static void
pages_reinitialize_dsm(CustomScanState *node, ParallelContext *context,
					   void *memory)
{
	table_parallelscan_reinitialize(node->ss.ss_currentRelation,
									shared_scan(node, memory));
}

static const CustomExecMethods exec_methods = {
	.CustomName = "BloomScan",
	.BeginCustomScan = pages_begin,
	.ExecCustomScan = pages_next,
	.EndCustomScan = pages_end,
	.ReScanCustomScan = pages_rescan,
	.EstimateDSMCustomScan = pages_estimate_dsm,
	.InitializeDSMCustomScan = pages_initialize_dsm,
	.ReInitializeDSMCustomScan = pages_reinitialize_dsm,
	.InitializeWorkerCustomScan = pages_attach,
	.ShutdownCustomScan = bf_scan_shutdown,
	.ExplainCustomScan = bf_explain_scan,
};

Node *
bf_create_page_scan(void)
{
	PageScanState *state = palloc0(sizeof(PageScanState));

	NodeSetTag(state, T_CustomScanState);
	state->scan.node.methods = &exec_methods;
	bf_ask_for_slot(&state->scan.node, &TTSOpsBufferHeapTuple);
	return (Node *) state;
}
