/*
 * bloom_layer.c
 *	  The operations of Bloom layers, of bits and of counters.
 */
#include <math.h>
#include <stdio.h>

#include "filter/bloom_layer.h"

#include "filter/host.h"
#include "filter/kernels.h"
#include "filter/sizing.h"

/*
 * The rate of so many blocks has a standard deviation of 3% at a rate of 0.01,
 * and of 11% at 1e-9.
 */
#define SAMPLED_BLOCKS 512

/* Shrinking stops within one part in so many of the least size. */
#define SHRINK_PRECISION 256

/* Past this, a size that does not divide costs under 2% more than one that
 * does. */
#define MAX_EXACT_FOLD 64

/* A smaller gain than to this share is not worth the room and the estimate. */
#define MOST_WORTH_SHRINKING 0.9

static bool
bloom_is_safe(const BfLayer *layer)
{
	return layer->nblocks > 0 && layer->blocks_per_key > 0 &&
		   layer->blocks_per_key <= BF_MAX_BLOCKS_PER_KEY &&
		   layer->cells_per_block > 0 &&
		   layer->cells_per_block <= BF_MAX_CELLS_PER_BLOCK;
}

static uint64_t
bloom_size(const BfLayer *layer)
{
	return bf_bloom_size(layer);
}

/* Any cells are valid. */
static BfStatus
bloom_validate(const BfLayer *layer)
{
	return layer->nkeys <= (uint64_t) layer->nblocks * BF_BLOCK_CELLS
			   ? BF_OK
			   : BF_BAD_LAYER;
}

static uint64_t
bloom_shape(const BfLayer *layer)
{
	return (uint64_t) layer->nblocks << 16 |
		   (uint64_t) layer->blocks_per_key << 8 | layer->cells_per_block;
}

static void
bloom_describe(const BfLayer *layer, char *text, size_t size)
{
	int nhashes = layer->blocks_per_key * layer->cells_per_block;

	snprintf(text, size, "%llu %s with %d %s in %d %s",
			 (unsigned long long) layer->nblocks * BF_BLOCK_CELLS,
			 layer->kind == BF_KIND_BITS ? "bits" : "counters", nhashes,
			 nhashes == 1 ? "hash" : "hashes", layer->blocks_per_key,
			 layer->blocks_per_key == 1 ? "block" : "blocks");
}

/* A cell is still clear after n keys with a chance of e^(-n marks / cells). */
static BfReport
bloom_report(const BfLayer *layer, bool is_sample)
{
	BfLayer seen = *layer;
	double marked = 1 - pow(1 - 1.0 / BF_BLOCK_CELLS, layer->cells_per_block);
	BfOccupancy occupancy;
	double fill;

	if (is_sample && seen.nblocks > SAMPLED_BLOCKS)
		seen.nblocks = SAMPLED_BLOCKS;
	occupancy = bf_kernels()->occupancy(&seen);
	fill = (double) occupancy.cells_set / BF_BLOCK_CELLS / seen.nblocks;
	return (BfReport){
		.ncells = (double) layer->nblocks * BF_BLOCK_CELLS,
		.nfilled = (double) occupancy.cells_set,
		.nhashes = layer->blocks_per_key * layer->cells_per_block,
		.rate = pow(occupancy.block_rate, layer->blocks_per_key),
		.nkeys = fill == 1 ? INFINITY
						   : -log1p(-fill) * layer->nblocks /
								 (marked * layer->blocks_per_key),
	};
}

BF_INLINE unsigned
count_in_blocks(const BfLayer *layer, BfKind kind, uint64_t draw, BfFetch fetch,
				void *source)
{
	unsigned least = BF_COUNTER_MAX;

	for (int i = 0; i < layer->blocks_per_key && least > 0; i++)
	{
		const uint8_t *block =
			fetch(source, bf_block_offset(kind, layer->nblocks, draw),
				  bf_block_size(kind));
		unsigned count =
			bf_block_count(kind, block, draw, layer->cells_per_block);

		least = count < least ? count : least;
		draw = bf_next_draw(draw);
	}
	return least;
}

