/*
 * row_scan.c
 *	  BloomScan's row path: on top of another scan, with only the late stage.
 */
#include "postgres.h"

#include "executor/executor.h"

#include "scan/bloom_scan.h"
#include "scan/explain.h"
#include "scan/row_scan.h"
#include "scan/wrapper.h"

static TupleTableSlot *
row_scan_next(CustomScanState *node)
{
	FilterChain *chain = &((BloomScanState *) node)->chain;
	Skipping *skipping = &((BloomScanState *) node)->skipping;

	for (;;)
	{
		TupleTableSlot *slot =
			bf_skips_rest(skipping) ? NULL : ExecProcNode(outerPlanState(node));

		if (TupIsNull(slot))
		{
			bf_chain_finish(chain);
			return NULL;
		}
		chain->npassed_in_all++;
		if (bf_chain_test_row(chain, slot))
			return slot;
	}
}

static void
row_scan_begin(CustomScanState *node, EState *estate, int eflags)
{
	bf_wrapper_begin(node, estate, eflags);
	bf_scan_begin((BloomScanState *) node,
				  ExecGetResultType(outerPlanState(node)));
}

static void
row_scan_rescan(CustomScanState *node)
{
	bf_chain_restart(&((BloomScanState *) node)->chain, node->ss.ps.chgParam);
	bf_skipping_restart(&((BloomScanState *) node)->skipping);
	bf_wrapper_rescan(node);
}

static const CustomExecMethods row_scan_methods = {
	.CustomName = "BloomScan",
	.BeginCustomScan = row_scan_begin,
	.ExecCustomScan = row_scan_next,
	.EndCustomScan = bf_wrapper_end,
	.ReScanCustomScan = row_scan_rescan,
	.EstimateDSMCustomScan = bf_scan_estimate_dsm,
	.InitializeDSMCustomScan = bf_scan_initialize_dsm,
	.ReInitializeDSMCustomScan = bf_scan_reinitialize_dsm,
	.InitializeWorkerCustomScan = bf_scan_attach_dsm,
	.ShutdownCustomScan = bf_scan_shutdown,
	.ExplainCustomScan = bf_explain_scan,
};

Node *
bf_create_row_scan(void)
{
	return bf_make_state(sizeof(BloomScanState), &row_scan_methods);
}
