/*
 * options.c
 *	  WITH (rate, capacity).
 */
#include "postgres.h"

#include <math.h>

#include "access/reloptions.h"

#include "index/options.h"
#include "type/parameters.h"

typedef struct IndexOptions
{
	int32 vl_len_;
	double rate;
	double capacity; /* NaN, which the server's parser refuses, if not given */
} IndexOptions;

static void
check_options(void *parsed, relopt_value *values, int nvalues)
{
	const IndexOptions *options = parsed;

	bf_check_rate(options->rate);
	if (!isnan(options->capacity))
		bf_check_capacity(options->capacity, BF_KIND_BITS, options->rate);
}

/* The ranges are left open, so that the errors are those of the type. */
bytea *
bf_parse_options(Datum options, bool validate)
{
	local_relopts known;

	init_local_reloptions(&known, sizeof(IndexOptions));
	add_local_real_reloption(&known, "rate", "False positive rate",
							 BF_DEFAULT_RATE, -INFINITY, INFINITY,
							 offsetof(IndexOptions, rate));
	add_local_real_reloption(
		&known, "capacity", "Distinct keys to make room for at once", NAN,
		-INFINITY, INFINITY, offsetof(IndexOptions, capacity));
	if (validate)
		register_reloptions_validator(&known, check_options);
	return build_local_reloptions(&known, options, validate);
}

double
bf_option_rate(Relation index)
{
	const IndexOptions *options = (const IndexOptions *) index->rd_options;

	return options != NULL ? options->rate : BF_DEFAULT_RATE;
}

uint64
bf_option_capacity(Relation index)
{
	const IndexOptions *options = (const IndexOptions *) index->rd_options;

	return options == NULL || isnan(options->capacity)
			   ? 0
			   : (uint64) ceil(options->capacity);
}
