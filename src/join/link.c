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
#include "join/scan.h"

typedef struct Linker
{
	List *joins;	   /* above the current node, that have a BloomBuild */
	Bitmapset *linked; /* a subplan can be reached from several nodes */
} Linker;

uint64 bf_nbuilds_created;

static ExecutorStart_hook_type next_start;

static PlanState *
build_of(PlanState *join)
{
	return outerPlanState(innerPlanState(join));
}

static void
link_scan(BloomScanState *scan, List *joins)
{
	for (int i = 0; i < scan->nprobes; i++)
	{
		ListCell *cell;

		foreach(cell, joins)
		{
			PlanState *build = build_of(lfirst(cell));

			if (build->plan->plan_node_id == scan->probes[i]->build_id)
				bf_probe_link(scan->probes[i], (BuildState *) build,
							  (HashJoin *) ((PlanState *) lfirst(cell))->plan);
		}
	}
}

static bool
link_node(PlanState *node, void *context)
{
	Linker *linker = context;
	bool supplies = IsA(node, HashJoinState) &&
					bf_plan_is(build_of(node)->plan, &bf_build_methods);

	if (bms_is_member(node->plan->plan_node_id, linker->linked))
		return false;
	linker->linked = bms_add_member(linker->linked, node->plan->plan_node_id);

	if (supplies)
	{
		bf_build_link((BuildState *) build_of(node), (HashJoinState *) node);
		linker->joins = lappend(linker->joins, node);
	}

	/*
	 * A cached plan outlives a change of the setting.  Only the scans heed it,
	 * since processes could disagree, and each must collect its part.
	 */
	if (bf_enable_join_filters && bf_plan_is(node->plan, &bf_scan_methods))
		link_scan((BloomScanState *) node, linker->joins);
	planstate_tree_walker(node, link_node, context);
	if (supplies)
		linker->joins = list_delete_last(linker->joins);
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
