/*
 * bloom_loops.h
 *	  The kernels of Bloom layers, compiled once for each instruction set.
 *
 * An instruction set brings its own way to test one block of bits.
 * Everything here is inlined into its file, with the kind of cell and the
 * usual numbers of cells known to the compiler.
 */
#ifndef BF_BLOOM_LOOPS_H
#define BF_BLOOM_LOOPS_H

#include "filter/bloom_cells.h"

typedef bool (*BfTestBlock)(const uint8_t *block, uint64_t draw, int ncells);

/* How many keys ahead of the work the prefetches run. */
#define BF_PREFETCH_DISTANCE 32

BF_INLINE void
bf_prefetch_block(BfKind kind, const uint8_t *cells, uint32_t nblocks,
				  uint64_t draw, int ncells)
{
	const uint8_t *block = cells + bf_block_offset(kind, nblocks, draw);

	if (kind == BF_KIND_COUNTERS)
	{
		for (int i = 0; i < ncells; i++)
			__builtin_prefetch(block + bf_cell(draw, i) / 2);
		return;
	}
	/* A datum is not aligned to cache lines, so a block can span two. */
	__builtin_prefetch(block);
	__builtin_prefetch(block + BF_BLOCK_BYTES - 1);
}

/* Starts the prefetches of a pass, and returns the draws that it covers. */
BF_INLINE int
bf_prefetch_start(const BfLayer *layer, BfKind kind, const uint64_t *draws,
				  int ndraws, int ncells)
{
	if (bf_bloom_size(layer) <= BF_PREFETCH_ABOVE_BYTES)
		return 0;
	for (int i = 0; i < ndraws && i < BF_PREFETCH_DISTANCE; i++)
		bf_prefetch_block(kind, layer->cells, layer->nblocks, draws[i], ncells);
	return ndraws - BF_PREFETCH_DISTANCE;
}

/* Building the block's mask in vector registers measured no faster. */
BF_INLINE void
bf_mark_bits(uint8_t *block, uint64_t draw, int ncells)
{
#pragma GCC unroll 8
	for (int i = 0; i < ncells; i++)
	{
		uint32_t cell = bf_cell(draw, i);
		uint8_t *word = block + (size_t) (cell / 32) * 4;

		bf_store(word, 4, bf_load(word, 4) | (uint32_t) 1 << (cell % 32));
	}
}

BF_INLINE void
bf_mark_counters(uint8_t *block, uint64_t draw, int ncells)
{
#pragma GCC unroll 8
	for (int i = 0; i < ncells; i++)
	{
		uint32_t cell = bf_cell(draw, i);
		unsigned has_room =
			bf_cell_value(BF_KIND_COUNTERS, block, cell) < BF_COUNTER_MAX;

		block[cell / 2] += (uint8_t) (has_room << bf_counter_shift(cell));
	}
}

/* Returns false if one is zero.  A full one may stand for other keys too. */
BF_INLINE bool
bf_unmark_counters(uint8_t *block, uint64_t draw, int ncells)
{
	bool were_set = true;

#pragma GCC unroll 8
	for (int i = 0; i < ncells; i++)
	{
		uint32_t cell = bf_cell(draw, i);
		unsigned value = bf_cell_value(BF_KIND_COUNTERS, block, cell);
		unsigned has_count = value < BF_COUNTER_MAX;

		were_set &= value > 0;
		block[cell / 2] -= (uint8_t) (has_count << bf_counter_shift(cell));
	}
	return were_set;
}

BF_INLINE bool
bf_test_counters(const uint8_t *block, uint64_t draw, int ncells)
{
	return bf_block_count(BF_KIND_COUNTERS, block, draw, ncells) != 0;
}

/*
 * The analyzer cannot tell that a pass prefetches only draws that are set.
 * NOLINTBEGIN(clang-analyzer-core.CallAndMessage)
 */

/* One pass over the batch for each block of a key.  Only a removal can fail. */
BF_INLINE bool
bf_change_passes(const BfLayer *layer, const uint64_t *hashes, int nhashes,
				 BfKind kind, bool is_removal, int ncells)
{
	bool were_set = true;
	uint8_t *cells = layer->cells;
	uint32_t nblocks = layer->nblocks;
	const uint64_t *draws = hashes;
	uint64_t next[BF_BATCH];

	for (int pass = 0; pass < layer->blocks_per_key; pass++, draws = next)
	{
		int nahead = bf_prefetch_start(layer, kind, draws, nhashes, ncells);

		for (int i = 0; i < nhashes; i++)
		{
			uint64_t draw = draws[i];
			uint8_t *block = cells + bf_block_offset(kind, nblocks, draw);

			if (i < nahead)
				bf_prefetch_block(kind, cells, nblocks,
								  draws[i + BF_PREFETCH_DISTANCE], ncells);
			if (is_removal)
				were_set &= bf_unmark_counters(block, draw, ncells);
			else if (kind == BF_KIND_COUNTERS)
				bf_mark_counters(block, draw, ncells);
			else
				bf_mark_bits(block, draw, ncells);
			next[i] = bf_next_draw(draw);
		}
	}
	return were_set;
}

