/*
 * quotient_block.h
 *	  A quotient layer's blocks: finding a key's, and reading and writing one.
 *
 * A quotient filter (Bender et al., 2012) is a sorted multiset of fingerprints.
 * A fingerprint's high part, its bucket, is told by where it lies, and only its
 * remainder is stored.  A value is written whole in any case, so ours leaves no
 * free slots among them, and cannot run out of any.
 *
 * The cells are a directory, and then the blocks.  A block holds the distinct
 * fingerprints of 128 buckets, as these bits:
 *
 * - for each bucket, a one for each of its fingerprints, and a zero;
 * - for each fingerprint that occurs more than once, which one it is and how
 *	 often, in Elias's gamma code;
 * - zeroes, up to a whole number of bytes;
 * - the remainders, the first one last.  So a probe need not know their number.
 *
 * The directory gives the bytes that the blocks before each take beyond what
 * empty ones would.  So an empty layer is all zeroes.
 */
#ifndef BF_QUOTIENT_BLOCK_H
#define BF_QUOTIENT_BLOCK_H

#include "filter/layer.h"

#define BF_BUCKET_BITS 7
#define BF_BLOCK_BUCKETS (1 << BF_BUCKET_BITS)
#define BF_EMPTY_BLOCK_SIZE (BF_BLOCK_BUCKETS / 8)

/* Zeroes after the last block, so that a probe can read whole words. */
#define BF_QUOTIENT_PADDING 24

/* A count that reaches this stays there. */
#define BF_QUOTIENT_MAX_COUNT INT32_MAX

/* What follows from the descriptor. */
typedef struct BfQuotient
{
	uint32_t nblocks;
	int remainder_bits;
	uint64_t nfingerprints; /* that there could be */
	size_t directory_size;
	size_t size;
} BfQuotient;

/* Where a block lies in the cells.  A size of 0 means a damaged directory. */
typedef struct BfExtent
{
	uint32_t offset;
	uint32_t size;
} BfExtent;

BF_INLINE BfQuotient
bf_quotient_of(const BfLayer *layer)
{
	uint32_t nblocks = (layer->nkeys - 1) / layer->keys_per_block + 1;

	return (BfQuotient){nblocks, layer->remainder_bits,
						(uint64_t) nblocks
							<< (BF_BUCKET_BITS + layer->remainder_bits),
						((size_t) nblocks + 1) * 4, layer->nbytes};
}

BF_INLINE uint32_t
bf_block_of_hash(const BfQuotient *quotient, uint64_t hash)
{
	return (uint32_t) bf_scale(hash, quotient->nblocks);
}

/* A hash's bucket and remainder within its block, as one number. */
BF_INLINE uint64_t
bf_fingerprint(const BfQuotient *quotient, uint64_t hash)
{
	return hash * quotient->nblocks >>
		   (64 - BF_BUCKET_BITS - quotient->remainder_bits);
}

BF_INLINE BfExtent
bf_block_extent(const BfQuotient *quotient, uint32_t block, BfFetch fetch,
				void *source)
{
	const uint8_t *entry = fetch(source, (size_t) block * 4, 8);
	uint64_t base =
		quotient->directory_size + (uint64_t) block * BF_EMPTY_BLOCK_SIZE;
	uint64_t start = base + bf_load(entry, 4);
	uint64_t end = base + BF_EMPTY_BLOCK_SIZE + bf_load(entry + 4, 4);

	if (__builtin_expect(start + BF_EMPTY_BLOCK_SIZE > end ||
							 end + BF_QUOTIENT_PADDING > quotient->size,
						 0))
		return (BfExtent){0, 0};
	return (BfExtent){(uint32_t) start, (uint32_t) (end - start)};
}

/* Up to 57 bits, from any position. */
BF_INLINE uint64_t
bf_bits_at(const uint8_t *bytes, uint64_t position, int nbits)
{
	return bf_load(bytes + position / 8, 8) >> position % 8 &
		   (((uint64_t) 1 << nbits) - 1);
}

/* The position of the one that has so many others below it.  It must exist. */
BF_INLINE int
bf_select_bit(uint64_t word, int nbelow)
{
	int position = 0;

#pragma GCC unroll 6
	for (int width = 32; width > 0; width /= 2)
	{
		int nlow = __builtin_popcountll(word >> position &
										(((uint64_t) 1 << width) - 1));
		int is_above = nbelow >= nlow;

		position += is_above * width;
		nbelow -= is_above * nlow;
	}
	return position;
}

/*
 * In these, an entry's "hash" is a bf_fingerprint().  A block is followed by at
 * least BF_QUOTIENT_PADDING bytes that can be read.
 */

/* Of a block's distinct fingerprints; without reading them. */
extern uint64_t bf_block_length(const uint8_t *block, size_t size);

/* The count of a fingerprint, or 0.  In a damaged block, any count. */
extern unsigned bf_count_in_block(const uint8_t *block, size_t size,
								  int remainder_bits, uint64_t fingerprint);

/* Is it just what bf_pack_block() makes of some entries? */
extern bool bf_block_is_valid(const uint8_t *block, size_t size,
							  int remainder_bits, bool may_repeat);

/* Returns false if the block is damaged.  They may still be out of order. */
extern bool bf_unpack_block(const uint8_t *block, size_t size,
							int remainder_bits, BfEntries *entries);

/* The entries ascend, and their counts are from 1 to BF_QUOTIENT_MAX_COUNT. */
extern size_t bf_packed_size(const BfEntries *entries, int remainder_bits);

/* Given that size.  It overwrites up to eight more bytes with zeroes. */
extern void bf_pack_block(const BfEntries *entries, int remainder_bits,
						  uint8_t *block, size_t size);

#endif /* BF_QUOTIENT_BLOCK_H */
