/*
 * builder.c
 *	  Collects an aggregate's hashes and makes the filter.
 */
#include "postgres.h"

#include <math.h>

#include "miscadmin.h"
#include "utils/memutils.h"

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

/* Of a part, so many blocks are read at a time. */
#define CHUNK_BLOCKS 1024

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
				spool);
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
lay_out_fixed(const Builder *builder, double capacity, BfFilter *filter)
{
	bf_check_size(bf_init_fixed(filter, builder->parameters.kind,
								(uint64) ceil(capacity),
								builder->parameters.rate));
	filter->signature = builder->signature;
}

static size_t
fixed_size(const Builder *builder)
{
	BfFilter filter;

	lay_out_fixed(builder, builder->parameters.capacity, &filter);
	return bf_cell_bytes(&filter);
}

static void
unite_part(const BfLayer *layer, SpoolPlace part)
{
	size_t block_size = bf_block_size(layer->kind);
	BfLayer into = *layer;
	BfLayer chunk = *layer;

	chunk.cells = palloc(CHUNK_BLOCKS * block_size);
	for (uint32 done = 0; done < layer->nblocks; done += CHUNK_BLOCKS)
	{
		into.nblocks = chunk.nblocks = Min(layer->nblocks - done, CHUNK_BLOCKS);
		into.cells = layer->cells + done * block_size;
		bf_spool_read(part, done * block_size, chunk.cells,
					  bf_layer_size(&chunk));
		bf_layer_unite(&into, &chunk);
	}
	pfree(chunk.cells);
}

/* Adds the keys of the parts and the bag to a layer of the builder's shape. */
static void
fill_layer(Builder *builder, const BfLayer *layer)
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

		lay_out_fixed(builder, builder->parameters.capacity, filter);
		builder->value = bf_value_create(filter);
		MemoryContextSwitchTo(caller);
	}
	else
		bf_value_view(builder->value, filter);
	fill_layer(builder, &filter->layers[0]);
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

	if (!is_fixed(builder))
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
	BfLayer other;

	flush_to_value(builder, &filter);
	if (size != bf_cell_bytes(&filter))
		elog(ERROR, "partial bloom filter has the wrong shape");
	other = filter.layers[0];
	other.cells = (uint8 *) cells;
	bf_layer_unite(&filter.layers[0], &other);
	if (!may_keep)
		bf_builder_park(builder);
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
		flush_to_value(builder, filter);
		return builder->value;
	}
	if (is_fixed(builder))
		lay_out_fixed(builder, builder->parameters.capacity, filter);
	else
		lay_out_self_sized(builder, filter);
	value = bf_value_create(filter);
	fill_layer(builder, &filter->layers[0]);
	return value;
}