/* Each pass keeps its survivors without a branch, and only they go on. */
BF_INLINE int
bf_probe_passes(const BfLayer *layer, const uint64_t *hashes, int nhashes,
				uint16_t *hits, BfKind kind, BfTestBlock test, int ncells)
{
	const uint8_t *cells = layer->cells;
	uint32_t nblocks = layer->nblocks;
	const uint64_t *draws = hashes;
	uint64_t next[BF_BATCH];

	for (int pass = 0; pass < layer->blocks_per_key; pass++, draws = next)
	{
		int nahead = bf_prefetch_start(layer, kind, draws, nhashes, ncells);
		size_t nhits = 0;

		for (int i = 0; i < nhashes; i++)
		{
			uint64_t draw = draws[i];

			if (i < nahead)
				bf_prefetch_block(kind, cells, nblocks,
								  draws[i + BF_PREFETCH_DISTANCE], ncells);
			hits[nhits] = pass == 0 ? (uint16_t) i : hits[i];
			next[nhits] = bf_next_draw(draw);
			nhits += test(cells + bf_block_offset(kind, nblocks, draw), draw,
						  ncells);
		}
		nhashes = (int) nhits;
	}
	return nhashes;
}

/* NOLINTEND(clang-analyzer-core.CallAndMessage) */

/* Passes ncells as a constant for the values that sizing most often gives. */
#define BF_WITH_CELLS(ncells, function, ...)                                   \
	((ncells) == 3	 ? function(__VA_ARGS__, 3)                                \
	 : (ncells) == 4 ? function(__VA_ARGS__, 4)                                \
	 : (ncells) == 5 ? function(__VA_ARGS__, 5)                                \
					 : function(__VA_ARGS__, ncells))

BF_INLINE void
bf_add_loop(const BfLayer *layer, const uint64_t *hashes, int nhashes)
{
	if (layer->kind == BF_KIND_COUNTERS)
		BF_WITH_CELLS(layer->cells_per_block, bf_change_passes, layer, hashes,
					  nhashes, BF_KIND_COUNTERS, false);
	else
		BF_WITH_CELLS(layer->cells_per_block, bf_change_passes, layer, hashes,
					  nhashes, BF_KIND_BITS, false);
}

BF_INLINE bool
bf_remove_loop(const BfLayer *layer, const uint64_t *hashes, int nhashes)
{
	return BF_WITH_CELLS(layer->cells_per_block, bf_change_passes, layer,
						 hashes, nhashes, BF_KIND_COUNTERS, true);
}

BF_INLINE int
bf_probe_loop(const BfLayer *layer, const uint64_t *hashes, int nhashes,
			  uint16_t *hits, BfTestBlock test_bits)
{
	if (layer->kind == BF_KIND_COUNTERS)
		return BF_WITH_CELLS(layer->cells_per_block, bf_probe_passes, layer,
							 hashes, nhashes, hits, BF_KIND_COUNTERS,
							 bf_test_counters);
	return BF_WITH_CELLS(layer->cells_per_block, bf_probe_passes, layer, hashes,
						 nhashes, hits, BF_KIND_BITS, test_bits);
}

BF_INLINE int
bf_block_cells_set(BfKind kind, const uint8_t *block)
{
	int nset = 0;

#pragma GCC unroll 8
	for (size_t at = 0; at < bf_block_size(kind); at += 8)
	{
		uint64_t word = bf_load(block + at, 8);

		nset += __builtin_popcountll(
			kind == BF_KIND_COUNTERS ? bf_nonzero_counters(word) : word);
	}
	return nset;
}

BF_INLINE BfOccupancy
bf_occupancy_loop(const BfLayer *layer)
{
	BfOccupancy occupancy = {0, 0};
	const uint8_t *block = layer->cells;

	for (uint32_t i = 0; i < layer->nblocks; i++)
	{
		int nset = layer->kind == BF_KIND_COUNTERS
					   ? bf_block_cells_set(BF_KIND_COUNTERS, block)
					   : bf_block_cells_set(BF_KIND_BITS, block);
		double fill = (double) nset / BF_BLOCK_CELLS;
		double rate = fill;

		for (int cell = 1; cell < layer->cells_per_block; cell++)
			rate *= fill;
		occupancy.cells_set += (uint64_t) nset;
		occupancy.block_rate += rate;
		block += bf_block_size(layer->kind);
	}
	occupancy.block_rate /= layer->nblocks;
	return occupancy;
}

BF_INLINE void
bf_unite_loop(BfKind kind, uint8_t *into, const uint8_t *other, size_t size)
{
	const uint64_t top = UINT64_C(0x8888888888888888);
	BfWords *target = (BfWords *) into;
	const BfWords *source = (const BfWords *) other;
	size_t nvectors = size / sizeof(BfWords);

	if (kind == BF_KIND_BITS)
	{
		for (size_t i = 0; i < nvectors; i++)
			target[i] |= source[i];
		return;
	}
	for (size_t i = 0; i < nvectors; i++)
	{
		/* Add without each counter's top bit, so that no carry leaves it. */
		BfWords a = target[i];
		BfWords b = source[i];
		BfWords low = (a & ~top) + (b & ~top);
		BfWords overflow = ((a & b) | ((a | b) & low)) & top;

		target[i] = low | ((a | b) & top) | (overflow - (overflow >> 3));
	}
}

#endif /* BF_BLOOM_LOOPS_H */
