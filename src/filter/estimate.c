/*
 * estimate.c
 *	  Fill, rate and cardinality, from what each layer reports.
 */
#include "filter/estimate.h"

#include <math.h>

/* A sample's rate is taken to be within this factor of the whole's. */
#define SAMPLE_MARGIN 1.5

static BfEstimate
sum_reports(const BfFilter *filter, bool is_sample)
{
	BfEstimate estimate = {0};
	double first_rate = 0;

	for (int i = 0; i < filter->nlayers; i++)
	{
		const BfLayer *layer = &filter->layers[i];
		BfReport report = bf_ops(layer)->report(layer, is_sample);

		/* Keys that the full first layer seemed to hold never got here. */
		if (layer->generation == 1 || bf_is_sealed_layer(layer))
			first_rate = fmin(report.rate, filter->rate);
		else if (layer->generation > 1)
			report.nkeys /= 1 - first_rate;

		estimate.nkeys += report.nkeys;
		estimate.rate += (1 - estimate.rate) * report.rate;
		estimate.fill += report.nfilled;
		estimate.ncells += report.ncells;
		if (report.nhashes > estimate.nhashes)
			estimate.nhashes = report.nhashes;
	}
	if (estimate.ncells > 0)
		estimate.fill /= estimate.ncells;
	return estimate;
}

BfEstimate
bf_estimate(const BfFilter *filter)
{
	return sum_reports(filter, false);
}

bool
bf_rate_exceeds(const BfFilter *filter, double limit)
{
	double rate = sum_reports(filter, true).rate;

	if (rate > limit / SAMPLE_MARGIN && rate < limit * SAMPLE_MARGIN)
		rate = bf_estimate(filter).rate;
	return rate > limit;
}

static double
first_layer_cardinality(const BfFilter *filter)
{
	return bf_ops(filter->layers)->report(filter->layers, false).nkeys;
}

/* Unrelated keys share cells, so counting the bits of an AND would overshoot.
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
	bf_ops(scratch->layers)->unite(scratch->layers, other->layers);
	either = first_layer_cardinality(scratch);
	return isinf(either) ? either : fmax(a + b - either, 0);
}