static unsigned
bits_count(const BfLayer *layer, uint64_t hash)
{
	return count_in_blocks(layer, BF_KIND_BITS, hash, bf_fetch_from_memory,
						   layer->cells);
}

static unsigned
counters_count(const BfLayer *layer, uint64_t hash)
{
	return count_in_blocks(layer, BF_KIND_COUNTERS, hash, bf_fetch_from_memory,
						   layer->cells);
}

static unsigned
bloom_count_in_slices(const BfLayer *layer, uint64_t hash, BfFetch fetch,
					  void *source)
{
	return count_in_blocks(layer, layer->kind, hash, fetch, source);
}

static int
bloom_probe(const BfLayer *layer, const uint64_t *hashes, int nhashes,
			uint16_t *hits)
{
	return bf_kernels()->probe_bloom(layer, hashes, nhashes, hits);
}

void
bf_bloom_add(const BfLayer *layer, const uint64_t *hashes, size_t nhashes)
{
	for (size_t done = 0; done < nhashes; done += BF_BATCH)
	{
		bf_host.poll();
		bf_kernels()->add(layer, hashes + done,
						  bf_batch_length(nhashes - done));
	}
}

static BfStatus
bloom_add(BfLayer *layer, const uint64_t *hashes, size_t nhashes)
{
	bf_bloom_add(layer, hashes, nhashes);
	return BF_OK;
}

static BfStatus
counters_remove(BfLayer *layer, const uint64_t *hashes, size_t nhashes)
{
	for (size_t done = 0; done < nhashes; done += BF_BATCH)
	{
		bf_host.poll();
		if (!bf_kernels()->remove(layer, hashes + done,
								  bf_batch_length(nhashes - done)))
			return BF_KEY_IS_ABSENT;
	}
	return BF_OK;
}

void
bf_bloom_unite(const BfLayer *layer, size_t offset, const uint8_t *cells,
			   size_t size)
{
	bf_kernels()->unite(layer->kind, layer->cells + offset, cells, size);
}

static BfStatus
bloom_unite(BfLayer *into, const BfLayer *other)
{
	bf_bloom_unite(into, 0, other->cells, bf_bloom_size(other));
	return BF_OK;
}

static void
bits_intersect(const BfLayer *into, const BfLayer *other)
{
	BfWords *target = (BfWords *) into->cells;
	const BfWords *source = (const BfWords *) other->cells;
	size_t nvectors = bf_bloom_size(into) / sizeof(BfWords);

	for (size_t i = 0; i < nvectors; i++)
		target[i] &= source[i];
}

/* Sets a bit for each counter above zero. */
static BfStatus
counters_drop_counts(BfLayer *layer)
{
	const uint8_t *source = layer->cells;
	size_t size = (size_t) layer->nblocks * BF_BLOCK_BYTES;

	layer->kind = BF_KIND_BITS;
	layer->cells = bf_host.resize(NULL, size);
	for (size_t at = 0; at < size; at += 2, source += 8)
	{
		uint64_t word = bf_nonzero_counters(bf_load(source, 8));

		/* Close the gaps between the 16 flags, doubling the runs each time. */
		word = (word | word >> 3) & UINT64_C(0x0303030303030303);
		word = (word | word >> 6) & UINT64_C(0x000F000F000F000F);
		word = (word | word >> 12) & UINT64_C(0x000000FF000000FF);
		bf_store(layer->cells + at, 2, word | word >> 24);
	}
	return BF_OK;
}

/*
 * A block stands for a range of the draws' high halves.  So each block goes
 * into the one or two blocks of the smaller layer that its range overlaps.
 */
