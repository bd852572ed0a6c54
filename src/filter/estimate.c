/*
 * estimate.c
 *	  Fill, rate and cardinality from the cells that are set.
 */
#include "filter/estimate.h"

#include <math.h>

/*
 * The rate of so many blocks has a standard deviation of 3% at a rate of 0.01,
 * and of 11% at 1e-9.
 */
#define SAMPLED_BLOCKS 512
#define SAMPLE_MARGIN 1.5

/* A cell is still clear after n keys with a chance of e^(-n marks / cells). */
static double
layer_cardinality(const BfLayer *layer, BfOccupancy occupancy)
{
	double fill =
		(double) occupancy.cells_set / BF_BLOCK_CELLS / layer->nblocks;
	double marked = 1 - pow(1 - 1.0 / BF_BLOCK_CELLS, layer->cells_per_block);

	if (fill == 1)
		return INFINITY;
	return -log1p(-fill) * layer->nblocks / (marked * layer->blocks_per_key);
}

BfEstimate
bf_estimate(const BfFilter *filter)
{
	BfEstimate estimate = {0, 0, 0};
	double ncells = 0;
	double first_rate = 0;

	for (int i = 0; i < filter->nlayers; i++)
	{
		const BfLayer *layer = &filter->layers[i];
		BfOccupancy occupancy = bf_layer_occupancy(layer);
		double rate = pow(occupancy.block_rate, layer->blocks_per_key);
		double nkeys = layer_cardinality(layer, occupancy);

		/* Keys that the full first layer seemed to hold never got here. */
		if (layer->generation == 1)
			first_rate = fmin(rate, filter->rate);
		else if (layer->generation > 1)
			nkeys /= 1 - first_rate;

		estimate.nkeys += nkeys;
		estimate.rate += (1 - estimate.rate) * rate;
		estimate.fill += (double) occupancy.cells_set;
		ncells += (double) layer->nblocks * BF_BLOCK_CELLS;
	}
	if (ncells > 0)
		estimate.fill /= ncells;
	return estimate;
}

double
bf_layer_rate(const BfLayer *layer)
{
	return pow(bf_layer_occupancy(layer).block_rate, layer->blocks_per_key);
}

bool
bf_rate_exceeds(const BfFilter *filter, double limit)
{
	double rate = 0;

	for (int i = 0; i < filter->nlayers; i++)
	{
		BfLayer sample = filter->layers[i];

		if (sample.nblocks > SAMPLED_BLOCKS)
			sample.nblocks = SAMPLED_BLOCKS;
		rate += (1 - rate) * bf_layer_rate(&sample);
	}
	if (rate > limit / SAMPLE_MARGIN && rate < limit * SAMPLE_MARGIN)
		rate = bf_estimate(filter).rate;
	return rate > limit;
}

static double
first_layer_cardinality(const BfFilter *filter)
{
	return layer_cardinality(&filter->layers[0],
							 bf_layer_occupancy(&filter->layers[0]));
}

/*
 * Unrelated keys share cells, so counting the bits of an AND would
 * overshoot.
 */
double
bf_estimate_common(BfFilter *scratch, const BfFilter *other)
{
	double a;
	double b;
	double either;

	if (scratch->nlayers == 0 || other->nlayers == 0)
		return 0;
	a = first_layer_cardinality(scratch);
	b = first_layer_cardinality(other);
	bf_layer_unite(&scratch->layers[0], &other->layers[0]);
	either = first_layer_cardinality(scratch);
	return isinf(either) ? either : fmax(a + b - either, 0);
}
