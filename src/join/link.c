/*
 * link.c
 *	  Connects our nodes to one another, and to the joins that they watch.
 *
 * A plan names nodes by their numbers, and a node cannot find another.  So this
 * is done from the top once the executor has started, in the leader and in each
 * worker.  The second tree that EvalPlanQual builds does not come this way, and
 * so filters nothing.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "nodes/nodeFuncs.h"

#include "join/build.h"
#include "join/gate.h"
#include "join/join_plan.h"
#include "join/key_filter.h"
#include "join/key_scan.h"
#include "join/link.h"
#include "join/send.h"
#include "scan/explain.h"
#include "scan/plan_nodes.h"
#include "scan/scan_node.h"
#include "scan/wrapper.h"
#include "settings.h"

static ExecutorStart_hook_type next_executor_start;

/*
 * "nodes" lists this process's PlanStates by plan_node_id, with gaps of NULL.
 */
static PlanState *
find_node(const List *nodes, int id)
{
	return id >= 0 && id < list_length(nodes) ? list_nth(nodes, id) : NULL;
}

static bool
list_nodes(PlanState *node, List **nodes)
{
	int id = node->plan->plan_node_id;

	/* A subplan can be reached from several nodes. */
	if (find_node(*nodes, id) != NULL)
		return false;
	while (list_length(*nodes) <= id)
		*nodes = lappend(*nodes, NULL);
	lfirst(list_nth_cell(*nodes, id)) = node;
	return planstate_tree_walker(node, list_nodes, nodes);
}

static KeySource *
find_source(const List *nodes, int id)
{
	CustomScanState *node = (CustomScanState *) find_node(nodes, id);

	if (node == NULL)
		elog(ERROR, "could not find the source of a join filter");
	return bf_plan_is(node->ss.ps.plan, &bf_build_methods)
			   ? bf_build_source(node)
			   : bf_key_scan_source(node);
}

/* A worker has none of the joins above its Gather, and need not await them. */
static List *
find_awaited_joins(const List *nodes, List *awaits)
{
	List *choices = NIL;
	ListCell *choice;
	ListCell *id;

	foreach(choice, awaits)
	{
		List *joins = NIL;

		foreach(id, (List *) lfirst(choice))
		{
			if (find_node(nodes, lfirst_int(id)) != NULL)
				joins = lappend(joins, find_node(nodes, lfirst_int(id)));
		}
		choices = lappend(choices, joins);
	}
	return choices;
}

static List *
private_of(const PlanState *node)
{
	return ((CustomScan *) node->plan)->custom_private;
}

static void
link_scan(BloomScanState *scan, const List *nodes)
{
	ListCell *cell;

	foreach(cell, (List *) list_nth(private_of(&scan->node.ss.ps), SCAN_HINTS))
	{
		List *hint = lfirst(cell);

		bf_scan_add_filter(
			scan, bf_key_filter(
					  scan, hint,
					  find_source(nodes, bf_hint_option(hint, HINT_SOURCE_ID)),
					  find_awaited_joins(nodes, list_nth(hint, HINT_AWAITS))));
	}
}

static void
link_gate(PlanState *gate, const List *nodes)
{
	List *options = list_nth(private_of(gate), GATE_OPTIONS);
	ExprContext *outer_row = NULL;
	GateKeeper *keeper;

	if (list_nth(private_of(gate), GATE_CHILD_KEYS) != NIL)
	{
		keeper = bf_replay_keeper(private_of(gate), gate->state);
		outer_row = find_node(nodes, list_nth_int(options, REPLAY_LOOP_ID))
						->ps_ExprContext;
	}
	else
		keeper = bf_lookup_keeper(
			private_of(gate),
			find_source(nodes, list_nth_int(options, LOOKUP_KEY_SCAN_ID)),
			(ScanState *) find_node(nodes,
									list_nth_int(options, LOOKUP_DRIVER_ID)));

	/* A cached plan outlives a change of the setting. */
	keeper->is_watching = bf_enable_join_filters;
	bf_link_gate((CustomScanState *) gate, keeper, outer_row);
}

static void
link_partitions(PlanState **children, int nchildren)
{
	List *scans = NIL;

	for (int i = 0; i < nchildren; i++)
	{
		if (bf_plan_is(children[i]->plan, &bf_scan_methods))
			scans = lappend(scans, children[i]);
	}
	bf_explain_together(scans);
}

static void
link_node(PlanState *node, const List *nodes, PlanState *root,
		  List **live_sources)
{
	if (IsA(node, HashJoinState) &&
		bf_plan_is(outerPlan(innerPlan(node->plan)), &bf_build_methods))
		bf_link_build((CustomScanState *) outerPlanState(innerPlanState(node)),
					  (HashJoinState *) node, live_sources);
	else if (bf_plan_is(node->plan, &bf_gate_methods))
		link_gate(node, nodes);
	else if (bf_plan_is(node->plan, &bf_scan_methods))
	{
		((BloomScanState *) node)->jit.root = root;
		link_scan((BloomScanState *) node, nodes);
	}
}

static void
link_query(QueryDesc *query)
{
	List **live_sources = palloc0(sizeof(List *));
	List *nodes = NIL;
	ListCell *cell;

	list_nodes(query->planstate, &nodes);
	foreach(cell, query->estate->es_subplanstates)
	{
		PlanState *subplan = lfirst(cell);

		if (subplan != NULL && bf_plan_is(subplan->plan, &bf_key_scan_methods))
			list_nodes(subplan, &nodes);
	}
	foreach(cell, nodes)
	{
		if (lfirst(cell) != NULL)
			link_node(lfirst(cell), nodes, query->planstate, live_sources);
	}

	/* Only now do the scans have their filters. */
	foreach(cell, nodes)
	{
		PlanState *node = lfirst(cell);

		if (node != NULL && IsA(node, AppendState))
			link_partitions(((AppendState *) node)->appendplans,
							((AppendState *) node)->as_nplans);
		else if (node != NULL && IsA(node, MergeAppendState))
			link_partitions(((MergeAppendState *) node)->mergeplans,
							((MergeAppendState *) node)->ms_nplans);
	}
}

static void
start_and_link(QueryDesc *query, int eflags)
{
	uint64 nstates_before = bf_nstates_created;

	(next_executor_start ? next_executor_start
						 : standard_ExecutorStart)(query, eflags);

	if (bf_nstates_created != nstates_before)
	{
		MemoryContext caller =
			MemoryContextSwitchTo(query->estate->es_query_cxt);

		link_query(query);
		MemoryContextSwitchTo(caller);
	}
}

void
bf_install_executor_hook(void)
{
	RegisterCustomScanMethods(&bf_build_methods);
	RegisterCustomScanMethods(&bf_gate_methods);
	RegisterCustomScanMethods(&bf_key_scan_methods);
	RegisterCustomScanMethods(&bf_scan_methods);
	RegisterCustomScanMethods(&bf_send_methods);
	next_executor_start = ExecutorStart_hook;
	ExecutorStart_hook = start_and_link;
}
