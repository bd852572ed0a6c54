/*
 * shared_sets.h
 *	  Carries the parts of key sets between the processes of a Parallel Hash.
 */
#ifndef BF_SHARED_SETS_H
#define BF_SHARED_SETS_H

#include "nodes/pg_list.h"
#include "storage/spin.h"
#include "utils/dsa.h"

#include "join/key_set.h"

/* It lies in the plan's shared memory.  The fields are private. */
typedef struct SharedSets
{
	slock_t mutex;
	dsa_pointer parts;
	uint64 nrows; /* that the parts were collected from */
	int nmerging;
	bool is_discarded;
} SharedSets;

extern void bf_init_shared_sets(SharedSets *shared);

/* Adds this process's unfinished sets and its bounds, of so many rows. */
extern void bf_publish_sets(SharedSets *shared, dsa_area *area, KeySet *sets,
							int nsets, List *bounds, uint64 nrows);

/*
 * Adds all the parts to these empty sets and bounds.  Returns false, and they
 * are then useless, if the parts cannot be trusted to cover so many rows.
 */
extern bool bf_merge_sets(SharedSets *shared, dsa_area *area, KeySet *sets,
						  List *bounds, double table_rows);

/* Frees the parts, as soon as no one is reading them.  Later merges fail. */
extern void bf_discard_sets(SharedSets *shared, dsa_area *area);

#endif /* BF_SHARED_SETS_H */
