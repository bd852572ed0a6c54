/*
 * ribbon_cells.h
 *	  A ribbon layer: where a key's equation lies, and what it says.
 *
 * A ribbon (Dillinger and Walzer, 2021) is the solution of a system of linear
 * equations over bits.  Each key gives one equation for each column: the XOR of
 * some of 64 adjacent slots must be a bit of its fingerprint.  An absent key
 * satisfies each by chance, so n columns let 2^-n through, in little over n
 * bits a key.
 *
 * The more keys a system has, the more spare slots it needs to be solvable.  So
 * the keys are split by hash into shards of about two thousand, each with slots
 * in proportion to its keys, and a seed under which it could be solved.  That
 * also bounds the memory of a build.
 *
 * The cells are a table of the shards, and then segments of 64 slots, with one
 * word for each column.  The first segments are "narrow": they lack the last
 * column, which gives the rates between the powers of two.
 */
#ifndef BF_RIBBON_CELLS_H
#define BF_RIBBON_CELLS_H

#include "filter/layer.h"

#define BF_RIBBON_WIDTH 64
#define BF_KEYS_PER_SHARD 2048

/* A shard's first slot in four bytes, and its seed in one. */
#define BF_SHARD_ENTRY_SIZE 5

/* What a probe reads: an entry, and the next one's first slot. */
#define BF_SHARD_READ_SIZE 9

/* The seed of a shard that could not be solved, and lets every key through. */
#define BF_OPEN_SEED 255

/* A probe tests so many columns at a time, and words of padding allow that. */
#define BF_COLUMN_GROUP 8

/* What follows from the descriptor. */
typedef struct BfRibbon
{
	uint32_t nshards;
	uint32_t nsegments;
	uint32_t nnarrow;
	int ncolumns;
	size_t table_size;
} BfRibbon;

typedef struct BfShard
{
	uint32_t first_slot;
	uint32_t nslots; /* more than BF_RIBBON_WIDTH, unless it is open */
	unsigned seed;
} BfShard;

typedef struct BfEquation
{
	uint64_t coefficients; /* bit i stands for the slot at start + i */
	uint32_t start;
	uint32_t fingerprint; /* bit i is the result in column i */
} BfEquation;

BF_INLINE BfRibbon
bf_ribbon_of(const BfLayer *layer)
{
	uint32_t nshards = (layer->nkeys - 1) / BF_KEYS_PER_SHARD + 1;

	return (BfRibbon){
		nshards, layer->nsegments,
		(uint32_t) ((uint64_t) layer->nsegments * layer->narrow_share / 256),
		layer->ncolumns, (size_t) nshards * BF_SHARD_ENTRY_SIZE + 4};
}

BF_INLINE int
bf_segment_columns(const BfRibbon *ribbon, uint32_t segment)
{
	return ribbon->ncolumns - (segment < ribbon->nnarrow);
}

BF_INLINE uint64_t
bf_segment_offset(const BfRibbon *ribbon, uint32_t segment)
{
	uint32_t nnarrow = segment < ribbon->nnarrow ? segment : ribbon->nnarrow;

	return ribbon->table_size +
		   ((uint64_t) segment * ribbon->ncolumns - nnarrow) * 8;
}

BF_INLINE BfShard
bf_read_shard(const uint8_t *entry)
{
	uint32_t first_slot = (uint32_t) bf_load(entry, 4);

	return (BfShard){first_slot,
					 (uint32_t) bf_load(entry + BF_SHARD_ENTRY_SIZE, 4) -
						 first_slot,
					 entry[4]};
}

/*
 * Its start is counted from the shard's first slot.  The last start is given
 * the equations of 32 more, so that the slots after it are used too.  That
 * relieves the rest of the shard, and takes a third off the time to solve it.
 */
BF_INLINE BfEquation
bf_equation(BfShard shard, uint64_t hash)
{
	uint64_t first =
		bf_next_draw(hash + shard.seed * UINT64_C(0xD1342543DE82EF95));
	uint32_t last_start = shard.nslots - BF_RIBBON_WIDTH - 1;
	uint32_t start =
		(uint32_t) (((first >> 32) * (shard.nslots - BF_RIBBON_WIDTH / 2)) >>
					32);

	return (BfEquation){bf_next_draw(first) | 1,
						start < last_start ? start : last_start,
						(uint32_t) hash};
}

/* An equation as a probe needs it: split between two adjacent segments. */
typedef struct BfRibbonTest
{
	uint64_t low;
	uint64_t high;
	uint32_t offset; /* of the first segment in the cells */
	uint32_t fingerprint;
	int ncolumns; /* of that segment */
} BfRibbonTest;

BF_INLINE BfRibbonTest
bf_ribbon_test(const BfRibbon *ribbon, uint64_t hash, BfFetch fetch,
			   void *source)
{
	BfShard shard = bf_read_shard(
		fetch(source, bf_scale(hash, ribbon->nshards) * BF_SHARD_ENTRY_SIZE,
			  BF_SHARD_READ_SIZE));
	BfEquation equation = bf_equation(shard, hash);
	uint32_t slot = shard.first_slot + equation.start;
	unsigned shift = slot % BF_RIBBON_WIDTH;
	uint32_t segment = slot / BF_RIBBON_WIDTH;

	/* Only a damaged table points past the end.  This test always passes. */
	if (__builtin_expect(
			shard.seed == BF_OPEN_SEED || segment > ribbon->nsegments - 2, 0))
		return (BfRibbonTest){.offset = (uint32_t) ribbon->table_size,
							  .ncolumns = 1};
	return (BfRibbonTest){equation.coefficients << shift,
						  equation.coefficients >> 1 >> (63 - shift),
						  (uint32_t) bf_segment_offset(ribbon, segment),
						  equation.fingerprint,
						  bf_segment_columns(ribbon, segment)};
}

/* The results of so many columns from the first on, given the two segments. */
BF_INLINE uint32_t
bf_column_results(const BfRibbonTest *test, const uint8_t *segments, int first,
				  int ncolumns)
{
	const uint8_t *word = segments + (size_t) first * 8;
	size_t stride = (size_t) test->ncolumns * 8;
	uint32_t results = 0;

#pragma GCC unroll 8
	for (int i = 0; i < ncolumns; i++, word += 8)
		results |= (uint32_t) __builtin_parityll(
					   (bf_load(word, 8) & test->low) ^
					   (bf_load(word + stride, 8) & test->high))
				   << i;
	return results;
}

/* Do the results from that column on agree with the fingerprint? */
BF_INLINE bool
bf_results_agree(const BfRibbonTest *test, uint32_t results, int first,
				 int ncolumns)
{
	uint32_t columns = ((uint32_t) 1 << test->ncolumns) - 1;

	return ((results ^ test->fingerprint >> first) & columns >> first &
			(((uint64_t) 1 << ncolumns) - 1)) == 0;
}

#endif /* BF_RIBBON_CELLS_H */
