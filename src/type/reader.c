/*
 * reader.c
 *	  Probes stored filters without detoasting one for each key.
 *
 * A plain value is probed where it is.  A toasted one is known by all the bytes
 * of its datum, never by its address, which successive rows reuse.  It is read
 * in slices until those have cost as much as reading it whole would.  A
 * compressed one has no cheap slices, and is read whole at once.
 *
 * What was read stays until the budget is spent.  Nothing is evicted: a nested
 * loop goes round its filters, so the oldest is always the next to be needed.
 * Beyond the budget only the current filter is held.
 */
#include "postgres.h"

#include "access/detoast.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "filter/hash.h"
#include "type/key.h"
#include "type/reader.h"
#include "type/value.h"

/* Reading so many bytes of a whole value costs about as much as one slice. */
#define SLICE_COST_BYTES ((size_t) 12 * 1024)

/* Enough for all but very wide keys, and well within one TOAST chunk. */
#define USUAL_HEADER_SIZE 512

typedef struct StoredFilter
{
	size_t size;   /* detoasted, without the varlena header */
	bytea *prefix; /* its header or all of it; NULL before the first probe */
	bool is_whole;
	bool is_kept; /* in the table, and charged to the budget */
	size_t slice_cost;
	size_t datum_size;
	char datum[FLEXIBLE_ARRAY_MEMBER];
} StoredFilter;

typedef struct KeptEntry
{
	uint64 datum_hash;
	StoredFilter *stored;
	char status;
} KeptEntry;

#define SH_PREFIX kept
#define SH_ELEMENT_TYPE KeptEntry
#define SH_KEY_TYPE uint64
#define SH_KEY datum_hash
#define SH_HASH_KEY(table, key) ((uint32) (key))
#define SH_EQUAL(table, a, b) ((a) == (b))
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

struct FilterReader
{
	MemoryContext context;
	kept_hash *kept; /* made when the first toasted value comes */
	size_t budget;
	StoredFilter *current;
	bytea *current_whole; /* if it did not fit the budget */
	bool has_view;
	BfFilter view; /* of the current filter, once that is whole */
};

FilterReader *
bf_reader_create(MemoryContext context)
{
	FilterReader *reader =
		MemoryContextAllocZero(context, sizeof(FilterReader));

	reader->context = context;
	reader->budget = get_hash_memory_limit();
	return reader;
}

static bool
charge(FilterReader *reader, size_t size)
{
	if (size > reader->budget)
		return false;
	reader->budget -= size;
	return true;
}

static bool
is_datum_of(const StoredFilter *stored, const bytea *datum)
{
	return stored != NULL && stored->datum_size == VARSIZE_ANY(datum) &&
		   memcmp(stored->datum, datum, stored->datum_size) == 0;
}

static void
release_current(FilterReader *reader)
{
	StoredFilter *stored = reader->current;

	if (reader->current_whole != NULL)
		pfree(reader->current_whole);
	reader->current_whole = NULL;
	reader->current = NULL;
	reader->has_view = false;
	if (stored == NULL)
		return;
	if (!stored->is_kept)
	{
		if (stored->prefix != NULL)
			pfree(stored->prefix);
		pfree(stored);
	}
	/* If it cannot be kept whole, only an unbroken run of probes repays it. */
	else if (stored->size > reader->budget)
		stored->slice_cost = 0;
}

static StoredFilter *
switch_to(FilterReader *reader, const bytea *datum)
{
	size_t datum_size = VARSIZE_ANY(datum);
	size_t entry_size = offsetof(StoredFilter, datum) + datum_size;
	uint64 datum_hash = bf_hash_bytes(datum, datum_size);
	StoredFilter *stored;
	KeptEntry *entry;

	release_current(reader);
	if (reader->kept == NULL)
		reader->kept = kept_create(reader->context, 16, NULL);
	entry = kept_lookup(reader->kept, datum_hash);
	if (entry != NULL && is_datum_of(entry->stored, datum))
		return reader->current = entry->stored;

	stored = MemoryContextAllocZero(reader->context, entry_size);
	stored->size = toast_raw_datum_size(PointerGetDatum(datum)) - VARHDRSZ;
	stored->datum_size = datum_size;
	memcpy(stored->datum, datum, datum_size);

	/* The factor covers the table, the filter's header and allocation slack. */
	if (entry == NULL && charge(reader, 2 * (entry_size + BF_BLOCK_BYTES)))
	{
		bool found;

		kept_insert(reader->kept, datum_hash, &found)->stored = stored;
		stored->is_kept = true;
	}
	return reader->current = stored;
}

static bool
is_compressed(const bytea *datum)
{
	struct varatt_external pointer;

	if (!VARATT_IS_EXTERNAL_ONDISK(datum))
		return true;
	VARATT_EXTERNAL_GET_POINTER(pointer, datum);
	return VARATT_EXTERNAL_IS_COMPRESSED(pointer);
}

