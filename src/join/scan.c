/*
 * scan.c
 *	  What the two forms of BloomScan share: their probes and statistics.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "storage/spin.h"

#include "join/join.h"
#include "join/range.h"
#include "join/scan.h"
#include "join/written.h"

typedef struct SharedStatistics
{
	slock_t mutex;
	ProbeStatistics probes[FLEXIBLE_ARRAY_MEMBER]; /* by position */
} SharedStatistics;

static void
add_probe(BloomScanState *scan, Probe *probe)
{
	probe->position = scan->nprobes;
	scan->probes[scan->nprobes++] = probe;
}

void
bf_scan_begin(BloomScanState *scan, TupleDesc descriptor)
{
	CustomScan *plan = (CustomScan *) scan->node.ss.ps.plan;
	List *tests = bf_find_membership_tests(&plan->scan);
	ExprContext *context = CreateExprContext(scan->node.ss.ps.state);
	List *ranges = bf_range_probes(plan->scan.plan.qual, descriptor, context);
	ListCell *cell;

	scan->probes =
		palloc((list_length(tests) + list_length(plan->custom_private) +
				list_length(ranges)) *
			   sizeof(Probe *));
	foreach(cell, tests)
		add_probe(scan, bf_written_probe(lfirst(cell), descriptor, context));
	foreach(cell, plan->custom_private)
		add_probe(scan, bf_join_probe(lfirst(cell), descriptor,
									  plan->scan.scanrelid != 0, context));
	foreach(cell, ranges)
		add_probe(scan, lfirst(cell));
}

Size
bf_scan_estimate_dsm(CustomScanState *node, ParallelContext *context)
{
	return MAXALIGN(offsetof(SharedStatistics, probes) +
					((BloomScanState *) node)->nprobes *
						sizeof(ProbeStatistics));
}

void
bf_scan_attach(CustomScanState *node, shm_toc *toc, void *memory)
{
	((BloomScanState *) node)->shared = memory;
}

void
bf_scan_initialize_dsm(CustomScanState *node, ParallelContext *context,
					   void *memory)
{
	memset(memory, 0, bf_scan_estimate_dsm(node, context));
	SpinLockInit(&((SharedStatistics *) memory)->mutex);
	bf_scan_attach(node, context->toc, memory);
}

static void
move_statistics(ProbeStatistics *to, ProbeStatistics *from)
{
	to->nchecked += from->nchecked;
	to->nremoved += from->nremoved;
	to->npauses += from->npauses;
	to->max_size = Max(to->max_size, from->max_size);
	to->form = Max(to->form, from->form);
	*from = (ProbeStatistics){0};
}

/* This comes after each FETCH too, and the shared memory goes soon after. */
void
bf_scan_shutdown(CustomScanState *node)
{
	BloomScanState *scan = (BloomScanState *) node;
	SharedStatistics *shared = scan->shared;

	for (int i = 0; shared != NULL && i < scan->nprobes; i++)
	{
		ProbeStatistics *own = &scan->probes[i]->statistics;
		ProbeStatistics *common = &shared->probes[scan->probes[i]->position];

		SpinLockAcquire(&shared->mutex);
		if (IsParallelWorker())
			move_statistics(common, own);
		else
			move_statistics(own, common);
		SpinLockRelease(&shared->mutex);
	}
	scan->shared = NULL;
}

static Node *
create_state(CustomScan *plan)
{
	return plan->scan.scanrelid != 0 ? bf_create_page_scan()
									 : bf_create_row_scan();
}

const CustomScanMethods bf_scan_methods = {"BloomScan", create_state};
