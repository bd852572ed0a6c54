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

#include "compat.h"
#include "join/build.h"
#include "join/join_plan.h"
#include "join/key_filter.h"
#include "join/link.h"
#include "scan/plan_nodes.h"
#include "scan/scan_node.h"

typedef struct Linker
{
	PlanState *root;
	List *ancestors;	 /* of the current node, the nearest last */
	Bitmapset *linked;	 /* a subplan can be reached from several nodes */
	List **live_sources; /* see KeySource */
} Linker;

static ExecutorStart_hook_type next_executor_start;

/* The BloomBuild under a node's Hash, or NULL. */
static CustomScanState *
build_of_join(PlanState *node)
{
	PlanState *build =
		IsA(node, HashJoinState) ? outerPlanState(innerPlanState(node)) : NULL;

	return build != NULL && bf_plan_is(build->plan, &bf_build_methods)
			   ? (CustomScanState *) build
			   : NULL;
}

/* Notes a node that the scan's rows pass through, coming from this child. */
static void
extend_route(FilterRoute *route, PlanState *node, PlanState *child)
{
	route->is_repeated |=
		IsA(node, NestLoopState) && child == innerPlanState(node);
	if (IsA(node, HashJoinState) && child == outerPlanState(node))
	{
		JoinType type = ((JoinState *) node)->jointype;

		if (type == JOIN_INNER || bf_is_semi_join(type))
			route->joins_to_await = lappend(route->joins_to_await, node);
	}
}

/* Climbs from the scan to the hint's join, and makes the filter. */
static ScanFilter *
follow_hint(BloomScanState *scan, List *hint, List *ancestors)
{
	PlanState *child = &scan->node.ss.ps;
	FilterRoute route = {NIL};

	for (int i = list_length(ancestors) - 1; i >= 0; i--)
	{
		PlanState *node = list_nth(ancestors, i);
		CustomScanState *build = build_of_join(node);

		if (build != NULL && build->ss.ps.plan->plan_node_id ==
								 list_nth_int(hint, HINT_BUILD_ID))
		{
			Assert(child == outerPlanState(node));
			return bf_key_filter(scan, hint, bf_build_source(build), &route);
		}
		extend_route(&route, node, child);
		child = node;
	}
	elog(ERROR, "could not find the join of a BloomScan");
}

static void
link_scan(BloomScanState *scan, const Linker *linker)
{
	ListCell *cell;

	scan->jit.root = linker->root;
	foreach(cell,
			list_nth(((CustomScan *) scan->node.ss.ps.plan)->custom_private,
					 SCAN_HINTS))
		bf_scan_add_filter(scan,
						   follow_hint(scan, lfirst(cell), linker->ancestors));
}

static bool
link_node(PlanState *node, Linker *linker)
{
	if (bms_is_member(node->plan->plan_node_id, linker->linked))
		return false;
	linker->linked = bms_add_member(linker->linked, node->plan->plan_node_id);

	if (build_of_join(node) != NULL)
		bf_link_build(build_of_join(node), (HashJoinState *) node,
					  linker->live_sources);
	if (bf_plan_is(node->plan, &bf_scan_methods))
		link_scan((BloomScanState *) node, linker);

	linker->ancestors = lappend(linker->ancestors, node);
	planstate_tree_walker(node, link_node, linker);
	linker->ancestors = list_delete_last(linker->ancestors);
	return false;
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
		Linker linker = {.root = query->planstate,
						 .live_sources = palloc0(sizeof(List *))};

		link_node(query->planstate, &linker);
		MemoryContextSwitchTo(caller);
	}
}

void
bf_install_executor_hook(void)
{
	RegisterCustomScanMethods(&bf_build_methods);
	RegisterCustomScanMethods(&bf_scan_methods);
	next_executor_start = ExecutorStart_hook;
	ExecutorStart_hook = start_and_link;
}
