/*
 * key_scan.c
 *	  BloomKeyScan: reads a table a second time, for the keys that can match.
 *
 * Its one set depends on no parameter that changes, so no rescan outdates it.
 * It runs when its consumers have enough at stake, and at most once.  So a
 * query that never gets that far pays nothing.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "join/join_plan.h"
#include "join/key_bounds.h"
#include "join/key_scan.h"
#include "join/statistics.h"
#include "join/table_keys.h"
#include "scan/plan_version.h"
#include "scan/wrapper.h"
#include "settings.h"

/* It runs once so many times its price is at stake. */
#define STAKE_PER_PRICE 3

typedef struct KeyScanState
{
	CustomScanState node;
	KeySource source;
	double stake;
	double price; /* negative until it is asked for */
	bool is_ready;
	KeySet set;
} KeyScanState;

static KeyScanState *
state_of(KeySource *source)
{
	return (KeyScanState *) ((char *) source - offsetof(KeyScanState, source));
}

static List *
private_of(const KeyScanState *scan, enum KeyScanPrivate field)
{
	return list_nth(((CustomScan *) scan->node.ss.ps.plan)->custom_private,
					field);
}

static List *
plan_of(const KeyScanState *scan)
{
	return private_of(scan, KEY_SCAN_PLAN);
}

KeySource *
bf_key_scan_source(CustomScanState *node)
{
	return &((KeyScanState *) node)->source;
}

/* The tables may have grown since a cached plan was made. */
double
bf_key_scan_price(KeySource *source)
{
	KeyScanState *scan = state_of(source);

	if (scan->price < 0)
		scan->price =
			bf_may_read_keys(plan_of(scan))
				? bf_reading_cost(plan_of(scan),
								  scan->node.ss.ps.state->es_range_table)
				: 0;
	return scan->price;
}

void
bf_run_key_scan(KeySource *source)
{
	KeyScanState *scan = state_of(source);
	EState *estate = scan->node.ss.ps.state;
	MemoryContext context = AllocSetContextCreate(
		estate->es_query_cxt, "BloomKeyScan", ALLOCSET_DEFAULT_SIZES);

	Assert(scan->price > 0);
	scan->price = 0;
	source->bounds = bf_start_bounds(
		source->equalities, private_of(scan, KEY_SCAN_BUDGETS), context);
	scan->is_ready = bf_read_keys(plan_of(scan), estate, context, &scan->set,
								  source->bounds, &source->nrows);
	if (!scan->is_ready)
		MemoryContextDelete(context);
	bf_count_statistic(STAT_FILTERS_BUILT, scan->is_ready);
	bf_count_statistic(STAT_KEY_SCANS, scan->is_ready);
}

/* Under SERIALIZABLE, an index would add a lock to the query's. */
GateIndexes *
bf_key_scan_indexes(KeySource *source, List *looked_up)
{
	KeyScanState *scan = state_of(source);

	Assert(scan->price > 0);
	return IsolationIsSerializable()
			   ? NULL
			   : bf_open_gate_indexes(plan_of(scan), looked_up,
									  scan->node.ss.ps.state);
}

static const KeySet *
key_scan_get_set(KeySource *source, uint32 mask, double stake)
{
	KeyScanState *scan = state_of(source);

	scan->stake += stake;
	if (stake > 0 && bf_key_scan_price(source) > 0 &&
		(scan->stake >= STAKE_PER_PRICE * scan->price || bf_is_forced()))
		bf_run_key_scan(source);
	return scan->is_ready && bf_key_set_is_current(&scan->set) ? &scan->set
															   : NULL;
}

static void
key_scan_release(KeySource *source)
{
	KeyScanState *scan = state_of(source);

	if (scan->is_ready)
		MemoryContextDelete(scan->set.context);
	scan->is_ready = false;
}

static char *
key_scan_describe(KeySource *source)
{
	KeyScanState *scan = state_of(source);

	return bf_describe_tables(plan_of(scan),
							  scan->node.ss.ps.state->es_range_table);
}

static const KeySourceOps key_scan_ops = {
	.get_set = key_scan_get_set,
	.release = key_scan_release,
	.describe = key_scan_describe,
};

static void
key_scan_begin(CustomScanState *node, EState *estate, int eflags)
{
	KeyScanState *scan = (KeyScanState *) node;

	scan->source.ops = &key_scan_ops;
	scan->source.equalities = list_nth(plan_of(scan), KEY_SCAN_EQUALITIES);
	scan->price = -1;
}

/* It holds nothing but memory between two calls. */
static void
key_scan_end(CustomScanState *node)
{
}

static const CustomExecMethods key_scan_exec_methods = {
	.CustomName = "BloomKeyScan",
	.BeginCustomScan = key_scan_begin,
	.EndCustomScan = key_scan_end,
};

static Node *
create_key_scan_state(CustomScan *plan)
{
	bf_check_plan_stamp(plan);
	return bf_make_state(sizeof(KeyScanState), &key_scan_exec_methods);
}

const CustomScanMethods bf_key_scan_methods = {"BloomKeyScan",
											   create_key_scan_state};
