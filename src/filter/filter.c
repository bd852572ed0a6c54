/*
 * filter.c
 *	  Adds, finds and removes hashes across a filter's layers.
 */
#include "filter/filter.h"

void
bf_init(BfFilter *filter, BfKind kind, double rate)
{
	filter->kind = kind;
	filter->rate = rate;
	filter->signature = bf_no_keys;
	filter->nlayers = 0;
}

uint64_t
bf_cell_bytes(const BfFilter *filter)
{
	uint64_t size = 0;

	for (int i = 0; i < filter->nlayers; i++)
		size += bf_layer_size(&filter->layers[i]);
	return size;
}

BF_INLINE unsigned
layer_count(const BfLayer *layer, BfKind kind, uint64_t draw)
{
	unsigned least = BF_COUNTER_MAX;

	for (int i = 0; i < layer->blocks_per_key && least > 0; i++)
	{
		unsigned count = bf_block_count(
			kind, layer->cells + bf_block_offset(kind, layer->nblocks, draw),
			draw, layer->cells_per_block);

		least = count < least ? count : least;
		draw = bf_next_draw(draw);
	}
	return least;
}

unsigned
bf_layer_count(const BfLayer *layer, uint64_t hash)
{
	return layer->kind == BF_KIND_COUNTERS
			   ? layer_count(layer, BF_KIND_COUNTERS, hash)
			   : layer_count(layer, BF_KIND_BITS, hash);
}

unsigned
bf_count(const BfFilter *filter, uint64_t hash)
{
	unsigned count = 0;

	/* The last layers are the largest, so a hit is most likely there. */
	for (int i = filter->nlayers - 1; i >= 0 && count == 0; i--)
		count = bf_layer_count(&filter->layers[i], hash);
	return count;
}

int
bf_probe(const BfFilter *filter, const uint64_t *hashes, int nhashes,
		 uint16_t *hits)
{
	bool found[BF_BATCH];
	int nhits;

	if (filter->nlayers == 1)
		return bf_layer_probe(&filter->layers[0], hashes, nhashes, hits);

	memset(found, 0, (size_t) nhashes);
	for (int layer = 0; layer < filter->nlayers; layer++)
	{
		nhits = bf_layer_probe(&filter->layers[layer], hashes, nhashes, hits);
		for (int i = 0; i < nhits; i++)
			found[hits[i]] = true;
	}
	nhits = 0;
	for (int i = 0; i < nhashes; i++)
	{
		hits[nhits] = (uint16_t) i;
		nhits += found[i];
	}
	return nhits;
}

void
bf_add(BfFilter *filter, const uint64_t *hashes, size_t nhashes)
{
	for (int i = 0; i < filter->nlayers; i++)
	{
		BfLayer *layer = &filter->layers[i];
		size_t ntaken = 0;

		if (layer->generation > 0)
		{
			ntaken = nhashes < layer->nkeys ? nhashes : layer->nkeys;
			layer->nkeys -= (uint32_t) ntaken;
		}
		/*
		 * The last layer takes the rest.  Among fixed ones it is the
		 * largest.
		 */
		if (i == filter->nlayers - 1)
			ntaken = nhashes;
		bf_layer_add(layer, hashes, ntaken);
		hashes += ntaken;
		nhashes -= ntaken;
	}
}

bool
bf_remove(const BfFilter *filter, uint64_t hash)
{
	const BfLayer *layer = &filter->layers[0];
	uint64_t draw = hash;

	if (filter->nlayers == 0)
		return false;
	for (int pass = 0; pass < layer->blocks_per_key; pass++)
	{
		uint8_t *block = layer->cells + bf_block_offset(BF_KIND_COUNTERS,
														layer->nblocks, draw);

		for (int i = 0; i < layer->cells_per_block; i++)
		{
			uint32_t cell = bf_cell(draw, i);
			unsigned value = bf_cell_value(BF_KIND_COUNTERS, block, cell);

			if (value == 0)
				return false;
			/* A full counter has lost count, and may stand for other keys. */
			if (value < BF_COUNTER_MAX)
				block[cell / 2] -= (uint8_t) (1 << bf_counter_shift(cell));
		}
		draw = bf_next_draw(draw);
	}
	return true;
}

bool
bf_is_blank(const BfFilter *filter)
{
	for (int i = 0; i < filter->nlayers; i++)
	{
		const uint8_t *cells = filter->layers[i].cells;

		if (cells[0] != 0 || memcmp(cells, cells + 1,
									bf_layer_size(&filter->layers[i]) - 1) != 0)
			return false;
	}
	return true;
}

void
bf_counters_to_bits(const BfLayer *counters, const BfLayer *bits)
{
	const uint8_t *source = counters->cells;
	uint8_t *target = bits->cells;
	const uint8_t *end = target + bf_layer_size(bits);

	for (; target < end; target += 2, source += 8)
	{
		uint64_t word = bf_nonzero_counters(bf_load(source, 8));

		/* Close the gaps between the 16 flags, doubling the runs each time. */
		word = (word | word >> 3) & UINT64_C(0x0303030303030303);
		word = (word | word >> 6) & UINT64_C(0x000F000F000F000F);
		word = (word | word >> 12) & UINT64_C(0x000000FF000000FF);
		bf_store(target, 2, word | word >> 24);
	}
}
