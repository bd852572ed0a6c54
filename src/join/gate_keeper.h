/*
 * gate_keeper.h
 *	  What watches a gate's child, and gets the gate a set when that would pay.
 */
#ifndef BF_GATE_KEEPER_H
#define BF_GATE_KEEPER_H

#include "nodes/execnodes.h"

#include "join/gate_index.h"
#include "join/key_source.h"

/* After a sample of runs on which a gate was of no use, so many simply pass. */
#define BF_GATE_SAMPLE_RUNS 64
#define BF_GATE_PAUSE_RUNS 1024

typedef struct GateKeeper GateKeeper;

struct GateKeeper
{
	/*
	 * Fetches the child's next row on the gate's behalf, while is_watching
	 * and there is no set.  "is_first" says that a run of the child begins.
	 */
	TupleTableSlot *(*fetch)(GateKeeper *keeper, PlanState *child,
							 bool is_first);

	/* Optional.  Parameters have changed that the child depends on. */
	void (*notice_change)(GateKeeper *keeper);

	bool is_watching; /* set by whoever links the gate */
	int pause;		  /* runs that are neither to be watched nor tested */
	int nruns_without_miss;
	const KeySet *set;	  /* NULL until there is one */
	GateIndexes *indexes; /* to go by until then, or NULL */
	double miss_cost;	  /* of a run that finds nothing */
	KeySource *key_scan;  /* for EXPLAIN, if the set comes from one */
};

/* For a keeper, as a run begins.  It zeroes nruns_without_miss at a miss. */
static inline void
bf_count_watched_run(GateKeeper *keeper)
{
	if (++keeper->nruns_without_miss <= BF_GATE_SAMPLE_RUNS)
		return;
	keeper->nruns_without_miss = 0;
	keeper->pause = BF_GATE_PAUSE_RUNS;
}

/* For a child that looks up its parameters.  The driver may be NULL. */
extern GateKeeper *bf_lookup_keeper(List *gate_private, KeySource *key_scan,
									ScanState *driver);

/* For a child that gives the same rows each time, for a nested loop to test. */
extern GateKeeper *bf_replay_keeper(List *gate_private, EState *estate);

#endif /* BF_GATE_KEEPER_H */
