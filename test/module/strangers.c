/*
 * strangers.c
 *	  A table access method and a plan node, as other extensions might bring.
 */
#include "postgres.h"

#include "access/tableam.h"
#include "fmgr.h"
#include "nodes/extensible.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "utils/lsyscache.h"

PG_MODULE_MAGIC;

PGDLLEXPORT void _PG_init(void); /* NOLINT: fmgr.h declares it from 16 on */

/* Its pages are a heap's, but a scan sees only every other row of them. */
static bool
next_odd_row(TableScanDesc scan, ScanDirection direction, TupleTableSlot *slot)
{
	while (GetHeapamTableAmRoutine()->scan_getnextslot(scan, direction, slot))
	{
		if (ItemPointerGetOffsetNumber(&slot->tts_tid) % 2 == 1)
			return true;
	}
	return false;
}

PG_FUNCTION_INFO_V1(odd_rows_handler);
Datum
odd_rows_handler(PG_FUNCTION_ARGS)
{
	static TableAmRoutine routine;

	routine = *GetHeapamTableAmRoutine();
	routine.scan_getnextslot = next_odd_row;
	PG_RETURN_POINTER(&routine);
}

/* A table named "opaque" is read by a custom scan, which returns nothing. */
static void
opaque_begin(CustomScanState *node, EState *estate, int eflags)
{
}

static TupleTableSlot *
opaque_next(CustomScanState *node)
{
	return NULL;
}

static void
opaque_stop(CustomScanState *node)
{
}

static Node *
opaque_create_state(CustomScan *plan)
{
	static const CustomExecMethods methods = {
		"Opaque", opaque_begin, opaque_next, opaque_stop, opaque_stop};
	CustomScanState *state = makeNode(CustomScanState);

	state->methods = &methods;
	return (Node *) state;
}

static Plan *
opaque_plan(PlannerInfo *root, RelOptInfo *rel, CustomPath *path,
			List *targetlist, List *clauses, List *children)
{
	static const CustomScanMethods methods = {"Opaque", opaque_create_state};
	CustomScan *plan = makeNode(CustomScan);

	plan->scan.plan.targetlist = targetlist;
	plan->scan.scanrelid = rel->relid;
	plan->methods = &methods;
	return &plan->scan.plan;
}

static void
add_opaque_path(PlannerInfo *root, RelOptInfo *rel, Index relid,
				RangeTblEntry *entry)
{
	static const CustomPathMethods methods = {"Opaque", opaque_plan};
	CustomPath *path;

	if (entry->rtekind != RTE_RELATION ||
		strcmp(get_rel_name(entry->relid), "opaque") != 0)
		return;
	path = makeNode(CustomPath);
	path->path.pathtype = T_CustomScan;
	path->path.parent = rel;
	path->path.pathtarget = rel->reltarget;
	path->path.rows = rel->rows;
	path->methods = &methods;
	add_path(rel, &path->path);
}

void
_PG_init(void)
{
	set_rel_pathlist_hook = add_opaque_path;
}
