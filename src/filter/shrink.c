/*
 * shrink.c
 *	  Shares a filter's unspent rate out among its layers, for them to shrink.
 *
 * A shrunk layer is full.  If it stayed fixed, a union would merge it with any
 * other of its size, and one more key would pass the rate.  So in a filter that
 * can grow, it takes the generation of a sealed layer.
 */
#include "filter/shrink.h"

#include <math.h>

#include "filter/combine.h"
#include "filter/sizing.h"

/* What the layer could spend if it were alone; growth needs the rest. */
static double
due_rate(const BfLayer *layer, double rate)
{
	if (bf_ops(layer)->shrink == NULL)
		return 0;
	return layer->generation == 0 || layer->generation == BF_SEALED_GENERATION
			   ? rate
			   : bf_generation_rate(rate, layer->generation);
}

static void
shrink_layer(BfLayer *layer, double rate)
{
	uint64_t size = bf_layer_size(layer);

	bf_ops(layer)->shrink(layer, rate);
	if (bf_layer_size(layer) == size || bf_ops(layer)->is_counting)
		return;
	layer->nkeys = 0;
	if (layer->generation == 0)
		layer->generation = BF_SEALED_GENERATION;
}

BfStatus
bf_shrink(BfFilter *filter, double rate)
{
	double rates[BF_MAX_LAYERS] = {0};
	double spent = 0;
	double spent_sealed = 0;
	double due = 0;
	double unspent;

	for (int i = 0; i < filter->nlayers; i++)
	{
		const BfLayer *layer = &filter->layers[i];

		rates[i] = bf_layer_rate(layer);
		spent += rates[i];
		spent_sealed += bf_is_sealed_layer(layer) ? rates[i] : 0;
		due += due_rate(layer, rate);
	}
	if (filter->nlayers > 0 && due == 0)
		return BF_UNFIT_KIND;
	unspent = fmin(filter->is_counting ? rate : rate * BF_SEALED_SHARE,
				   due + spent_sealed) -
			  spent;
	if (unspent < 0 || !bf_has_shape(filter))
		return BF_OK;

	for (int i = 0; i < filter->nlayers; i++)
	{
		BfLayer *layer = &filter->layers[i];
		double share = due_rate(layer, rate) / due;

		if (share == 0)
			continue;

		/* Its room was for the old rate. */
		if (layer->generation > 0 && rate < filter->rate)
			layer->nkeys = 0;
		shrink_layer(layer, rates[i] + unspent * share);
	}
	filter->rate = rate;
	bf_sort_layers(filter);
	return BF_OK;
}
