/*
 * row_scan.c
 *	  BloomScan on top of another scan, a row at a time.
 */
#include "postgres.h"

#include "executor/executor.h"

#include "scan/explain.h"
#include "scan/bloom_scan.h"
#include "scan/row_scan.h"
#include "scan/wrapper.h"

typedef struct RowScanState
{
	BloomScanState scan;
	int64 rows_to_skip; /* while all its probes are paused */
} RowScanState;

static bool
read_slot(const ProbePart *part, const void *slot, int nrows, Datum *values,
		  bool *isnull)
{
	values[0] = slot_getattr((TupleTableSlot *) slot, part->column, &isnull[0]);
	return isnull[0];
}

static bool
may_match(BloomScanState *scan, TupleTableSlot *slot)
{
	bf_sort_probes(scan->probes, scan->nprobes);
	for (int i = 0; i < scan->nprobes; i++)
	{
		uint16 hit;

		if (bf_probe_prepare(scan->probes[i], 1) == PROBE_READY &&
			bf_probe_test(scan->probes[i], read_slot, slot, 1, &hit) == 0)
			return false;
	}
	return true;
}

/* Takes the rows that every probe would skip off their pauses, all at once. */
static int64
take_common_pause(BloomScanState *scan)
{
	int64 nrows = PG_INT64_MAX;

	for (int i = 0; i < scan->nprobes; i++)
		nrows = Min(nrows, scan->probes[i]->rows_to_skip);
	for (int i = 0; i < scan->nprobes; i++)
		scan->probes[i]->rows_to_skip -= nrows;
	return nrows;
}

static pg_noinline TupleTableSlot *
next_survivor(RowScanState *state)
{
	TupleTableSlot *slot = ExecProcNode(outerPlanState(state));

	while (!TupIsNull(slot) && !may_match(&state->scan, slot))
	{
		InstrCountFiltered2(state, 1);
		slot = ExecProcNode(outerPlanState(state));
	}
	state->rows_to_skip = take_common_pause(&state->scan);
	return slot;
}

static TupleTableSlot *
rows_next(CustomScanState *node)
{
	RowScanState *state = (RowScanState *) node;

	if (state->rows_to_skip == 0)
		return next_survivor(state);
	state->rows_to_skip--;
	return ExecProcNode(outerPlanState(node));
}

static void
rows_begin(CustomScanState *node, EState *estate, int eflags)
{
	bf_wrapper_begin(node, estate, eflags);
	bf_scan_begin((BloomScanState *) node,
				  ExecGetResultType(outerPlanState(node)));
}

static const CustomExecMethods exec_methods = {
	.CustomName = "BloomScan",
	.BeginCustomScan = rows_begin,
	.ExecCustomScan = rows_next,
	.EndCustomScan = bf_wrapper_end,
	.ReScanCustomScan = bf_wrapper_rescan,
	.EstimateDSMCustomScan = bf_scan_estimate_dsm,
	.InitializeDSMCustomScan = bf_scan_initialize_dsm,
	.InitializeWorkerCustomScan = bf_scan_attach,
	.ShutdownCustomScan = bf_scan_shutdown,
	.ExplainCustomScan = bf_explain_scan,
};

Node *
bf_create_row_scan(void)
{
	BloomScanState *scan = palloc0(sizeof(RowScanState));

	NodeSetTag(scan, T_CustomScanState);
	scan->node.methods = &exec_methods;
	return (Node *) scan;
}
