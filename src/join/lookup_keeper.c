/*
 * lookup_keeper.c
 *	  Decides when a gate on a look-up runs its key scan.
 *
 * Such plans come from estimates that can be wrong forty times over.  So we go
 * by the buffers that look-ups have really touched, which unlike a clock give
 * the same decision on every run.  The key scan must pass two tests:
 *
 * - It should be repaid by the misses that are still to come.  The progress of
 *	 the scan that drives the look-ups says how many those are.
 * - It must be small beside the work that the query has done or is sure to do.
 *	 That bounds the loss if no more misses come after all.
 *
 * A bloomfilter index costs nothing to build, so it is used at once.  It knows
 * nothing of quals, of other keys or of deleted rows, so we go on watching the
 * look-ups that it lets through.
 */
#include "postgres.h"

#include "access/relscan.h"
#include "executor/executor.h"
#include "executor/instrument.h"
#include "storage/bufmgr.h"

#include "join/gate_keeper.h"
#include "join/join_plan.h"
#include "join/key_scan.h"
#include "scan/costs.h"
#include "scan/heap_scan.h"
#include "settings.h"

/* Restarting a scan; and each buffer on the way down an index. */
#define RESTART_COST 100
#define INDEX_BUFFER_COST 90

/* Buffers past so many hold rows that failed the quals, and lie anywhere. */
#define DESCENT_BUFFERS 4
#define HEAP_BUFFER_COST 300

/* The misses are reviewed each time that they have cost this much more. */
#define REVIEW_COST 20000

/* The expected saving must be so many times the price. */
#define GAIN_MARGIN 1.5

/*
 * The price may be this share of the query's work.  It is less if the key scan
 * leaves out a qual, since that qual may be why the look-ups miss.
 */
#define AFFORDABLE_SHARE 0.25
#define AFFORDABLE_SHARE_IF_LOOSE 0.05

typedef struct LookupKeeper
{
	GateKeeper base;
	ScanState *driver;
	List *options;
	List *looked_up;
	bool uses_index;
	bool has_sought_indexes;

	double spent;  /* on finding the first row of each run, or its lack */
	double wasted; /* the part of that which found nothing */
	uint64 nmisses;
	double next_review;
	double driver_work; /* negative until it is asked for */
} LookupKeeper;

typedef struct BufferCounts
{
	int64 nused;
	int64 nread; /* among those */
} BufferCounts;

static inline BufferCounts
buffers_so_far(void)
{
	int64 nread =
		pgBufferUsage.shared_blks_read + pgBufferUsage.local_blks_read;

	return (BufferCounts){pgBufferUsage.shared_blks_hit +
							  pgBufferUsage.local_blks_hit + nread,
						  nread};
}

static inline int64
cost_of_buffers_since(const LookupKeeper *keeper, BufferCounts before)
{
	BufferCounts now = buffers_so_far();
	int64 nused = now.nused - before.nused;
	int64 ndescent = Min(nused, DESCENT_BUFFERS);

	return (now.nread - before.nread) * BF_READ_COST +
		   (keeper->uses_index ? ndescent * INDEX_BUFFER_COST +
									 (nused - ndescent) * HEAP_BUFFER_COST
							   : nused * BF_SERVER_PAGE_COST);
}

static bool
key_scan_would_pay(LookupKeeper *keeper, double price)
{
	TableScanDesc scan =
		keeper->driver != NULL ? keeper->driver->ss_currentScanDesc : NULL;
	double progress = scan != NULL ? bf_heap_progress(scan) : 0;
	double share = list_nth_int(keeper->options, LOOKUP_IS_LOOSE)
					   ? AFFORDABLE_SHARE_IF_LOOSE
					   : AFFORDABLE_SHARE;

	if (progress > 0 && keeper->driver_work < 0)
	{
		double npages = RelationGetNumberOfBlocks(scan->rs_rd);

		keeper->driver_work =
			npages * (BF_SERVER_PAGE_COST + bf_uncached_page_cost(npages)) /
			list_nth_int(keeper->options, LOOKUP_NPROCESSES);
	}

	/* If nothing tells how far the query is, take it to be halfway. */
	if (progress == 0)
		progress = 0.5;
	return keeper->wasted * (1 - progress) / progress >= GAIN_MARGIN * price &&
		   price <= share * (keeper->spent + Max(keeper->driver_work, 0));
}

static void
start_counting_misses(LookupKeeper *keeper)
{
	keeper->wasted = 0;
	keeper->nmisses = 0;
	keeper->next_review = bf_is_forced() ? 0 : REVIEW_COST;
}

/* Returns whether it has found any. */
static bool
seek_indexes(LookupKeeper *keeper)
{
	GateKeeper *base = &keeper->base;

	keeper->has_sought_indexes = true;
	base->indexes = bf_key_scan_indexes(base->key_scan, keeper->looked_up);
	if (base->indexes == NULL)
		return false;
	start_counting_misses(keeper);
	return true;
}

static void
review_misses(LookupKeeper *keeper)
{
	KeySource *source = keeper->base.key_scan;
	double price = bf_key_scan_price(source);

	keeper->next_review = keeper->wasted + REVIEW_COST;
	keeper->base.miss_cost = keeper->wasted / (double) keeper->nmisses;
	if (price > 0)
	{
		if (!keeper->has_sought_indexes && seek_indexes(keeper))
			return;
		if (!bf_is_forced() && !key_scan_would_pay(keeper, price))
			return;
		bf_run_key_scan(source);
	}

	/* A scan on the outer side may have run it already. */
	keeper->base.set = source->ops->get_set(source, 0, 0);
	keeper->base.is_watching = false;
}

static TupleTableSlot *
fetch_and_count(GateKeeper *base, PlanState *child, bool is_first)
{
	LookupKeeper *keeper = (LookupKeeper *) base;
	BufferCounts before;
	int64 cost;
	TupleTableSlot *slot;

	if (!is_first)
		return ExecProcNode(child);
	bf_count_watched_run(base);
	before = buffers_so_far();
	slot = ExecProcNode(child);
	cost = RESTART_COST + cost_of_buffers_since(keeper, before);

	keeper->spent += (double) cost;
	if (TupIsNull(slot))
	{
		keeper->wasted += (double) cost;
		keeper->nmisses++;
		base->nruns_without_miss = 0;
		if (keeper->wasted >= keeper->next_review)
			review_misses(keeper);
	}
	return slot;
}

GateKeeper *
bf_lookup_keeper(List *gate_private, KeySource *key_scan, ScanState *driver)
{
	LookupKeeper *keeper = palloc0(sizeof(LookupKeeper));

	keeper->base.fetch = fetch_and_count;
	keeper->base.key_scan = key_scan;
	keeper->driver = driver;
	keeper->options = list_nth(gate_private, GATE_OPTIONS);
	keeper->looked_up = list_nth(gate_private, GATE_KEYS);
	keeper->uses_index = list_nth_int(keeper->options, LOOKUP_USES_INDEX);
	start_counting_misses(keeper);
	keeper->driver_work = -1;

	/* A gate never knows that its last run has come. */
	key_scan->nconsumers++;
	return &keeper->base;
}
