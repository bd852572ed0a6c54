/*
 * entries.h
 *	  Hashes in ascending order, from which some kinds of layer are made.
 */
#ifndef BF_ENTRIES_H
#define BF_ENTRIES_H

#include <stdbool.h>

#include "filter/hash.h"

typedef struct BfEntry
{
	uint64_t hash;
	int64_t count; /* of occurrences; negative to take them out */
} BfEntry;

/* An array in the host's memory.  It starts zeroed. */
typedef struct BfEntries
{
	BfEntry *items;
	size_t length;
	size_t capacity;
} BfEntries;

/* Makes room for so many in all, and returns the items. */
extern BfEntry *bf_entries_reserve(BfEntries *entries, size_t capacity);
extern void bf_entries_free(BfEntries *entries);

/* By hash.  The spare array is only for its room. */
extern void bf_entries_sort(BfEntries *entries, BfEntries *spare);

/* Gives entries in ascending order, a chunk at a time. */
typedef struct BfStream BfStream;

struct BfStream
{
	const BfEntry *next;
	const BfEntry *end;

	/* Sets those two to the next chunk, or returns false.  May be NULL. */
	bool (*refill)(BfStream *stream);
};

/* Hashes are sorted in groups that fit the CPU's cache, by their top byte. */
#define BF_NGROUPS 256

/*
 * Copies fewer than 2^32 hashes so that group g begins at starts[g], and sets
 * starts[BF_NGROUPS] to their number.
 */
extern void bf_group_hashes(const uint64_t *hashes, size_t nhashes,
							uint64_t *grouped, uint32_t *starts);

/* A stream of an array's hashes, each with the same count.  Repeats stay. */
typedef struct BfSortedHashes
{
	BfStream stream;
	uint64_t *grouped;
	uint32_t starts[BF_NGROUPS + 1];
	int next_group;
	int64_t count;
	BfEntries sorted;
	BfEntries spare;
} BfSortedHashes;

extern void bf_start_sorted(BfSortedHashes *sorted, const uint64_t *hashes,
							size_t nhashes, int64_t count);
extern void bf_end_sorted(BfSortedHashes *sorted);

/* Scales a hash to a number below the limit, keeping their order. */
BF_INLINE uint64_t
bf_scale(uint64_t hash, uint64_t limit)
{
	return XXH_mult64to128(hash, limit).high64;
}

/*
 * With the hashes scaled to nparts parts, takes the entries of the next part
 * that has any.  Returns its number, or nparts at the end.
 */
extern uint32_t bf_take_part(BfStream *stream, uint32_t nparts,
							 BfEntries *part);

#endif /* BF_ENTRIES_H */
