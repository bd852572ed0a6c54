/*
 * hash_source.h
 *	  The key sets of one hash join, from its build to the end of its probing.
 */
#ifndef BF_HASH_SOURCE_H
#define BF_HASH_SOURCE_H

#include "nodes/execnodes.h"

#include "join/key_source.h"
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

typedef struct HashSource
{
	KeySource base; /* its nrows are those that this process has collected */
	SourcePhase phase;
	HashJoinState *join; /* NULL under EvalPlanQual, which filters nothing */
	List *masks;
	List *budgets;
	Coder *coders; /* by key */

	MemoryContext context; /* of the sets */
	KeySet *sets;		   /* one for each mask */

	/* Under Parallel Hash, until the node is shut down. */
	SharedSets *shared;
	dsa_area *area;

	/* What came of sets whose balance, less their cost, was a loss. */
	int builds_to_skip;
	int last_skip;

	/* The query's sources that hold memory.  They share one list. */
	List **live;
} HashSource;

extern const KeySourceOps bf_hash_source_ops;

/*
 * Called before the first build row.  The phase then says whether to
 * collect.
 */
extern void bf_start_source(HashSource *source);

/* Gives up on this build: its keys have become too many to be repaid. */
extern void bf_abandon_source(HashSource *source);

/* Called once the last build row has been collected. */
extern void bf_finish_source(HashSource *source);

#endif /* BF_HASH_SOURCE_H */
