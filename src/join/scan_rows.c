/*
 * scan_rows.c
 *	  BloomScan on top of another scan, a row at a time.
 */
#include "postgres.h"

#include "executor/executor.h"

#include "join/explain.h"
#include "join/scan.h"
#include "join/wrapper.h"

static void
rows_begin(CustomScanState *node, EState *estate, int eflags)
{
	bf_wrapper_begin(node, estate, eflags);
	bf_scan_begin((BloomScanState *) node,
				  ExecGetResultType(outerPlanState(node)));
}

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

static TupleTableSlot *
rows_next(CustomScanState *node)
{
	for (;;)
	{
		TupleTableSlot *slot = ExecProcNode(outerPlanState(node));

		if (TupIsNull(slot) || may_match((BloomScanState *) node, slot))
			return slot;
		InstrCountFiltered2(node, 1);
	}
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
	BloomScanState *scan = palloc0(sizeof(BloomScanState));

	NodeSetTag(scan, T_CustomScanState);
	scan->node.methods = &exec_methods;
	return (Node *) scan;
}
