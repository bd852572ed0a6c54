/*
 * link.c
 *	  Connects each BloomScan to the joins above it.
 *
 * A node cannot find its parents, so this is done from the top once the
 * executor has started, in the leader and in each worker.  The second tree that
 * EvalPlanQual builds does not come this way, and so filters nothing.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "nodes/nodeFuncs.h"

#include "join/build.h"
#include "join/join.h"
#include "join/link.h"
#include "join/key_filter.h"
#include "scan/scan_node.h"
#include "scan/bloom_scan.h"

typedef struct Linker
{
	List *ancestors;   /* of the current node, the nearest last */
	Bitmapset *linked; /* a subplan can be reached from several nodes */
} Linker;

static ExecutorStart_hook_type next_start;

static PlanState *
build_of(PlanState *join)
{
	return outerPlanState(innerPlanState(join));
}

/* Climbs to the probe's join, and notes the joins that it must wait for. */
static void
link_probe(BloomScanState *scan, List *fields, List *ancestors)
{
	List *lower_joins = NIL;
	bool is_read_on_demand = true;

	for (int i = list_length(ancestors) - 1; i >= 0; i--)
	{
		PlanState *node = list_nth(ancestors, i);

		is_read_on_demand &= !bf_reads_all_first(node->plan);
		if (!IsA(node, HashJoinState))
			continue;
		if (build_of(node)->plan->plan_node_id ==
			list_nth_int(fields, PROBE_BUILD_ID))
		{
			bf_add_key_filter(scan, fields, (BuildState *) build_of(node),
							  (HashJoin *) node->plan, lower_joins);
			return;
		}
		if (is_read_on_demand)
			lower_joins = lappend(lower_joins, node);
	}
}

static void
link_scan(BloomScanState *scan, List *ancestors)
{
	ListCell *cell;

	foreach(cell, ((CustomScan *) scan->node.ss.ps.plan)->custom_private)
		link_probe(scan, lfirst(cell), ancestors);
}

static bool
link_node(PlanState *node, void *context)
{
	Linker *linker = context;

	if (bms_is_member(node->plan->plan_node_id, linker->linked))
		return false;
	linker->linked = bms_add_member(linker->linked, node->plan->plan_node_id);

	if (IsA(node, HashJoinState) &&
		bf_plan_is(build_of(node)->plan, &bf_build_methods))
		bf_build_link((BuildState *) build_of(node), (HashJoinState *) node);

	if (bf_plan_is(node->plan, &bf_scan_methods))
		link_scan((BloomScanState *) node, linker->ancestors);
	linker->ancestors = lappend(linker->ancestors, node);
	planstate_tree_walker(node, link_node, context);
	linker->ancestors = list_delete_last(linker->ancestors);
	return false;
}

static void
start_and_link(QueryDesc *query, int eflags)
{
	uint64 nbuilds_before = bf_nbuilds_created;

	(next_start ? next_start : standard_ExecutorStart)(query, eflags);

	if (bf_nbuilds_created != nbuilds_before)
	{
		MemoryContext caller =
			MemoryContextSwitchTo(query->estate->es_query_cxt);
		Linker linker = {NIL, NULL};

		link_node(query->planstate, &linker);
		MemoryContextSwitchTo(caller);
	}
}

void
bf_install_executor_hook(void)
{
	RegisterCustomScanMethods(&bf_build_methods);
	RegisterCustomScanMethods(&bf_scan_methods);
	next_start = ExecutorStart_hook;
	ExecutorStart_hook = start_and_link;
}
