/*
 * builder.c
 *	  Collects an aggregate's hashes and makes the filter.
 */
#include "postgres.h"

#include <math.h>

#include "miscadmin.h"
#include "utils/memutils.h"

#include "filter/bloom_layer.h"
#include "filter/sizing.h"
#include "type/builder.h"
#include "type/cut_names.h"
#include "type/key_class.h"
#include "type/parameters.h"
#include "type/value.h"

#define INITIAL_HASHES 16

/* A fixed builder that has its filter adds hashes in batches of this many. */
#define BATCH_HASHES ((size_t) 4 * BF_BATCH)

/* What any bag may hold.  It is no use to keep a smaller filter in a file. */
#define SMALL_BYTES (BF_MIN_RUN * sizeof(uint64))

/* Of a part, so much is read at a time.  It is a whole number of blocks. */
#define CHUNK_BYTES ((size_t) 128 * 1024)

static bool
is_fixed(const Builder *builder)
{
	return builder->parameters.capacity > 0;
}

/* Is its layer made in one go from sorted hashes, and not key by key? */
static bool
needs_all_hashes(const Builder *builder)
{
	return bf_kind_ops(builder->parameters.kind)->fill != NULL;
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
				bf_kind_ops(parameters.kind)->max_count, spool);
	MemoryContextSwitchTo(caller);
	return builder;
}

void
bf_builder_add_key(Builder *builder, const KeyHasher *hasher, uint64 hash)
{
	if (unlikely(!bf_signature_equal(builder->signature, hasher->signature)))
		bf_adopt_key_class(&builder->signature, hasher->signature,
						   GetMemoryChunkContext(builder));
	builder->integer_length = hasher->integer_length;
	bf_builder_add(builder, hash);
	if (unlikely(hasher->may_be_cut))
		bf_builder_add(builder, BF_CUT_NAME_MARK);
}

static void
lay_out_fixed(const Builder *builder, BfFilter *filter)
{
	bf_check_size(bf_init_fixed(filter, builder->parameters.kind,
								(uint64) ceil(builder->parameters.capacity),
								builder->parameters.rate));
	filter->signature = builder->signature;
}

static size_t
fixed_size(const Builder *builder)
{
	BfFilter filter;

	lay_out_fixed(builder, &filter);
	return bf_cell_bytes(&filter);
}

static void
unite_part(const BfLayer *layer, SpoolPlace part)
{
	size_t size = bf_layer_size(layer);
	uint8 *chunk = palloc(CHUNK_BYTES);

	for (size_t done = 0; done < size; done += CHUNK_BYTES)
	{
		size_t length = Min(size - done, CHUNK_BYTES);

		bf_spool_read(part, done, chunk, length);
		bf_bloom_unite(layer, done, chunk, length);
	}
	pfree(chunk);
}

/* Adds the keys of the parts and the bag to a layer of the builder's shape. */
static void
add_all_to_layer(Builder *builder, const BfLayer *layer)
{
	ListCell *cell;

	foreach(cell, builder->parts)
		unite_part(layer, *(SpoolPlace *) lfirst(cell));
	bf_bag_add_to_layer(&builder->bag, layer);
}

/* Moves every key into the builder's own filter, and views that. */
static void
flush_to_value(Builder *builder, BfFilter *filter)
{
	if (builder->value == NULL)
	{
		MemoryContext caller =
			MemoryContextSwitchTo(GetMemoryChunkContext(builder));

		lay_out_fixed(builder, filter);
		builder->value = bf_value_create(filter);
		MemoryContextSwitchTo(caller);
	}
	else
		bf_value_view(builder->value, filter);
	add_all_to_layer(builder, &filter->layers[0]);
	builder->parts = NIL;
	bf_bag_clear(&builder->bag, BATCH_HASHES);
}

