/*
 * shrink.c
 *	  Shares a filter's unspent rate out among its layers, for them to shrink.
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
	return layer->generation > 0 ? bf_generation_rate(rate, layer->generation)
								 : rate;
}

/* Fixed layers of one shape would be merged, and their rate would soar. */
static bool
ties_with_another(const BfFilter *filter, int position, const BfLayer *layer)
{
	for (int i = 0; i < filter->nlayers; i++)
	{
		if (i != position && layer->generation == 0 &&
			bf_compare_layers(&filter->layers[i], layer) == 0)
			return true;
	}
	return false;
}

/* If its best size is taken, it makes do with less of the extra rate. */
static void
shrink_layer(BfFilter *filter, int position, double rate, double extra)
{
	for (int attempt = 0; attempt < BF_MAX_LAYERS; attempt++)
	{
		BfLayer layer = filter->layers[position];

		bf_ops(&layer)->shrink(&layer, rate + ldexp(extra, -attempt));
		if (!ties_with_another(filter, position, &layer))
		{
			filter->layers[position] = layer;
			return;
		}
	}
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
	if (spent > rate || !bf_has_shape(filter))
		return BF_OK;
	filter->rate = rate;
	unspent = fmin(rate, due + spent_sealed) - spent;

	for (int i = 0; i < filter->nlayers && unspent > 0; i++)
	{
		double share = due_rate(&filter->layers[i], rate) / due;

		if (share > 0)
			shrink_layer(filter, i, rates[i], unspent * share);
	}
	bf_sort_layers(filter);
	return BF_OK;
}
