/*
 * match.h
 *	  Asks an index whether any row may satisfy some equalities.
 */
#ifndef BF_MATCH_H
#define BF_MATCH_H

#include "access/skey.h"
#include "utils/rel.h"

/* The one strategy of the operator class. */
#define BF_EQUAL_STRATEGY 1

/*
 * The keys may be arrays.  The answer is true unless there is one for each
 * column.  Leaks into the current context.
 */
extern bool bf_index_may_match(Relation index, const ScanKeyData *keys,
							   int nkeys);

#endif /* BF_MATCH_H */
