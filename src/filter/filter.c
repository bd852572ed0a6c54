/*
 * filter.c
 *	  Adds, finds and removes hashes across a filter's layers.
 */
#include "filter/filter.h"

#include <assert.h>

void
bf_init(BfFilter *filter, BfKind kind, double rate)
{
	filter->is_counting = bf_kind_ops(kind)->is_counting;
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

unsigned
bf_count(const BfFilter *filter, uint64_t hash)
{
	unsigned count = 0;

	/* The last layers are the largest, so a hit is most likely there. */
	for (int i = filter->nlayers - 1; i >= 0 && count == 0; i--)
		count = bf_ops(&filter->layers[i])->count(&filter->layers[i], hash);
	return count;
}

int
bf_probe(const BfFilter *filter, const uint64_t *hashes, int nhashes,
		 uint16_t *hits)
{
	bool found[BF_BATCH];
	int nhits;

	if (filter->nlayers == 1)
		return bf_ops(filter->layers)
			->probe(filter->layers, hashes, nhashes, hits);

	memset(found, 0, (size_t) nhashes);
	for (int layer = 0; layer < filter->nlayers; layer++)
	{
		nhits = bf_ops(&filter->layers[layer])
					->probe(&filter->layers[layer], hashes, nhashes, hits);
		for (int i = 0; i < nhits; i++)
			found[hits[i]] = true;
	}
	return bf_list_hits(found, nhashes, hits);
}

BfStatus
bf_add(BfFilter *filter, const uint64_t *hashes, size_t nhashes)
{
	BfStatus status = BF_OK;

	for (int i = 0; i < filter->nlayers && status == BF_OK; i++)
	{
		BfLayer *layer = &filter->layers[i];
		size_t ntaken = 0;

		if (bf_is_sealed_layer(layer))
			continue;
		if (layer->generation > 0)
		{
			ntaken = nhashes < layer->nkeys ? nhashes : layer->nkeys;
			layer->nkeys -= (uint32_t) ntaken;
		}

		/* The last layer takes the rest.  Among fixed ones it is the largest.
		 */
		if (i == filter->nlayers - 1)
			ntaken = nhashes;
		status = bf_ops(layer)->add(layer, hashes, ntaken);
		hashes += ntaken;
		nhashes -= ntaken;
	}
	assert(nhashes == 0);
	return status;
}

BfStatus
bf_remove(BfFilter *filter, const uint64_t *hashes, size_t nhashes)
{
	BfStatus status =
		filter->nlayers == 0
			? BF_KEY_IS_ABSENT
			: bf_ops(filter->layers)->remove(filter->layers, hashes, nhashes);

	if (status == BF_OK && bf_is_blank(filter))
		filter->signature = bf_no_keys;
	return status;
}

BfStatus
bf_drop_counts(BfFilter *filter)
{
	filter->is_counting = false;
	return filter->nlayers == 0
			   ? BF_OK
			   : bf_ops(filter->layers)->drop_counts(filter->layers);
}

bool
bf_is_blank(const BfFilter *filter)
{
	for (int i = 0; i < filter->nlayers; i++)
	{
		const BfLayer *layer = &filter->layers[i];

		if (!bf_is_zero(layer->cells, bf_layer_size(layer)))
			return false;
	}
	return true;
}
