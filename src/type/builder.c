/*
 * builder.c
 *	  Collects an aggregate's hashes and makes the filter.
 */
#include "postgres.h"

#include <math.h>

#include "utils/memutils.h"

#include "filter/sizing.h"
#include "type/builder.h"
#include "type/parameters.h"
#include "type/value.h"

#define INITIAL_HASHES 16

/* A fixed builder makes its filter before its hashes take more than this. */
#define MAX_WAITING_BYTES ((size_t) 256 * 1024)

/* And from then on adds them in batches of this many. */
#define BATCH_HASHES ((size_t) 4 * BF_BATCH)

static bool
is_fixed(const Builder *builder)
{
	return builder->parameters.capacity > 0;
}

Builder *
bf_builder_create(MemoryContext context, BuilderParameters parameters,
				  Spool *spool)
{
	MemoryContext caller = MemoryContextSwitchTo(context);
	Builder *builder = palloc0(sizeof(Builder));

	builder->parameters = parameters;
	builder->signature = bf_no_keys;
	bf_bag_init(&builder->bag, INITIAL_HASHES,
				parameters.kind == BF_KIND_COUNTERS ? BF_COUNTER_MAX : 1,
				is_fixed(builder) ? NULL : spool);
	MemoryContextSwitchTo(caller);
	return builder;
}

static void
lay_out_fixed(const Builder *builder, double capacity, BfFilter *filter)
{
	bf_check_size(bf_init_fixed(filter, builder->parameters.kind,
								(uint64) ceil(capacity),
								builder->parameters.rate));
	filter->signature = builder->signature;
}

/* Moves the waiting hashes into the builder's own filter, and views that. */
static void
flush(Builder *builder, BfFilter *filter)
{
	HashBag *bag = &builder->bag;

	if (builder->value == NULL)
	{
		MemoryContext caller =
			MemoryContextSwitchTo(GetMemoryChunkContext(builder));

		lay_out_fixed(builder, builder->parameters.capacity, filter);
		builder->value = bf_value_create(filter);
		MemoryContextSwitchTo(caller);
	}
	else
		bf_value_view(builder->value, filter);

	bf_layer_add(&filter->layers[0], bag->hashes, bag->count);
	bag->count = 0;
	if (bag->capacity > BATCH_HASHES)
	{
		bag->capacity = BATCH_HASHES;
		bag->hashes = repalloc(bag->hashes, BATCH_HASHES * sizeof(uint64));
	}
}

void
bf_builder_make_room(Builder *builder)
{
	BfFilter filter;

	if (is_fixed(builder) && builder->value == NULL)
	{
		size_t waiting = builder->bag.capacity * sizeof(uint64);

		lay_out_fixed(builder, builder->parameters.capacity, &filter);
		if (waiting >= Min(bf_cell_bytes(&filter), MAX_WAITING_BYTES))
			flush(builder, &filter);
		else
			bf_bag_make_room(&builder->bag);
	}
	else if (is_fixed(builder))
		flush(builder, &filter);
	else
		bf_bag_make_room(&builder->bag);
}

void
bf_builder_absorb(Builder *builder, const BfFilter *other)
{
	BfFilter filter;

	flush(builder, &filter);
	if (other->nlayers != 1 ||
		bf_layer_size(&other->layers[0]) != bf_cell_bytes(&filter))
		elog(ERROR, "partial bloom filter has the wrong shape");
	bf_layer_unite(&filter.layers[0], &other->layers[0]);
}

static void
add_to_layer(void *layer, const uint64 *hashes, size_t nhashes)
{
	bf_layer_add(layer, hashes, nhashes);
}

/* Lays out the filter for the distinct keys.  Without any, it has no layer. */
static void
lay_out_self_sized(Builder *builder, BfFilter *filter)
{
	uint64 nkeys = bf_bag_visit_distinct(&builder->bag, NULL, NULL);

	if (builder->parameters.kind == BF_KIND_COUNTERS)
	{
		bf_init(filter, BF_KIND_COUNTERS, 0);
		if (nkeys > 0)
			lay_out_fixed(builder, (double) nkeys, filter);
		return;
	}
	bf_init(filter, BF_KIND_BITS, builder->parameters.rate);
	bf_check_size(bf_reserve(filter, nkeys));
	filter->signature = builder->signature;
	if (nkeys > 0)
		filter->layers[0].nkeys -= nkeys;
}

bytea *
bf_builder_result(Builder *builder, BfFilter *filter)
{
	bytea *value;

	if (builder->value != NULL)
	{
		flush(builder, filter);
		return builder->value;
	}
	if (is_fixed(builder))
		lay_out_fixed(builder, builder->parameters.capacity, filter);
	else
		lay_out_self_sized(builder, filter);
	value = bf_value_create(filter);
	bf_bag_visit_all(&builder->bag, add_to_layer, &filter->layers[0]);
	return value;
}
