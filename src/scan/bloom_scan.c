/*
 * bloom_scan.c
 *	  What the two forms of BloomScan share: their probes and statistics.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "storage/spin.h"

#include "scan/plan_nodes.h"
#include "scan/predicate.h"
#include "scan/bloom_scan.h"
#include "scan/user_filter.h"

typedef struct SharedStatistics
{
	slock_t mutex;
	ProbeStatistics probes[FLEXIBLE_ARRAY_MEMBER]; /* by position */
} SharedStatistics;

/* Comparisons start last. */
void
bf_scan_add_filter(BloomScanState *scan, ScanFilter *probe)
{
	int i = probe->position = scan->nprobes++;

	for (; i > 0 && !probe->ops->is_qual && scan->probes[i - 1]->ops->is_qual;
		 i--)
		scan->probes[i] = scan->probes[i - 1];
	scan->probes[i] = probe;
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
			   sizeof(ScanFilter *));
	foreach(cell, tests)
		bf_scan_add_filter(scan,
						   bf_written_probe(lfirst(cell), descriptor, context));
	scan->descriptor = descriptor;
	scan->filter_context = context;
	foreach(cell, ranges)
		bf_scan_add_filter(scan, lfirst(cell));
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
