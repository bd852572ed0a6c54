/*
 * replay_keeper.c
 *	  Collects the keys of a nested loop's inner side, if it is always the same.
 *
 * Such a loop tests each outer row against all the inner rows.  One whole run
 * shows us every key, whatever the rows come from, so no table is read again.
 * A loop that runs once or twice, or always stops at a match, is left alone.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "join/gate_keeper.h"
#include "join/join_plan.h"
#include "join/row_key.h"
#include "join/statistics.h"
#include "scan/costs.h"
#include "settings.h"

/* Collecting may cost this share of what the whole runs so far have. */
#define AFFORDABLE_SHARE 0.2

typedef struct ReplayKeeper
{
	GateKeeper base;
	List *gate_private;
	EState *estate;
	uint64 nrows; /* of the current run */
	double spent; /* on whole runs, since the last try at collecting */
	bool is_due;  /* the next run is to be collected */
	bool is_collecting;

	/* These are set up for the first try. */
	RowKey key;
	ExprContext *row;
	MemoryContext set_context;
	KeySet set;
} ReplayKeeper;

static void
start_collecting(ReplayKeeper *keeper)
{
	List *equalities = list_nth(keeper->gate_private, GATE_EQUALITIES);

	if (keeper->row == NULL)
	{
		MemoryContext caller =
			MemoryContextSwitchTo(keeper->estate->es_query_cxt);

		keeper->key = bf_row_key(
			equalities, list_nth(keeper->gate_private, GATE_CHILD_KEYS),
			SOURCE_SIDE);
		keeper->row = CreateExprContext(keeper->estate);
		keeper->set_context = AllocSetContextCreate(
			CurrentMemoryContext, "BloomGate", ALLOCSET_DEFAULT_SIZES);
		MemoryContextSwitchTo(caller);
	}
	MemoryContextReset(keeper->set_context);
	bf_key_set_init(&keeper->set, bf_codes_are_integers(equalities),
					keeper->set_context);
	keeper->spent = 0;
}

static void
end_whole_run(ReplayKeeper *keeper)
{
	double nrows = (double) keeper->nrows;
	int key_cost = list_nth_int(list_nth(keeper->gate_private, GATE_OPTIONS),
								REPLAY_KEY_COST);

	keeper->base.miss_cost = nrows * BF_JOIN_COST;
	keeper->base.nruns_without_miss = 0;
	keeper->spent += keeper->base.miss_cost;
	keeper->is_due =
		bf_is_forced() ||
		BF_KEY_SET_COST + nrows * (BF_ROW_COST + BF_COLLECT_COST + key_cost) <=
			AFFORDABLE_SHARE * keeper->spent;
	if (!keeper->is_collecting)
		return;
	bf_key_set_finish(&keeper->set);
	bf_count_statistic(STAT_FILTERS_BUILT, 1);
	keeper->base.set = &keeper->set;
}

static TupleTableSlot *
fetch_and_collect(GateKeeper *base, PlanState *child, bool is_first)
{
	ReplayKeeper *keeper = (ReplayKeeper *) base;
	TupleTableSlot *slot = ExecProcNode(child);
	uint64 code;

	if (is_first)
	{
		bf_count_watched_run(base);
		keeper->nrows = 0;
		keeper->is_collecting = keeper->is_due;
		keeper->is_due = false;
		if (keeper->is_collecting)
			start_collecting(keeper);
	}
	if (TupIsNull(slot))
	{
		end_whole_run(keeper);
		return NULL;
	}
	keeper->nrows++;
	if (keeper->is_collecting)
	{
		ResetExprContext(keeper->row);
		keeper->row->ecxt_outertuple = slot;
		if (bf_code_row(&keeper->key, keeper->row, &code))
			bf_key_set_add(&keeper->set, code);
	}
	return slot;
}

/* The rows may be others now, so everything starts afresh. */
static void
forget_rows(GateKeeper *base)
{
	ReplayKeeper *keeper = (ReplayKeeper *) base;

	base->set = NULL;
	keeper->is_due = false;
	keeper->spent = 0;
}

GateKeeper *
bf_replay_keeper(List *gate_private, EState *estate)
{
	ReplayKeeper *keeper = palloc0(sizeof(ReplayKeeper));

	keeper->base.fetch = fetch_and_collect;
	keeper->base.notice_change = forget_rows;
	keeper->gate_private = gate_private;
	keeper->estate = estate;
	return &keeper->base;
}
