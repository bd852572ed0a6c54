/*
 * quotient_loops.h
 *	  The probe of quotient layers, compiled once for each instruction set.
 */
#ifndef BF_QUOTIENT_LOOPS_H
#define BF_QUOTIENT_LOOPS_H

#include "filter/quotient_block.h"

/* An instruction set brings its own bf_select_bit(). */
typedef int (*BfSelectBit)(uint64_t word, int nbelow);

/* The words that hold the buckets of a block that is not overfull. */
#define BF_BUCKET_WORDS 5

/*
 * Tests a fingerprint against the last ones of its bucket, as many as one word
 * holds, without a branch.  A bucket that has more is left to
 * bf_count_in_block().  "lowest" has the lowest bit of each remainder in a
 * word.
 */
BF_INLINE bool
bf_block_holds(const uint8_t *block, uint32_t size, int nbits, uint64_t lowest,
			   uint64_t fingerprint, BfSelectBit select)
{
	int bucket = (int) (fingerprint >> nbits);
	int nbelow = bucket;
	int nzeroes = 0;
	size_t word = 0;
	uint64_t zeroes;
	uint64_t position;
	uint64_t first;
	uint64_t differences;
	int run_bits;

#pragma GCC unroll 4
	for (size_t i = 0; i < BF_BUCKET_WORDS - 1; i++)
	{
		nzeroes += __builtin_popcountll(~bf_load(block + i * 8, 8));
		word += bucket >= nzeroes;
		nbelow = bucket >= nzeroes ? bucket - nzeroes : nbelow;
	}
	zeroes = ~bf_load(block + word * 8, 8);
	if (__builtin_expect(nbelow >= __builtin_popcountll(zeroes), 0))
		return bf_count_in_block(block, size, nbits, fingerprint) > 0;
	position = word * 64 + select(zeroes, nbelow);

	/*
	 * The ones just below that position.  Before a block lies the directory at
	 * least, and what is read of it is masked off.
	 */
	zeroes = ~bf_load(block + position / 8 - 7, 8) << (8 - position % 8) | 0xFF;
	run_bits = __builtin_clzll(zeroes);
	run_bits = (run_bits < (int) position ? run_bits : (int) position) * nbits;
	first = (position - bucket) * nbits;
	if (__builtin_expect(run_bits >= 56 || first > (uint64_t) size * 8, 0))
		return bf_count_in_block(block, size, nbits, fingerprint) > 0;

	/* A remainder that is equal leaves a field of zeroes, which borrows. */
	differences = bf_bits_at(block, (uint64_t) size * 8 - first, 56) ^
				  (fingerprint - ((uint64_t) bucket << nbits)) * lowest;
	return ((differences - lowest) & ~differences & lowest << (nbits - 1) &
			(((uint64_t) 1 << run_bits) - 1)) != 0;
}

/* The directory and the block each miss the cache, so each has a pass. */
BF_INLINE int
bf_quotient_probe_loop(const BfLayer *layer, const uint64_t *hashes,
					   int nhashes, uint16_t *hits, BfSelectBit select)
{
	BfQuotient quotient = bf_quotient_of(layer);
	uint8_t *cells = layer->cells;
	BfExtent extents[BF_BATCH];
	uint64_t lowest = 0;
	bool found[BF_BATCH];

	for (int bit = 0; bit < 56; bit += quotient.remainder_bits)
		lowest |= (uint64_t) 1 << bit;
	for (int i = 0; i < nhashes; i++)
	{
		extents[i] =
			bf_block_extent(&quotient, bf_block_of_hash(&quotient, hashes[i]),
							bf_fetch_from_memory, cells);
		__builtin_prefetch(cells + extents[i].offset);
		__builtin_prefetch(cells + extents[i].offset + extents[i].size - 1);
	}
	for (int i = 0; i < nhashes; i++)
	{
		found[i] = extents[i].size == 0 ||
				   bf_block_holds(cells + extents[i].offset, extents[i].size,
								  quotient.remainder_bits, lowest,
								  bf_fingerprint(&quotient, hashes[i]), select);
	}
	return bf_list_hits(found, nhashes, hits);
}

#endif /* BF_QUOTIENT_LOOPS_H */
