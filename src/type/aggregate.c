/*
 * aggregate.c
 *	  The support functions of the aggregates that build a filter from keys.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "filter/hash.h"
#include "type/builder_transfer.h"
#include "type/key.h"
#include "type/parameters.h"
#include "type/value.h"

/* The transition functions take (state, key [, [capacity,] rate]). */
#define KEY_ARGNO 1
#define NARGS_DEFAULT 2
#define NARGS_CAPACITY 4

/* What all the groups of one call site share. */
typedef struct AggregateSite
{
	KeyHasher *hasher; /* not for the combine function */
	Spool *spool;
} AggregateSite;

/* Extensions that call the functions by hand may run no plan, and get none. */
static Spool *
create_spool(PlanState *node)
{
	Spool *spool;

	if (node->state == NULL)
		return NULL;
	spool = bf_spool_create(node->state, work_mem);
	spool->is_shared = IsA(node, AggState) &&
					   DO_AGGSPLIT_SERIALIZE(((AggState *) node)->aggsplit) &&
					   bf_can_hand_off(node->state);
	return spool;
}

static Builder *
start_group(FunctionCallInfo fcinfo, BuilderParameters parameters)
{
	AggregateSite *site;
	MemoryContext context;

	if (!AggCheckCallContext(fcinfo, &context))
		elog(ERROR, "bloom filter aggregate called in non-aggregate context");
	site = fcinfo->flinfo->fn_extra;
	if (site == NULL)
	{
		site = MemoryContextAllocZero(fcinfo->flinfo->fn_mcxt,
									  sizeof(AggregateSite));
		site->spool = create_spool((PlanState *) fcinfo->context);
		fcinfo->flinfo->fn_extra = site;
	}
	return bf_builder_create(context, parameters, site->spool);
}

static BuilderParameters
read_parameters(FunctionCallInfo fcinfo, BfKind kind)
{
	BuilderParameters parameters = {kind, 0, BF_DEFAULT_RATE};

	if (PG_NARGS() == NARGS_CAPACITY)
	{
		BfFilter checked;

		bf_get_fixed_shape(fcinfo, KEY_ARGNO + 1, kind, &checked);
		parameters.capacity = PG_GETARG_FLOAT8(KEY_ARGNO + 1);
	}
	if (PG_NARGS() > NARGS_DEFAULT)
		parameters.rate = bf_get_rate(fcinfo, PG_NARGS() - 1);
	return parameters;
}

static void
require_same_parameters(const Builder *builder, BuilderParameters given)
{
	if (given.capacity != builder->parameters.capacity ||
		given.rate != builder->parameters.rate)
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg(
				 "bloom filter capacity and rate must not change within a group")));
}

static inline bool
argument_equals(FunctionCallInfo fcinfo, int argno, double value)
{
	return !PG_ARGISNULL(argno) && PG_GETARG_FLOAT8(argno) == value;
}

static inline bool
parameters_are_unchanged(FunctionCallInfo fcinfo, const Builder *builder)
{
	return PG_NARGS() == NARGS_DEFAULT ||
		   (argument_equals(fcinfo, PG_NARGS() - 1, builder->parameters.rate) &&
			(PG_NARGS() != NARGS_CAPACITY ||
			 argument_equals(fcinfo, KEY_ARGNO + 1,
							 builder->parameters.capacity)));
}

static pg_noinline Builder *
first_row(FunctionCallInfo fcinfo, BfKind kind)
{
	Builder *builder = start_group(fcinfo, read_parameters(fcinfo, kind));
	AggregateSite *site = fcinfo->flinfo->fn_extra;

	if (site->hasher == NULL)
		site->hasher = bf_argument_hasher(fcinfo, KEY_ARGNO);

	return builder;
}

static pg_noinline Datum
add_any_row(FunctionCallInfo fcinfo, BfKind kind)
{
	Builder *builder = (Builder *) PG_GETARG_POINTER(0);
	KeyHasher *hasher;

	if (PG_ARGISNULL(0))
		builder = first_row(fcinfo, kind);
	else if (!parameters_are_unchanged(fcinfo, builder))
		require_same_parameters(builder, read_parameters(fcinfo, kind));
	if (PG_ARGISNULL(KEY_ARGNO))
		PG_RETURN_POINTER(builder);

	hasher = ((AggregateSite *) fcinfo->flinfo->fn_extra)->hasher;
	bf_builder_add_key(builder, hasher,
					   bf_key_hash(hasher, PG_GETARG_DATUM(KEY_ARGNO)));
	PG_RETURN_POINTER(builder);
}

