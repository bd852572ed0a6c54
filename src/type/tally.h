/*
 * tally.h
 *	  A set of hashes that drops repeats from a stream.
 */
#ifndef BF_TALLY_H
#define BF_TALLY_H

#include "filter/entries.h"

typedef struct Tally
{
	uint64 *slots;	/* open addressing; 0 is free */
	uint32 *copies; /* of each slot, if more than one may be kept */
	size_t nslots;	/* a power of two; one more slot stands for the hash 0 */
	size_t ndistinct;
	int max_copies;
} Tally;

extern void bf_tally_init(Tally *tally, size_t nexpected, int max_copies);
extern void bf_tally_clear(Tally *tally);
extern void bf_tally_free(Tally *tally);

/*
 * Copies to kept[] the hashes not yet seen max_copies times, and returns how
 * many.  The arrays may be the same.
 */
extern size_t bf_tally_thin(Tally *tally, const uint64 *hashes, size_t nhashes,
							uint64 *kept);

/* For a tally that keeps copies.  They stop at max_copies. */
extern void bf_tally_add(Tally *tally, uint64 hash, int64 ncopies);
extern int64 bf_tally_copies(const Tally *tally, uint64 hash);

/* The hashes that it has seen, in no order, with their copies that were kept.
 */
extern void bf_tally_list(const Tally *tally, BfEntries *entries);

#endif /* BF_TALLY_H */
