/*
 * key_source.h
 *	  The key sets of one hash join, from its build to the end of its probing.
 */
#ifndef BF_KEY_SOURCE_H
#define BF_KEY_SOURCE_H

#include "nodes/execnodes.h"

#include "join/shared_sets.h"
#include "scan/coder.h"

typedef enum SourcePhase
{
	/* No row has come since the join was started or restarted. */
	SOURCE_IDLE,

	/* Build rows are coming, and their keys go into the sets. */
	SOURCE_COLLECTING,

	/* This process has handed its keys to the others, and has no sets. */
	SOURCE_PUBLISHED,

	/* The sets are finished, and cover the whole hash table. */
	SOURCE_READY,

	/* This hash table has no sets: they were not worth making, or are freed. */
	SOURCE_ABSENT
} SourcePhase;

typedef struct KeySource
{
	SourcePhase phase;
	HashJoinState *join; /* NULL under EvalPlanQual, which filters nothing */
	bool is_rescanned;
	List *masks;
	Coder *coders; /* by key */

	MemoryContext context; /* of the sets */
	KeySet *sets;		   /* one for each mask */
	uint64 nrows;		   /* that this process has collected */

	/* Under Parallel Hash, until the node is shut down. */
	SharedSets *shared;
	dsa_area *area;

	/* The scans that use the sets, and have yet to reach their end. */
	int nconsumers;

	/* What the latest sets saved, less their cost; and what came of that. */
	double balance;
	int builds_to_skip;
	int last_skip;

	/* The query's sources that hold memory.  They share one list. */
	List **live;
} KeySource;

/*
 * Called before the first build row.  The phase then says whether to
 * collect.
 */
extern void bf_start_source(KeySource *source);

/* Gives up on this build: its keys have become too many to be repaid. */
extern void bf_abandon_source(KeySource *source);

/* Called once the last build row has been collected. */
extern void bf_finish_source(KeySource *source);

/*
 * One of the sets, or NULL unless it is sure to cover the join's present hash
 * table.  It is valid only until the caller returns a row.
 */
extern const KeySet *bf_source_set(KeySource *source, int index);

/* One of the nconsumers has reached its end, for good. */
extern void bf_leave_source(KeySource *source);

#endif /* BF_KEY_SOURCE_H */
