/*
 * reader.c
 *	  Probes stored filters without detoasting one for each key.
 *
 * A plain value is probed where it is.  A toasted one is read in slices until
 * those have cost as much as reading it whole would.  A compressed one has no
 * cheap slices, and is read whole at once.
 */
#include "postgres.h"

#include "access/detoast.h"

#include "type/key_class.h"
#include "type/reader.h"
#include "type/toast_cache.h"
#include "type/value.h"

/* Reading so many bytes of a whole value costs about as much as one slice. */
#define SLICE_COST_BYTES ((size_t) 12 * 1024)

/* Enough for all but very wide keys, and well within one TOAST chunk. */
#define USUAL_HEADER_SIZE 512

struct FilterReader
{
	MemoryContext context;
	ToastCache *cache;		/* found when the first toasted value comes */
	ToastedFilter *current; /* held */
	bool view_is_current;
	BfFilter view;
};

/* Reads parts of one layer of a toasted value. */
typedef struct Slicer
{
	ToastedFilter *toasted;
	bytea *datum;
	size_t layer_offset;
	bytea *slice; /* the last */
} Slicer;

FilterReader *
bf_reader_create(MemoryContext context)
{
	FilterReader *reader =
		MemoryContextAllocZero(context, sizeof(FilterReader));

	reader->context = context;
	return reader;
}

/* Any other kind of TOAST pointer is an address, and so names no value. */
static inline bool
is_cacheable(const bytea *datum)
{
	return VARATT_IS_EXTERNAL_ONDISK(datum) || VARATT_IS_COMPRESSED(datum);
}

static ToastedFilter *
hold_datum(FilterReader *reader, const bytea *datum)
{
	if (bf_is_toasted_of(reader->current, datum))
		return reader->current;
	if (reader->cache == NULL)
		reader->cache = bf_toast_cache(reader->context);
	if (reader->current != NULL)
		bf_release_toasted(reader->cache, reader->current);

	/* The next call may raise an error, and the reader may outlive that. */
	reader->current = NULL;
	reader->view_is_current = false;
	return reader->current = bf_hold_toasted(reader->cache, datum);
}

static inline const BfFilter *
view_current(FilterReader *reader)
{
	Assert(reader->current->whole != NULL);
	if (!reader->view_is_current)
		bf_value_view(reader->current->whole, &reader->view);
	reader->view_is_current = true;
	return &reader->view;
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
view_header(const ToastedFilter *toasted, const bytea *prefix, BfFilter *filter)
{
	BfStatus status =
		bf_read_header((const uint8 *) VARDATA(prefix),
					   VARSIZE(prefix) - VARHDRSZ, toasted->size, filter);

	if (status != BF_OK)
		bf_report_damaged(status);
}

static void
read_header(FilterReader *reader, ToastedFilter *toasted, bytea *datum)
{
	bytea *slice = detoast_attr_slice(datum, 0, USUAL_HEADER_SIZE);
	BfFilter filter;
	size_t size;

	if (bf_read_header((const uint8 *) VARDATA(slice),
					   VARSIZE(slice) - VARHDRSZ, toasted->size,
					   &filter) == BF_BAD_LENGTH)
	{
		pfree(slice);
		slice = detoast_attr_slice(datum, 0, BF_MAX_HEADER_SIZE);
	}

	view_header(toasted, slice, &filter);
	size = VARHDRSZ + bf_header_size(&filter);
	toasted->header =
		memcpy(MemoryContextAlloc(reader->context, size), slice, size);
	SET_VARSIZE(toasted->header, size);
	pfree(slice);
}

static const uint8 *
fetch_slice(void *source, size_t offset, size_t size)
{
	Slicer *slicer = source;

	if (slicer->slice != NULL)
		pfree(slicer->slice);
	slicer->slice = detoast_attr_slice(
		slicer->datum, (int32) (slicer->layer_offset + offset), (int32) size);
	if (VARSIZE(slicer->slice) != VARHDRSZ + size)
		bf_report_damaged(BF_BAD_LENGTH);
	slicer->toasted->slice_cost += SLICE_COST_BYTES + size;
	return (const uint8 *) VARDATA(slicer->slice);
}

static unsigned
count_in_slices(FilterReader *reader, ToastedFilter *toasted, bytea *datum,
				BfSignature key_class, uint64 hash)
{
	Slicer slicer = {toasted, datum, toasted->size};
	unsigned count = 0;
	BfFilter filter;

	if (toasted->header == NULL)
		read_header(reader, toasted, datum);
	view_header(toasted, toasted->header, &filter);
	bf_check_key_class(filter.signature, key_class);
	for (int i = filter.nlayers - 1; i >= 0 && count == 0; i--)
	{
		const BfLayer *layer = &filter.layers[i];

		slicer.layer_offset -= bf_layer_size(layer);
		count =
			bf_ops(layer)->count_in_slices(layer, hash, fetch_slice, &slicer);
	}
	if (slicer.slice != NULL)
		pfree(slicer.slice);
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
	ToastedFilter *toasted = hold_datum(reader, datum);

	if (toasted->whole == NULL)
	{
		if (!is_compressed(datum) &&
			toasted->size > toasted->slice_cost + 2 * SLICE_COST_BYTES)
			return count_in_slices(reader, toasted, datum, key_class, hash);
		bf_read_toasted_whole(reader->cache, toasted, datum);
	}
	return count_in_view(view_current(reader), key_class, hash);
}

unsigned
bf_reader_count(FilterReader *reader, Datum datum, BfSignature key_class,
				uint64 hash)
{
	bytea *value = (bytea *) DatumGetPointer(datum);
	BfFilter filter;

	if (is_cacheable(value))
		return count_in_toasted(reader, value, key_class, hash);
	bf_value_view(VARATT_IS_EXTERNAL(value) ? detoast_attr(value) : value,
				  &filter);
	return count_in_view(&filter, key_class, hash);
}

const BfFilter *
bf_reader_peek(FilterReader *reader, Datum datum)
{
	bytea *value = (bytea *) DatumGetPointer(datum);

	if (is_cacheable(value))
		return hold_datum(reader, value)->whole != NULL ? view_current(reader)
														: NULL;
	if (VARATT_IS_EXTERNAL(value))
		return NULL;
	reader->view_is_current = false;
	bf_value_view(value, &reader->view);
	return &reader->view;
}
