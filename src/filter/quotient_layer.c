/*
 * quotient_layer.c
 *	  The operations of quotient layers, with their counts and without.
 */
#include <math.h>
#include <stdio.h>

#include "filter/host.h"
#include "filter/kernels.h"
#include "filter/quotient_edit.h"

/* A rate of 1e-9 needs 29. */
#define MAX_REMAINDER_BITS 29

#define SAMPLED_BLOCKS 256

static bool
quotient_is_safe(const BfLayer *layer)
{
	BfQuotient quotient;

	if (layer->remainder_bits == 0 ||
		layer->remainder_bits > MAX_REMAINDER_BITS ||
		layer->keys_per_block < BF_BLOCK_BUCKETS / 2 ||
		layer->keys_per_block > BF_BLOCK_BUCKETS || layer->nkeys == 0)
		return false;
	quotient = bf_quotient_of(layer);
	return layer->nbytes >=
		   quotient.directory_size +
			   (uint64_t) quotient.nblocks * BF_EMPTY_BLOCK_SIZE +
			   BF_QUOTIENT_PADDING;
}

static uint64_t
quotient_size(const BfLayer *layer)
{
	return layer->nbytes;
}

/* One multiset of fingerprints has one valid form. */
static BfStatus
quotient_validate(const BfLayer *layer)
{
	BfQuotient quotient = bf_quotient_of(layer);
	bool is_valid = bf_load(layer->cells, 4) == 0;
	uint64_t end = 0;

	for (uint32_t i = 0; i < quotient.nblocks && is_valid; i++)
	{
		BfExtent extent =
			bf_block_extent(&quotient, i, bf_fetch_from_memory, layer->cells);

		bf_host.poll();
		is_valid = extent.size > 0 &&
				   bf_block_is_valid(layer->cells + extent.offset, extent.size,
									 layer->remainder_bits,
									 bf_ops(layer)->is_counting);
		end = (uint64_t) extent.offset + extent.size;
	}
	return is_valid && bf_quotient_size(layer, end) == layer->nbytes &&
				   bf_is_zero(layer->cells + end, layer->nbytes - end)
			   ? BF_OK
			   : BF_BAD_CELLS;
}

static uint64_t
quotient_shape(const BfLayer *layer)
{
	return (uint64_t) bf_quotient_of(layer).nblocks << 16 |
		   (uint64_t) layer->remainder_bits << 8 | layer->keys_per_block;
}

static void
quotient_describe(const BfLayer *layer, char *text, size_t size)
{
	snprintf(text, size, "%llu buckets with remainders of %d bits, for %u keys",
			 (unsigned long long) bf_quotient_of(layer).nblocks *
				 BF_BLOCK_BUCKETS,
			 layer->remainder_bits, (unsigned) layer->nkeys);
}

static BfReport
quotient_report(const BfLayer *layer, bool is_sample)
{
	BfQuotient quotient = bf_quotient_of(layer);
	uint32_t nseen = is_sample && quotient.nblocks > SAMPLED_BLOCKS
						 ? SAMPLED_BLOCKS
						 : quotient.nblocks;
	double nbits = 8.0 * layer->nbytes;
	double length = 0;
	double rate;

	for (uint32_t i = 0; i < nseen; i++)
	{
		BfExtent extent =
			bf_block_extent(&quotient, i, bf_fetch_from_memory, layer->cells);

		if (extent.size > 0)
			length += (double) bf_block_length(layer->cells + extent.offset,
											   extent.size);
	}
	rate =
		fmin(ldexp(length / nseen, -BF_BUCKET_BITS - layer->remainder_bits), 1);
	return (BfReport){
		.ncells = nbits,
		.nfilled = nbits * fmin(length / layer->nkeys, 1),
		.nhashes = 1,
		.rate = rate,
		.nkeys = rate == 1 ? INFINITY
						   : -log1p(-rate) * (double) quotient.nfingerprints,
	};
}

static unsigned
quotient_count_in_slices(const BfLayer *layer, uint64_t hash, BfFetch fetch,
						 void *source)
{
	BfQuotient quotient = bf_quotient_of(layer);
	BfExtent extent = bf_block_extent(
		&quotient, bf_block_of_hash(&quotient, hash), fetch, source);

	if (extent.size == 0)
		return 1;
	return bf_count_in_block(
		fetch(source, extent.offset, extent.size + BF_QUOTIENT_PADDING),
		extent.size, layer->remainder_bits, bf_fingerprint(&quotient, hash));
}

static int
quotient_probe(const BfLayer *layer, const uint64_t *hashes, int nhashes,
			   uint16_t *hits)
{
	return bf_kernels()->probe_quotient(layer, hashes, nhashes, hits);
}

static unsigned
quotient_count(const BfLayer *layer, uint64_t hash)
{
	uint16_t hit;

	if (quotient_probe(layer, &hash, 1, &hit) == 0)
		return 0;
	return quotient_count_in_slices(layer, hash, bf_fetch_from_memory,
									layer->cells);
}

/*
 * The rate is the share of all fingerprints that are taken.  The fewest bits
 * come with between one and two buckets for each key.
 */
static void
quotient_lay_out(BfLayer *layer, uint64_t nkeys, double rate)
{
	uint64_t size;

	/* Without its counts it is a sealed layer. */
	rate *= BF_SEALED_SHARE;
	for (layer->remainder_bits = 0; rate <= 0.5; layer->remainder_bits++)
		rate *= 2;
	layer->keys_per_block = (uint8_t) (rate * BF_BLOCK_BUCKETS);
	layer->nkeys = (uint32_t) nkeys;
	size = bf_quotient_size(layer, 0);
	layer->nbytes = size < UINT32_MAX ? (uint32_t) size : UINT32_MAX;
}

const BfLayerOps bf_quotient_ops = {
	.name = "quotient",
	.is_counting = true,
	.max_count = BF_QUOTIENT_MAX_COUNT,
	.is_safe = quotient_is_safe,
	.size = quotient_size,
	.validate = quotient_validate,
	.shape = quotient_shape,
	.describe = quotient_describe,
	.report = quotient_report,
	.count = quotient_count,
	.count_in_slices = quotient_count_in_slices,
	.probe = quotient_probe,
	.lay_out = quotient_lay_out,
	.fill = bf_quotient_fill,
	.add = bf_quotient_add,
	.remove = bf_quotient_remove,
	.unite = bf_quotient_unite,
	.drop_counts = bf_quotient_drop_counts,
};

const BfLayerOps bf_fingerprints_ops = {
	.name = "quotient",
	.max_count = 1,
	.is_safe = quotient_is_safe,
	.size = quotient_size,
	.validate = quotient_validate,
	.shape = quotient_shape,
	.describe = quotient_describe,
	.report = quotient_report,
	.count = quotient_count,
	.count_in_slices = quotient_count_in_slices,
	.probe = quotient_probe,
};