static void
read_whole(FilterReader *reader, StoredFilter *stored, bytea *datum)
{
	MemoryContext caller = MemoryContextSwitchTo(reader->context);
	bytea *whole = detoast_attr(datum);

	MemoryContextSwitchTo(caller);
	if (!stored->is_kept || !charge(reader, GetMemoryChunkSpace(whole)))
	{
		reader->current_whole = whole;
		return;
	}
	if (stored->prefix != NULL)
		pfree(stored->prefix);
	stored->prefix = whole;
	stored->is_whole = true;
}

static void
view_header(const StoredFilter *stored, const bytea *prefix, BfFilter *filter)
{
	BfStatus status =
		bf_read_header((const uint8 *) VARDATA(prefix),
					   VARSIZE(prefix) - VARHDRSZ, stored->size, filter);

	if (status != BF_OK)
		bf_report_damaged(status);
}

static void
read_header(FilterReader *reader, StoredFilter *stored, bytea *datum)
{
	bytea *slice = detoast_attr_slice(datum, 0, USUAL_HEADER_SIZE);
	BfFilter filter;
	size_t size;

	if (bf_read_header((const uint8 *) VARDATA(slice),
					   VARSIZE(slice) - VARHDRSZ, stored->size,
					   &filter) == BF_BAD_LENGTH)
	{
		pfree(slice);
		slice = detoast_attr_slice(datum, 0, BF_MAX_HEADER_SIZE);
	}

	view_header(stored, slice, &filter);
	size = VARHDRSZ + bf_header_size(&filter);
	stored->prefix =
		memcpy(MemoryContextAlloc(reader->context, size), slice, size);
	SET_VARSIZE(stored->prefix, size);
	pfree(slice);
}

static unsigned
count_in_layer_slices(StoredFilter *stored, bytea *datum, const BfLayer *layer,
					  size_t layer_offset, uint64 draw)
{
	size_t block_size = bf_block_size(layer->kind);
	unsigned least = BF_COUNTER_MAX;

	for (int i = 0; i < layer->blocks_per_key && least > 0; i++)
	{
		size_t offset =
			layer_offset + bf_block_offset(layer->kind, layer->nblocks, draw);
		bytea *block =
			detoast_attr_slice(datum, (int32) offset, (int32) block_size);
		unsigned count;

		if (VARSIZE(block) != VARHDRSZ + block_size)
			bf_report_damaged(BF_BAD_LENGTH);
		count = bf_block_count(layer->kind, (const uint8 *) VARDATA(block),
							   draw, layer->cells_per_block);
		least = Min(least, count);
		pfree(block);
		stored->slice_cost += SLICE_COST_BYTES;
		draw = bf_next_draw(draw);
	}
	return least;
}

static unsigned
count_in_slices(FilterReader *reader, StoredFilter *stored, bytea *datum,
				BfSignature key_class, uint64 hash)
{
	size_t offset = stored->size;
	unsigned count = 0;
	BfFilter filter;

	if (stored->prefix == NULL)
		read_header(reader, stored, datum);
	view_header(stored, stored->prefix, &filter);
	bf_check_key_class(filter.signature, key_class);
	for (int i = filter.nlayers - 1; i >= 0 && count == 0; i--)
	{
		offset -= bf_layer_size(&filter.layers[i]);
		count = count_in_layer_slices(stored, datum, &filter.layers[i], offset,
									  hash);
	}
	return count;
}

static unsigned
count_in_view(const BfFilter *filter, BfSignature key_class, uint64 hash)
{
	bf_check_key_class(filter->signature, key_class);
	return bf_count(filter, hash);
}

static unsigned
count_in_toasted(FilterReader *reader, bytea *datum, BfSignature key_class,
				 uint64 hash)
{
	StoredFilter *stored = is_datum_of(reader->current, datum)
							   ? reader->current
							   : switch_to(reader, datum);

	if (!reader->has_view)
	{
		if (!stored->is_whole)
		{
			if (!is_compressed(datum) &&
				stored->size > stored->slice_cost + 2 * SLICE_COST_BYTES)
				return count_in_slices(reader, stored, datum, key_class, hash);
			read_whole(reader, stored, datum);
		}
		bf_value_view(stored->is_whole ? stored->prefix : reader->current_whole,
					  &reader->view);
		reader->has_view = true;
	}
	return count_in_view(&reader->view, key_class, hash);
}

unsigned
bf_reader_count(FilterReader *reader, Datum datum, BfSignature key_class,
				uint64 hash)
{
	bytea *value = (bytea *) DatumGetPointer(datum);
	BfFilter filter;

	if (VARATT_IS_EXTERNAL_ONDISK(value) || VARATT_IS_COMPRESSED(value))
		return count_in_toasted(reader, value, key_class, hash);
	bf_value_view(VARATT_IS_EXTERNAL(value) ? detoast_attr(value) : value,
				  &filter);
	return count_in_view(&filter, key_class, hash);
}
