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
	char text[128];

	if (filter->nlayers != 1)
		return psprintf("%d layers", filter->nlayers);
	bf_ops(filter->layers)->describe(filter->layers, text, sizeof(text));
	return pstrdup(text);
}

static void
check_combination(BfStatus status, const BfFilter *a, const BfFilter *b)
{
	if (status == BF_UNLIKE_KEYS)
		ereport(ERROR,
				(errcode(ERRCODE_DATATYPE_MISMATCH),
				 errmsg("cannot combine bloom filters of %s keys and %s keys",
						bf_key_class_name(a->signature),
						bf_key_class_name(b->signature)),
				 errhint("Build both from keys of one type.")));
	if (status == BF_UNFIT_KIND)
		ereport(
			ERROR,
			(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			 errmsg("cannot intersect ribbon or quotient filters"),
			 errhint(
				 "Test a key against each, or build both with bloom_agg(key, capacity, rate).")));
	if (status == BF_UNLIKE_SHAPES)
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg(
				 "bloom filters must have one layer each, of the same shape"),
			 errdetail("One has %s, and the other has %s.", describe_shape(a),
					   describe_shape(b)),
			 errhint(
				 "Use one function for both, and give it the same capacity and rate.")));
	bf_check_size(status);
}

/* Combines another filter into a value that is ours to change, and its view. */
static bytea *
combine_into(bytea *value, BfFilter *filter, const BfFilter *other,
			 Combiner combine)
{
	check_combination(combine(filter, other), filter, other);
	return bf_value_update(value, filter);
}

/* Returns a private copy of the first. */
static bytea *
open_arguments(FunctionCallInfo fcinfo, BfFilter *first, BfFilter *second)
{
	bf_require_filter(fcinfo, 0);
	bf_require_filter(fcinfo, 1);
	bf_value_open(PG_GETARG_DATUM(1), second);
	return bf_value_open_copy(PG_GETARG_DATUM(0), first);
}

PG_FUNCTION_INFO_V1(bloomfilter_union);
Datum
bloomfilter_union(PG_FUNCTION_ARGS)
{
	bool *has_warned = bf_warning_flag(fcinfo);
	BfFilter filter;
	BfFilter other;
	bytea *value = open_arguments(fcinfo, &filter, &other);
	bool may_warn =
		bf_may_warn(has_warned, &filter) && bf_may_warn(has_warned, &other);

	value = combine_into(value, &filter, &other, bf_unite);
	if (may_warn)
		bf_warn_if_overfull(has_warned, &filter, OVERFULL_BY_UNION);
	PG_RETURN_BYTEA_P(value);
}

PG_FUNCTION_INFO_V1(bloomfilter_intersection);
Datum
bloomfilter_intersection(PG_FUNCTION_ARGS)
{
	BfFilter filter;
	BfFilter other;
	bytea *value = open_arguments(fcinfo, &filter, &other);

	PG_RETURN_BYTEA_P(combine_into(value, &filter, &other, bf_intersect));
}

PG_FUNCTION_INFO_V1(bloomfilter_intersection_cardinality);
Datum
bloomfilter_intersection_cardinality(PG_FUNCTION_ARGS)
{
	BfFilter scratch;
	BfFilter other;

	open_arguments(fcinfo, &scratch, &other);
	check_combination(bf_can_intersect(&scratch, &other), &scratch, &other);
	return bf_cardinality_datum(bf_estimate_common(&scratch, &other),
								&fcinfo->isnull);
}

static Datum
combine_step(FunctionCallInfo fcinfo, Combiner combine)
{
	BfFilter filter;
	BfFilter other;
	bytea *detoasted = bf_value_open(PG_GETARG_DATUM(1), &other);
	bytea *state = AggCheckCallContext(fcinfo, NULL)
					   ? PG_GETARG_BYTEA_P(0)
					   : PG_GETARG_BYTEA_P_COPY(0);

	bf_value_view(state, &filter);
	state = combine_into(state, &filter, &other, combine);
	PG_FREE_IF_COPY(detoasted, 1);
	PG_RETURN_BYTEA_P(state);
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

static Datum
union_final(FunctionCallInfo fcinfo, BfKind kind)
{
	BfFilter filter;
	bytea *value;

	if (PG_ARGISNULL(0))
	{
		bf_init(&filter, kind, 0);
		PG_RETURN_BYTEA_P(bf_value_create(&filter));
	}
	value = bf_value_open(PG_GETARG_DATUM(0), &filter);
	bf_warn_if_overfull(bf_warning_flag(fcinfo), &filter, OVERFULL_BY_UNION);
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

/* No filters have every key in common, and no filter can say that. */
PG_FUNCTION_INFO_V1(bloomfilter_intersection_final);
Datum
bloomfilter_intersection_final(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();
	PG_RETURN_DATUM(PG_GETARG_DATUM(0));
}