/* The usual row, another integer that fits the bag, needs no call at all. */
static pg_attribute_always_inline Datum
add_row(FunctionCallInfo fcinfo, BfKind kind)
{
	Builder *builder = (Builder *) PG_GETARG_POINTER(0);

	if (PG_ARGISNULL(0) || builder->integer_length == 0 ||
		PG_ARGISNULL(KEY_ARGNO) ||
		builder->bag.count == builder->bag.capacity ||
		!parameters_are_unchanged(fcinfo, builder))
		return add_any_row(fcinfo, kind);
	builder->bag.hashes[builder->bag.count++] = bf_hash_word(
		bf_integer_value(builder->integer_length, PG_GETARG_DATUM(KEY_ARGNO)));
	PG_RETURN_POINTER(builder);
}

PG_FUNCTION_INFO_V1(bloomfilter_agg_step);
Datum
bloomfilter_agg_step(PG_FUNCTION_ARGS)
{
	return add_row(fcinfo, BF_KIND_BITS);
}

PG_FUNCTION_INFO_V1(bloomfilter_counting_agg_step);
Datum
bloomfilter_counting_agg_step(PG_FUNCTION_ARGS)
{
	return add_row(fcinfo, BF_KIND_COUNTERS);
}

PG_FUNCTION_INFO_V1(bloomfilter_ribbon_agg_step);
Datum
bloomfilter_ribbon_agg_step(PG_FUNCTION_ARGS)
{
	return add_row(fcinfo, BF_KIND_RIBBON);
}

PG_FUNCTION_INFO_V1(bloomfilter_quotient_agg_step);
Datum
bloomfilter_quotient_agg_step(PG_FUNCTION_ARGS)
{
	return add_row(fcinfo, BF_KIND_QUOTIENT);
}

PG_FUNCTION_INFO_V1(bloomfilter_agg_serialize);
Datum
bloomfilter_agg_serialize(PG_FUNCTION_ARGS)
{
	PG_RETURN_BYTEA_P(bf_builder_serialize((Builder *) PG_GETARG_POINTER(0)));
}

/*
 * A deserialized state only ever becomes the combine function's second
 * argument, and that reads the bytes where they are: they can be a gigabyte.
 */
PG_FUNCTION_INFO_V1(bloomfilter_agg_deserialize);
Datum
bloomfilter_agg_deserialize(PG_FUNCTION_ARGS)
{
	PG_RETURN_POINTER(PG_GETARG_BYTEA_PP(0));
}

PG_FUNCTION_INFO_V1(bloomfilter_agg_combine);
Datum
bloomfilter_agg_combine(PG_FUNCTION_ARGS)
{
	Builder *builder =
		PG_ARGISNULL(0) ? NULL : (Builder *) PG_GETARG_POINTER(0);

	if (!PG_ARGISNULL(1))
	{
		const bytea *serialized = (const bytea *) PG_GETARG_POINTER(1);
		BuilderParameters parameters = bf_serialized_parameters(serialized);

		if (builder == NULL)
			builder = start_group(fcinfo, parameters);
		require_same_parameters(builder, parameters);
		bf_builder_merge(builder, serialized);
	}
	if (builder == NULL)
		PG_RETURN_NULL();
	PG_RETURN_POINTER(builder);
}

/* An aggregate that saw no row has not seen its parameters either. */
static Datum
finish(FunctionCallInfo fcinfo, BfKind kind, double rate_without_rows)
{
	Builder *builder = (Builder *) PG_GETARG_POINTER(0);
	BfFilter filter;
	bytea *value;

	if (PG_ARGISNULL(0))
	{
		bf_init(&filter, kind, rate_without_rows);
		PG_RETURN_BYTEA_P(bf_value_create(&filter));
	}
	value = bf_builder_result(builder, &filter);
	if (builder->parameters.capacity > 0 &&
		(bf_builder_has_cells(builder) ||
		 (double) bf_bag_length(&builder->bag) > builder->parameters.capacity))
		bf_warn_if_overfull(bf_warning_flag(fcinfo), &filter, OVERFULL_BY_KEYS);
	PG_RETURN_BYTEA_P(value);
}

PG_FUNCTION_INFO_V1(bloomfilter_agg_final);
Datum
bloomfilter_agg_final(PG_FUNCTION_ARGS)
{
	return finish(fcinfo, BF_KIND_BITS, 0);
}

PG_FUNCTION_INFO_V1(bloomfilter_agg_default_final);
Datum
bloomfilter_agg_default_final(PG_FUNCTION_ARGS)
{
	return finish(fcinfo, BF_KIND_BITS, BF_DEFAULT_RATE);
}

PG_FUNCTION_INFO_V1(bloomfilter_counting_agg_final);
Datum
bloomfilter_counting_agg_final(PG_FUNCTION_ARGS)
{
	return finish(fcinfo, BF_KIND_COUNTERS, 0);
}
