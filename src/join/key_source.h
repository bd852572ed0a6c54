/*
 * key_source.h
 *	  Whatever makes key sets: a hash join's build, or a key scan.
 */
#ifndef BF_KEY_SOURCE_H
#define BF_KEY_SOURCE_H

#include "nodes/pg_list.h"

#include "join/key_set.h"

typedef struct KeySource KeySource;

typedef struct KeySourceOps
{
	/*
	 * The set for a mask, or NULL unless it is sure to hold every key that can
	 * match.  It is valid only until the caller returns a row.  "stake" is the
	 * work, since its last call, that a set could have spared the caller.
	 */
	const KeySet *(*get_set)(KeySource *source, uint32 mask, double stake);

	/* The last consumer has reached its end, for good. */
	void (*release)(KeySource *source);

	/* Optional.  As a ScanFilter's describe_key_scan(). */
	char *(*describe)(KeySource *source);
} KeySourceOps;

struct KeySource
{
	const KeySourceOps *ops;
	List *equalities; /* see join_plan.h */

	/* The KeyBounds that the plan asks for.  They last as long as the sets. */
	List *bounds;

	/* Those that use the sets, and have yet to reach their end. */
	int nconsumers;

	/* The rows whose keys are in the latest sets, and what those have saved. */
	uint64 nrows;
	double balance;
};

#endif /* BF_KEY_SOURCE_H */
