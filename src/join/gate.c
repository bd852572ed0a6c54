/*
 * gate.c
 *	  BloomGate: skips the runs of its child that could find nothing.
 *
 * The child is the inner side of a nested loop, or is in a correlated subplan.
 * If a run's key is not in the set, the gate returns no row, and that is what
 * the run would have come to.  So it is right for every kind of join.
 *
 * A gate that is of no use must cost next to nothing.  So the child's state is
 * kept in custom_ps, where the server does not copy changed parameters to it,
 * and we hand our own set of them over instead.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "miscadmin.h"

#include "compat.h"
#include "join/gate.h"
#include "join/join_plan.h"
#include "join/row_key.h"
#include "join/statistics.h"
#include "scan/costs.h"
#include "scan/explain.h"
#include "scan/wrapper.h"

/* After a sample of tests that saved less than they cost, so many runs pass. */
#define SAMPLE_RUNS 64
#define PAUSE_RUNS 2048

typedef enum RunPhase
{
	RUN_NEW,	/* nothing has been fetched since the last rescan */
	RUN_PASSED, /* the child is running */
	RUN_SKIPPED
} RunPhase;

typedef struct GateState
{
	CustomScanState node;
	PlanState *child;
	RunPhase phase;
	GateKeeper *keeper; /* NULL under EvalPlanQual */

	ExprContext *key_context;
	RowKey key; /* set up for the first test */

	int nsampled;
	int nskipped; /* in the sample */
	int pause;
} GateState;

static List *
gate_private(const GateState *gate, enum GatePrivate field)
{
	return list_nth(((CustomScan *) gate->node.ss.ps.plan)->custom_private,
					field);
}

static void
gate_begin(CustomScanState *node, EState *estate, int eflags)
{
	GateState *gate = (GateState *) node;

	gate->child = bf_start_wrapped_child(node, estate, eflags);
	node->custom_ps = list_make1(gate->child);
}

void
bf_link_gate(CustomScanState *node, GateKeeper *keeper,
			 ExprContext *key_context)
{
	GateState *gate = (GateState *) node;

	gate->keeper = keeper;
	gate->key_context =
		key_context != NULL ? key_context : node->ss.ps.ps_ExprContext;
}

static void
count_test(GateState *gate, bool is_skipped)
{
	InstrCountTuples2(gate, 1);
	InstrCountFiltered2(gate, is_skipped);
	bf_count_statistic(STAT_LOOKUPS_CHECKED, 1);
	bf_count_statistic(STAT_LOOKUPS_SKIPPED, is_skipped);

	gate->nskipped += is_skipped;
	if (++gate->nsampled < SAMPLE_RUNS)
		return;
	if (gate->nskipped * gate->keeper->miss_cost <
		SAMPLE_RUNS * (BF_SINGLE_ROW_COST + gate->key.cost))
		gate->pause = PAUSE_RUNS;
	gate->nsampled = gate->nskipped = 0;
}

/* Is the run sure to find nothing?  The operators are strict. */
static pg_noinline bool
rules_out_run(GateState *gate)
{
	uint64 code;
	uint16 hit;
	bool is_skipped;

	if (unlikely(gate->key.parts == NIL))
	{
		MemoryContext caller =
			MemoryContextSwitchTo(gate->node.ss.ps.state->es_query_cxt);

		gate->key = bf_row_key(gate_private(gate, GATE_EQUALITIES),
							   gate_private(gate, GATE_KEYS), CONSUMER_SIDE);
		MemoryContextSwitchTo(caller);
	}
	is_skipped = !bf_code_row(&gate->key, gate->key_context, &code) ||
				 bf_key_set_look_up(gate->keeper->set, &code, 1, &hit) == 0;
	count_test(gate, is_skipped);
	return is_skipped;
}

static TupleTableSlot *
gate_next(CustomScanState *node)
{
	GateState *gate = (GateState *) node;
	GateKeeper *keeper = gate->keeper;
	bool is_first = gate->phase == RUN_NEW;

	if (is_first)
	{
		gate->phase = RUN_PASSED;
		if (gate->pause > 0)
			gate->pause--;
		else if (keeper != NULL && keeper->set != NULL && rules_out_run(gate))
			gate->phase = RUN_SKIPPED;
	}
	if (gate->phase == RUN_SKIPPED)
		return NULL;
	return keeper != NULL && keeper->is_watching
			   ? keeper->fetch(keeper, gate->child, is_first)
			   : ExecProcNode(gate->child);
}

/* A child whose parameters changed rescans itself when it is next called. */
static void
gate_rescan(CustomScanState *node)
{
	GateState *gate = (GateState *) node;
	PlanState *child = gate->child;
	Bitmapset *changed = node->ss.ps.chgParam;
	bool has_run = gate->phase == RUN_PASSED;

	gate->phase = RUN_NEW;
	node->ss.ps.chgParam = NULL;
	changed = bms_int_members(changed, child->plan->allParam);
	if (bms_is_empty(changed))
	{
		bms_free(changed);
		if (has_run && child->chgParam == NULL)
			ExecReScan(child);
		return;
	}
	child->chgParam = bms_join(child->chgParam, changed);
	if (gate->keeper != NULL && gate->keeper->notice_change != NULL)
		gate->keeper->notice_change(gate->keeper);
}

static void
gate_end(CustomScanState *node)
{
	ExecEndNode(((GateState *) node)->child);
}

/* The server adds the workers' counts to these. */
static void
gate_explain(CustomScanState *node, List *ancestors, ExplainState *es)
{
	GateState *gate = (GateState *) node;
	Instrumentation *counts = node->ss.ps.instrument;
	KeySource *key_scan = gate->keeper != NULL ? gate->keeper->key_scan : NULL;
	List *keys = gate_private(gate, GATE_CHILD_KEYS);

	if (keys == NIL)
		keys = gate_private(gate, GATE_KEYS);
	ExplainPropertyList(
		"Bloom Key",
		list_make1(bf_deparse_key(keys, node->ss.ps.plan, ancestors, es)), es);
	if (key_scan != NULL)
		ExplainPropertyList("Bloom Key Scan",
							list_make1(key_scan->ops->describe(key_scan)), es);
	if (!es->analyze || counts == NULL)
		return;
	ExplainPropertyFloat("Look-ups Checked", NULL, counts->ntuples2, 0, es);
	ExplainPropertyFloat("Look-ups Skipped", NULL, counts->nfiltered2, 0, es);
}

static const CustomExecMethods gate_exec_methods = {
	.CustomName = "BloomGate",
	.BeginCustomScan = gate_begin,
	.ExecCustomScan = gate_next,
	.EndCustomScan = gate_end,
	.ReScanCustomScan = gate_rescan,
	.ExplainCustomScan = gate_explain,
};

static Node *
create_gate_state(CustomScan *plan)
{
	return bf_make_state(sizeof(GateState), &gate_exec_methods);
}

const CustomScanMethods bf_gate_methods = {"BloomGate", create_gate_state};