/* One filter may always be in memory, and more within a hash table's limit. */
static bool
claim_memory(Builder *builder, size_t size)
{
	Spool *spool = builder->bag.spool;

	if (builder->value != NULL || spool == NULL || size <= SMALL_BYTES)
		return true;
	if (spool->filter_bytes > 0 &&
		spool->filter_bytes + size > get_hash_memory_limit())
		return false;
	bf_bag_spool_use(&builder->bag)->filter_bytes += size;
	spool->filter_bytes += size;
	return true;
}

void
bf_builder_add_part(Builder *builder, SpoolPlace part)
{
	MemoryContext caller =
		MemoryContextSwitchTo(GetMemoryChunkContext(builder));
	SpoolPlace *copy = palloc(sizeof(SpoolPlace));

	*copy = part;
	builder->parts = lappend(builder->parts, copy);
	MemoryContextSwitchTo(caller);
}

void
bf_builder_park(Builder *builder)
{
	SpoolUse *use = bf_bag_spool_use(&builder->bag);
	BfFilter filter;
	size_t size;

	flush_to_value(builder, &filter);
	size = bf_cell_bytes(&filter);
	bf_builder_add_part(builder, builder->own_part != NULL
									 ? *builder->own_part
									 : bf_spool_reserve(use->spool, size));
	builder->own_part = linitial(builder->parts);
	bf_spool_write(*builder->own_part, filter.layers[0].cells, size);

	pfree(builder->value);
	builder->value = NULL;
	use->spool->filter_bytes -= use->filter_bytes;
	use->filter_bytes = 0;
}

void
bf_builder_make_room(Builder *builder)
{
	HashBag *bag = &builder->bag;
	BfFilter filter;
	size_t size;

	if (!is_fixed(builder) || needs_all_hashes(builder))
	{
		bf_bag_make_room(bag);
		return;
	}
	size = builder->value != NULL ? 0 : fixed_size(builder);
	if (bag->count * sizeof(uint64) >= Min(size, SMALL_BYTES) &&
		claim_memory(builder, size))
		flush_to_value(builder, &filter);
	else if (bf_bag_length(bag) * sizeof(uint64) >= size)
		bf_builder_park(builder);
	else
		bf_bag_make_room(bag);
}

void
bf_builder_absorb(Builder *builder, const uint8 *cells, size_t size)
{
	bool may_keep = claim_memory(builder, size);
	BfFilter filter;

	flush_to_value(builder, &filter);
	if (size != bf_cell_bytes(&filter))
		elog(ERROR, "partial bloom filter has the wrong shape");
	bf_bloom_unite(&filter.layers[0], 0, cells, size);
	if (!may_keep)
		bf_builder_park(builder);
}

/* Lays out the filter for the distinct keys.  Without any, it has no layer. */
static void
lay_out_self_sized(Builder *builder, BfFilter *filter)
{
	bf_check_size(
		bf_init_self_sized(filter, builder->parameters.kind,
						   bf_bag_visit_distinct(&builder->bag, NULL, NULL),
						   builder->parameters.rate));
	filter->signature = builder->signature;
}

static bytea *
make_from_sorted(Builder *builder, BfFilter *filter)
{
	uint8 *cells;
	bytea *value;

	bf_check_size(bf_bag_fill_layer(&builder->bag, &filter->layers[0]));
	cells = filter->layers[0].cells;
	value = bf_value_create(filter);
	pfree(cells);
	return value;
}

bytea *
bf_builder_result(Builder *builder, BfFilter *filter)
{
	bytea *value;

	if (builder->value != NULL)
	{
		flush_to_value(builder, filter);
		return builder->value;
	}
	if (is_fixed(builder))
		lay_out_fixed(builder, filter);
	else
		lay_out_self_sized(builder, filter);
	if (filter->nlayers > 0 && needs_all_hashes(builder))
		return make_from_sorted(builder, filter);
	value = bf_value_create(filter);
	add_all_to_layer(builder, &filter->layers[0]);
	return value;
}
