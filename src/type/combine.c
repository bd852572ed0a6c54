/*
 * combine.c
 *	  Union and intersection, as functions and as aggregates.
 *
 * The aggregates' state is the filter itself, changed in place.
 */
#include "postgres.h"

#include "filter/combine.h"
#include "filter/estimate.h"
#include "type/key.h"
#include "type/parameters.h"
#include "type/value.h"

typedef BfStatus (*Combiner)(BfFilter *into, const BfFilter *other);

static char *
describe_shape(const BfFilter *filter)
{
	const BfLayer *layer = &filter->layers[0];
	int nhashes;

	if (filter->nlayers != 1)
		return psprintf("%d layers", filter->nlayers);
	nhashes = layer->blocks_per_key * layer->cells_per_block;
	return psprintf("%llu %s with %d %s in %d %s",
					(unsigned long long) layer->nblocks * BF_BLOCK_CELLS,
					filter->kind == BF_KIND_BITS ? "bits" : "counters", nhashes,
					nhashes == 1 ? "hash" : "hashes", layer->blocks_per_key,
					layer->blocks_per_key == 1 ? "block" : "blocks");
}

static void
check_combination(BfStatus status, const BfFilter *a, const BfFilter *b)
{
	if (status == BF_UNLIKE_KEYS)
		ereport(
			ERROR,
			(errcode(ERRCODE_DATATYPE_MISMATCH),
			 errmsg("cannot combine bloom filters of %s keys and %s keys",
					bf_key_class_name(a->signature),
					bf_key_class_name(b->signature)),
			 errhint("Cast the keys to one type when you build the filters.")));
	if (status == BF_UNLIKE_SHAPES)
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg(
				 "bloom filters must have one layer each, of the same shape"),
			 errdetail("One has %s, and the other has %s.", describe_shape(a),
					   describe_shape(b)),
			 errhint("Build both with the same capacity and rate.")));
	bf_check_size(status);
}

/* Combines the second argument into a value that is ours to change. */
static bytea *
combine_into(bytea *value, FunctionCallInfo fcinfo, Combiner combine,
			 BfFilter *result)
{
	BfFilter other;
	bytea *detoasted = bf_value_open(PG_GETARG_DATUM(1), &other);

	bf_value_view(value, result);
	check_combination(combine(result, &other), result, &other);
	value = bf_value_update(value, result);
	PG_FREE_IF_COPY(detoasted, 1);
	return value;
}

static bytea *
combine_arguments(FunctionCallInfo fcinfo, Combiner combine, BfFilter *result)
{
	bf_require_filter(fcinfo, 0);
	bf_require_filter(fcinfo, 1);
	return combine_into(PG_GETARG_BYTEA_P_COPY(0), fcinfo, combine, result);
}

static bool
argument_is_overfull(FunctionCallInfo fcinfo, int argno)
{
	BfFilter filter;

	bf_value_open(PG_GETARG_DATUM(argno), &filter);
	return bf_is_overfull(&filter);
}

PG_FUNCTION_INFO_V1(bloomfilter_union);
Datum
bloomfilter_union(PG_FUNCTION_ARGS)
{
	BfFilter result;
	bytea *value = combine_arguments(fcinfo, bf_unite, &result);

	/* Of a chain of unions, only the one that crosses the line warns. */
	if (bf_is_overfull(&result) && !argument_is_overfull(fcinfo, 0) &&
		!argument_is_overfull(fcinfo, 1))
		bf_warn_overfull_once(fcinfo->flinfo, &result, OVERFULL_BY_UNION);
	PG_RETURN_BYTEA_P(value);
}

PG_FUNCTION_INFO_V1(bloomfilter_intersection);
Datum
bloomfilter_intersection(PG_FUNCTION_ARGS)
{
	BfFilter result;

	PG_RETURN_BYTEA_P(combine_arguments(fcinfo, bf_intersect, &result));
}

PG_FUNCTION_INFO_V1(bloomfilter_intersection_cardinality);
Datum
bloomfilter_intersection_cardinality(PG_FUNCTION_ARGS)
{
	BfFilter scratch;
	BfFilter other;

	bf_value_open_copy(PG_GETARG_DATUM(0), &scratch);
	bf_value_open(PG_GETARG_DATUM(1), &other);
	check_combination(bf_can_intersect(&scratch, &other), &scratch, &other);
	return bf_cardinality_datum(bf_estimate_common(&scratch, &other),
								&fcinfo->isnull);
}

static Datum
combine_step(FunctionCallInfo fcinfo, Combiner combine)
{
	BfFilter result;
	bytea *state = AggCheckCallContext(fcinfo, NULL)
					   ? PG_GETARG_BYTEA_P(0)
					   : PG_GETARG_BYTEA_P_COPY(0);

	PG_RETURN_BYTEA_P(combine_into(state, fcinfo, combine, &result));
}

PG_FUNCTION_INFO_V1(bloomfilter_union_step);
Datum
bloomfilter_union_step(PG_FUNCTION_ARGS)
{
	return combine_step(fcinfo, bf_unite);
}

PG_FUNCTION_INFO_V1(bloomfilter_intersection_step);
Datum
bloomfilter_intersection_step(PG_FUNCTION_ARGS)
{
	return combine_step(fcinfo, bf_intersect);
}

static bytea *
state_or_empty(FunctionCallInfo fcinfo, BfKind kind, BfFilter *filter)
{
	if (!PG_ARGISNULL(0))
		return bf_value_open(PG_GETARG_DATUM(0), filter);
	bf_init(filter, kind, 0);
	return bf_value_create(filter);
}

static Datum
union_final(FunctionCallInfo fcinfo, BfKind kind)
{
	BfFilter filter;
	bytea *value = state_or_empty(fcinfo, kind, &filter);

	bf_warn_overfull_once(fcinfo->flinfo, &filter, OVERFULL_BY_UNION);
	PG_RETURN_BYTEA_P(value);
}

PG_FUNCTION_INFO_V1(bloomfilter_union_final);
Datum
bloomfilter_union_final(PG_FUNCTION_ARGS)
{
	return union_final(fcinfo, BF_KIND_BITS);
}

PG_FUNCTION_INFO_V1(bloomfilter_counting_union_final);
Datum
bloomfilter_counting_union_final(PG_FUNCTION_ARGS)
{
	return union_final(fcinfo, BF_KIND_COUNTERS);
}

PG_FUNCTION_INFO_V1(bloomfilter_intersection_final);
Datum
bloomfilter_intersection_final(PG_FUNCTION_ARGS)
{
	BfFilter filter;

	PG_RETURN_BYTEA_P(state_or_empty(fcinfo, BF_KIND_BITS, &filter));
}