static void
fold_blocks(const BfLayer *layer, BfLayer *smaller, uint32_t nblocks)
{
	size_t block_size = bf_block_size(layer->kind);
	uint64_t first_draw = 0;

	bf_host.poll();
	smaller->nblocks = nblocks;
	smaller->cells = bf_host.resize(smaller->cells, bf_bloom_size(smaller));
	memset(smaller->cells, 0, bf_bloom_size(smaller));
	for (uint64_t block = 0; block < layer->nblocks; block++)
	{
		uint64_t next_draw =
			(((block + 1) << 32) + layer->nblocks - 1) / layer->nblocks << 32;
		uint32_t last = bf_block_number(nblocks, next_draw - 1);

		for (uint32_t target = bf_block_number(nblocks, first_draw);
			 target <= last; target++)
			bf_bloom_unite(smaller, target * block_size,
						   layer->cells + block * block_size, block_size);
		first_draw = next_draw;
	}
}

/* Finds the size by trying: only the cells can tell what a fold does. */
static void
bloom_shrink(BfLayer *layer, double rate)
{
	double nkeys = bloom_report(layer, false).nkeys;
	double nhashes = layer->blocks_per_key * layer->cells_per_block;
	BfLayer smaller = *layer;
	uint32_t enough = layer->nblocks;

	/* Not even the textbook's layout could do with fewer blocks. */
	double least =
		nkeys * nhashes / -log1p(-pow(rate, 1 / nhashes)) / BF_BLOCK_CELLS;
	uint32_t too_few = least < enough ? (uint32_t) (least * 0.9) : enough - 1;

	smaller.cells = NULL;
	while (enough - too_few > 1 + enough / SHRINK_PRECISION)
	{
		uint32_t tried = too_few + (enough - too_few) / 2;

		tried = tried < 2 * too_few + 1 ? tried : 2 * too_few + 1;
		fold_blocks(layer, &smaller, tried);
		if (bf_layer_rate(&smaller) <= rate)
			enough = tried;
		else
			too_few = tried;
	}

	/* No block goes in twice if the size divides, so a smaller one may do. */
	for (uint32_t divisor = 2; divisor <= MAX_EXACT_FOLD; divisor++)
	{
		uint32_t tried = layer->nblocks / divisor;

		if (layer->nblocks % divisor != 0 || tried >= enough || tried < least)
			continue;
		fold_blocks(layer, &smaller, tried);
		if (bf_layer_rate(&smaller) <= rate)
			enough = tried;
	}
	if (enough > layer->nblocks * MOST_WORTH_SHRINKING)
		return;
	fold_blocks(layer, &smaller, enough);
	smaller.nkeys =
		(uint32_t) fmin(fmax(round(nkeys), 1), enough * BF_BLOCK_CELLS);
	*layer = smaller;
}

const BfLayerOps bf_bits_ops = {
	.name = "bloom",
	.max_count = 1,
	.is_safe = bloom_is_safe,
	.size = bloom_size,
	.validate = bloom_validate,
	.shape = bloom_shape,
	.describe = bloom_describe,
	.report = bloom_report,
	.count = bits_count,
	.count_in_slices = bloom_count_in_slices,
	.probe = bloom_probe,
	.lay_out = bf_lay_out_bloom,
	.add = bloom_add,
	.unite = bloom_unite,
	.intersect = bits_intersect,
	.shrink = bloom_shrink,
};

const BfLayerOps bf_counters_ops = {
	.name = "counting",
	.is_counting = true,
	.max_count = BF_COUNTER_MAX,
	.is_safe = bloom_is_safe,
	.size = bloom_size,
	.validate = bloom_validate,
	.shape = bloom_shape,
	.describe = bloom_describe,
	.report = bloom_report,
	.count = counters_count,
	.count_in_slices = bloom_count_in_slices,
	.probe = bloom_probe,
	.lay_out = bf_lay_out_bloom,
	.add = bloom_add,
	.remove = counters_remove,
	.unite = bloom_unite,
	.drop_counts = counters_drop_counts,
	.shrink = bloom_shrink,
};
