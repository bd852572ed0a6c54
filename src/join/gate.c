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

#include "compat.h"
#include "join/gate.h"
#include "join/join_plan.h"
#include "join/row_key.h"
#include "join/statistics.h"
#include "scan/costs.h"
#include "scan/explain.h"
#include "scan/plan_version.h"
#include "scan/wrapper.h"

typedef enum RunPhase
{
	RUN_NEW,	 /* nothing has been fetched since the last rescan */
	RUN_PASSED,	 /* the child is running */
	RUN_WATCHED, /* the same, but through the keeper */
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
} GateState;

static List *
gate_private(const GateState *gate, enum GatePrivate field)
{
	return list_nth(((CustomScan *) gate->node.ss.ps.plan)->custom_private,
					field);
}

static TupleTableSlot *gate_next(PlanState *node);

static void
gate_begin(CustomScanState *node, EState *estate, int eflags)
{
	GateState *gate = (GateState *) node;

	/* The child checks for interrupts, and so does whoever repeats a run. */
	node->ss.ps.ExecProcNode = gate_next;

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

/* Pauses the gate if a sample of tests has saved less than it cost. */
static void
count_test(GateState *gate, bool is_skipped)
{
	GateKeeper *keeper = gate->keeper;
	int test_cost;

	InstrCountTuples2(gate, 1);
	InstrCountFiltered2(gate, is_skipped);
	bf_count_statistic(STAT_LOOKUPS_CHECKED, 1);
	bf_count_statistic(STAT_LOOKUPS_SKIPPED, is_skipped);

	gate->nskipped += is_skipped;
	if (++gate->nsampled < BF_GATE_SAMPLE_RUNS)
		return;
	test_cost = keeper->set != NULL ? gate->key.cost
									: bf_gate_indexes_cost(keeper->indexes);
	if (gate->nskipped * keeper->miss_cost <
		BF_GATE_SAMPLE_RUNS * (BF_SINGLE_ROW_COST + test_cost))
		keeper->pause = BF_GATE_PAUSE_RUNS;
	gate->nsampled = gate->nskipped = 0;
}

/* Is the run sure to find nothing?  The operators are strict. */
static bool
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

static inline RunPhase
choose_phase(GateState *gate)
{
	GateKeeper *keeper = gate->keeper;

	if (keeper == NULL)
		return RUN_PASSED;
	if (keeper->pause > 0)
	{
		keeper->pause--;
		return RUN_PASSED;
	}
	if (keeper->set != NULL)
		return bf_key_set_is_current(keeper->set) && rules_out_run(gate)
				   ? RUN_SKIPPED
				   : RUN_PASSED;
	if (keeper->indexes != NULL)
	{
		bool may_hold =
			bf_gate_indexes_may_hold(keeper->indexes, gate->key_context);

		count_test(gate, !may_hold);
		if (!may_hold)
			return RUN_SKIPPED;
	}
	return keeper->is_watching ? RUN_WATCHED : RUN_PASSED;
}

static pg_noinline TupleTableSlot *
fetch_with_care(GateState *gate)
{
	bool is_first = gate->phase == RUN_NEW;

	if (is_first)
		gate->phase = choose_phase(gate);
	if (gate->phase == RUN_WATCHED)
		return gate->keeper->fetch(gate->keeper, gate->child, is_first);
	return gate->phase == RUN_PASSED ? ExecProcNode(gate->child) : NULL;
}

static TupleTableSlot *
gate_next(PlanState *node)
{
	GateState *gate = (GateState *) node;

	return gate->phase == RUN_PASSED ? ExecProcNode(gate->child)
									 : fetch_with_care(gate);
}

/* A child whose parameters changed rescans itself when it is next called. */
static void
gate_rescan(CustomScanState *node)
{
	GateState *gate = (GateState *) node;
	PlanState *child = gate->child;
	Bitmapset *changed = node->ss.ps.chgParam;
	bool has_run = gate->phase == RUN_PASSED || gate->phase == RUN_WATCHED;

	gate->phase = RUN_NEW;
	if (changed == NULL)
	{
		if (has_run && child->chgParam == NULL)
			ExecReScan(child);
		return;
	}
	node->ss.ps.chgParam = NULL;
	child->chgParam =
		child->chgParam == NULL ? changed : bms_join(child->chgParam, changed);
	if (gate->keeper != NULL && gate->keeper->notice_change != NULL)
		gate->keeper->notice_change(gate->keeper);
}

static void
gate_end(CustomScanState *node)
{
	GateState *gate = (GateState *) node;

	if (gate->keeper != NULL && gate->keeper->indexes != NULL)
		bf_close_gate_indexes(gate->keeper->indexes);
	ExecEndNode(gate->child);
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
	if (key_scan != NULL && gate->keeper->indexes != NULL)
		ExplainPropertyText(
			"Bloom Index", bf_describe_gate_indexes(gate->keeper->indexes), es);
	if (key_scan != NULL &&
		(gate->keeper->indexes == NULL || gate->keeper->set != NULL))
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
	.EndCustomScan = gate_end,
	.ReScanCustomScan = gate_rescan,
	.ExplainCustomScan = gate_explain,
};

static Node *
create_gate_state(CustomScan *plan)
{
	bf_check_plan_stamp(plan);
	return bf_make_state(sizeof(GateState), &gate_exec_methods);
}

const CustomScanMethods bf_gate_methods = {"BloomGate", create_gate_state};
