/*
 * bloom_cells.h
 *	  A Bloom layer, and the cells that a hash picks in it.
 *
 * A layer is a run of blocks of 512 cells, which are bits or four-bit
 * counters.  A key marks a few cells in each of a few blocks.  One block alone
 * would need 20% more space than the textbook filter at a rate of 0.01%; a few
 * stay within 2% of it, and a miss still nearly always ends at the first.  The
 * textbook filter is the case of one cell in each block.
 *
 * Each block takes one 64-bit draw.  The first draw is the key's hash.  Its
 * high half picks the block and its low half seeds the cells.
 */
#ifndef BF_BLOOM_CELLS_H
#define BF_BLOOM_CELLS_H

#include "filter/layer.h"

#define BF_BLOCK_CELLS 512
#define BF_BLOCK_BYTES (BF_BLOCK_CELLS / 8)
#define BF_COUNTER_BITS 4
#define BF_COUNTER_MAX 15
#define BF_MAX_BLOCKS_PER_KEY 64
#define BF_MAX_CELLS_PER_BLOCK 8

/* The compiler maps this to whatever registers the instruction set has. */
typedef uint64_t BfWords
	__attribute__((vector_size(32), aligned(1), may_alias));

typedef struct BfOccupancy
{
	uint64_t cells_set;
	double block_rate; /* chance that one block lets an absent key through */
} BfOccupancy;

BF_INLINE size_t
bf_block_size(BfKind kind)
{
	return kind == BF_KIND_COUNTERS ? BF_BLOCK_BYTES * BF_COUNTER_BITS
									: BF_BLOCK_BYTES;
}

BF_INLINE uint64_t
bf_bloom_size(const BfLayer *layer)
{
	return (uint64_t) layer->nblocks * bf_block_size(layer->kind);
}

BF_INLINE uint32_t
bf_block_number(uint32_t nblocks, uint64_t draw)
{
	return (uint32_t) (((draw >> 32) * nblocks) >> 32);
}

BF_INLINE size_t
bf_block_offset(BfKind kind, uint32_t nblocks, uint64_t draw)
{
	return bf_block_number(nblocks, draw) * bf_block_size(kind);
}

/*
 * A block's cells are the top nine bits of successive steps of a
 * multiplicative generator.  These are the powers of its multiplier.
 */
static const uint32_t bf_cell_multipliers[BF_MAX_CELLS_PER_BLOCK] = {
	0x93D765DD, 0x0FBE20C9, 0x8DE09A85, 0x3C8EDDD1,
	0xF25FF26D, 0x48044919, 0x9B88F795, 0xCC0E84A1};

#define BF_CELL_SHIFT 23

BF_INLINE uint32_t
bf_cell(uint64_t draw, int index)
{
	return ((uint32_t) draw * bf_cell_multipliers[index]) >> BF_CELL_SHIFT;
}

BF_INLINE unsigned
bf_counter_shift(uint32_t cell)
{
	return (cell % 2) * BF_COUNTER_BITS;
}

BF_INLINE unsigned
bf_cell_value(BfKind kind, const uint8_t *block, uint32_t cell)
{
	if (kind == BF_KIND_COUNTERS)
		return (block[cell / 2] >> bf_counter_shift(cell)) & BF_COUNTER_MAX;
	return (bf_load(block + (size_t) (cell / 64) * 8, 8) >> (cell % 64)) & 1;
}

/* The least of a draw's cells in its block.  Zero proves the key absent. */
BF_INLINE unsigned
bf_block_count(BfKind kind, const uint8_t *block, uint64_t draw, int ncells)
{
	unsigned least = BF_COUNTER_MAX;

#pragma GCC unroll 8
	for (int i = 0; i < ncells; i++)
	{
		unsigned value = bf_cell_value(kind, block, bf_cell(draw, i));

		if (kind == BF_KIND_BITS)
			least &= value;
		else if (value < least)
			least = value;
	}
	return least;
}

/* Bit 0 of each of a word's 16 counters, set where the counter is not zero. */
BF_INLINE uint64_t
bf_nonzero_counters(uint64_t word)
{
	word |= word >> 2;
	return (word | word >> 1) & UINT64_C(0x1111111111111111);
}

#endif /* BF_BLOOM_CELLS_H */
