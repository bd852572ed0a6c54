/*
 * columns.c
 *	  Reads columns straight from a batch of heap tuples.
 *
 * The fixed-width attributes at the front of a tuple are "placed": unless one
 * is NULL, each lies at a known offset.  Any other is found by walking over
 * those before it.  Each column that a filter wants notes where it starts in
 * the rows of the current page, and the walk to the next such column starts
 * from there.  So all the filters together walk a row only once.
 */
#include "postgres.h"

#include "access/tupmacs.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "scan/columns.h"
#include "scan/costs.h"
#include "type/hasher.h"

typedef struct Attribute
{
	int16 length;
	uint8 alignment; /* in bytes */
	Column *column;	 /* if some filter wants it */
} Attribute;

struct RowLayout
{
	TupleDesc descriptor;
	int nplaced;
	bool is_in_use;
	Attribute attributes[FLEXIBLE_ARRAY_MEMBER];
};

/* A way over several attributes at once, in a row that has no NULL there. */
typedef struct Stride
{
	int nvarlenas; /* if 0, the attributes have a fixed size in all */
	int size;
	int alignment;
} Stride;

/* What is known of a column in one row. */
typedef enum Presence
{
	PRESENCE_UNKNOWN,
	PRESENCE_VALUE,
	PRESENCE_NULL,
	PRESENCE_MISSING /* the row is older than the column */
} Presence;

struct Column
{
	RowLayout *layout;
	int index; /* of the attribute, from 0 */
	Attribute attribute;
	bool by_value;
	Datum missing;
	bool missing_isnull;

	/*
	 * A walk starts at the previous wanted column that is not placed.  Without
	 * one, and without NULLs, it starts at a known offset in the tuple's data.
	 */
	Column *previous;
	size_t known_offset;
	int nstrides;
	Stride *strides; /* NULL until the first read */

	/* By row.  A start is an offset in the page, before any padding. */
	uint64 page_serial;
	uint8 presences[BF_ROW_NUMBERS];
	uint16 starts[BF_ROW_NUMBERS];

	int nsparse; /* rows that the latest read walked the slow way */
};

RowLayout *
bf_row_layout(TupleDesc descriptor)
{
	RowLayout *layout = palloc0(offsetof(RowLayout, attributes) +
								descriptor->natts * sizeof(Attribute));

	layout->descriptor = descriptor;
	for (int i = 0; i < descriptor->natts; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(descriptor, i);

		layout->attributes[i].length = attribute->attlen;
		layout->attributes[i].alignment =
			att_align_nominal(1, attribute->attalign);
		if (layout->nplaced == i && attribute->attlen > 0)
			layout->nplaced++;
	}
	return layout;
}

Column *
bf_column(RowLayout *layout, AttrNumber attno)
{
	Attribute *attribute = &layout->attributes[attno - 1];
	Column *column = attribute->column;

	Assert(attno > 0 && attno <= layout->descriptor->natts);
	Assert(!layout->is_in_use);
	if (column != NULL)
		return column;

	column = palloc0(sizeof(Column));
	column->layout = layout;
	column->index = attno - 1;
	column->attribute = *attribute;
	column->by_value = TupleDescAttr(layout->descriptor, attno - 1)->attbyval;
	column->missing =
		getmissingattr(layout->descriptor, attno, &column->missing_isnull);
	return attribute->column = column;
}

bool
bf_column_is_varlena(const Column *column)
{
	return column->attribute.length == -1;
}

/*
 * Extends the column's last stride over one more attribute, or adds a
 * stride.
 */
static void
add_to_strides(Column *column, Attribute attribute)
{
	Stride *last = &column->strides[Max(column->nstrides - 1, 0)];
	bool has_last = column->nstrides > 0;

	/* A table cannot have a column of C strings. */
	Assert(attribute.length > 0 || attribute.length == -1);
	if (attribute.length == -1 && has_last && last->nvarlenas > 0 &&
		last->alignment == attribute.alignment)
		last->nvarlenas++;
	else if (attribute.length > 0 && has_last && last->nvarlenas == 0 &&
			 last->alignment >= attribute.alignment)
		last->size =
			TYPEALIGN(attribute.alignment, last->size) + attribute.length;
	else
		column->strides[column->nstrides++] = (Stride){
			attribute.length == -1, attribute.length, attribute.alignment};
}

/* Works out the way to the column, now that all the wanted ones are known. */
static void
plan_walk(Column *column)
{
	RowLayout *layout = column->layout;
	int first = Min(column->index, layout->nplaced);

	layout->is_in_use = true;
	for (int i = 0; i < first; i++)
		column->known_offset =
			TYPEALIGN(layout->attributes[i].alignment, column->known_offset) +
			layout->attributes[i].length;
	for (int i = layout->nplaced; i < column->index; i++)
	{
		if (layout->attributes[i].column != NULL)
			column->previous = layout->attributes[first = i].column;
	}
	column->strides =
		MemoryContextAlloc(GetMemoryChunkContext(column),
						   (column->index - first) * sizeof(Stride));
	for (int i = first; i < column->index; i++)
		add_to_strides(column, layout->attributes[i]);
}

static inline bool
has_null_bitmap(HeapTupleHeader tuple)
{
	return (tuple->t_infomask & HEAP_HASNULL) != 0;
}

/* Are the tuple's first so many attributes all there, and none of them NULL? */
static inline bool
starts_without_nulls(HeapTupleHeader tuple, int count)
{
	unsigned last_bits = (1U << (count % 8)) - 1;

	if (unlikely((int) HeapTupleHeaderGetNatts(tuple) < count))
		return false;
	if (!has_null_bitmap(tuple))
		return true;
	for (int i = 0; i < count / 8; i++)
	{
		if (tuple->t_bits[i] != 0xFF)
			return false;
	}
	return last_bits == 0 ||
		   (tuple->t_bits[count / 8] & last_bits) == last_bits;
}

/*
 * Skips the padding before a value.  Padding is zero, and a short varlena's
 * first byte never is.  A tuple's data is aligned, so offsets in a page will
 * do.
 */
static inline size_t
align_value(const char *page, size_t offset, int length, int alignment)
{
	return length == -1 && VARATT_NOT_PAD_BYTE(page + offset)
			   ? offset
			   : TYPEALIGN(alignment, offset);
}

static inline size_t
skip_varlena(const char *page, size_t offset, int alignment)
{
	if (likely(VARATT_IS_1B(page + offset) && !VARATT_IS_1B_E(page + offset)))
		return offset + VARSIZE_1B(page + offset);
	offset = align_value(page, offset, -1, alignment);
	return offset + VARSIZE_ANY(page + offset);
}

/* Finds the column in a row of any layout, an attribute at a time. */
static void
walk_sparse_row(Column *column, const char *page, HeapTupleHeader tuple,
				OffsetNumber row)
{
	const Attribute *attributes = column->layout->attributes;
	const bits8 *nulls = has_null_bitmap(tuple) ? tuple->t_bits : NULL;
	const Column *previous = column->previous;
	int index = column->index;
	size_t offset;

	if ((int) HeapTupleHeaderGetNatts(tuple) <= index)
	{
		column->presences[row] = PRESENCE_MISSING;
		return;
	}
	offset = previous != NULL ? previous->starts[row]
							  : (const char *) tuple + tuple->t_hoff - page;
	for (int i = previous != NULL ? previous->index : 0; i < index; i++)
	{
		Attribute attribute = attributes[i];

		if (nulls != NULL && att_isnull(i, nulls))
			continue;
		offset =
			attribute.length == -1
				? skip_varlena(page, offset, attribute.alignment)
				: TYPEALIGN(attribute.alignment, offset) + attribute.length;
	}
	column->starts[row] = offset;
	column->presences[row] = nulls != NULL && att_isnull(index, nulls)
								 ? PRESENCE_NULL
								 : PRESENCE_VALUE;
}

/* Takes one stride in each of many rows, whose steps the CPU can overlap. */
static inline void
take_stride(Stride stride, const char *page, uint16 *offsets, int nrows)
{
	for (int i = 0; stride.nvarlenas == 0 && i < nrows; i++)
		offsets[i] = TYPEALIGN(stride.alignment, offsets[i]) + stride.size;
	for (int step = 0; step < stride.nvarlenas; step++)
	{
		for (int i = 0; i < nrows; i++)
			offsets[i] = skip_varlena(page, offsets[i], stride.alignment);
	}
}

/* Sets the column's presence and start in the rows that lack them. */
static void
locate_column(Column *column, const Batch *batch, const OffsetNumber *rows,
			  int nrows)
{
	Column *previous;
	Page page = batch->page;
	int count = column->index + 1;
	OffsetNumber dense_rows[BF_BATCH];
	uint16 offsets[BF_BATCH];
	int ndense = 0;

	if (unlikely(column->strides == NULL))
		plan_walk(column);
	if (column->page_serial != batch->page_serial)
		memset(column->presences, PRESENCE_UNKNOWN, sizeof(column->presences));
	column->page_serial = batch->page_serial;

	previous = column->previous;
	while (nrows > 0 && column->presences[rows[0]] != PRESENCE_UNKNOWN)
	{
		rows++;
		nrows--;
	}
	if (previous != NULL && nrows > 0)
	{
		check_stack_depth();
		locate_column(previous, batch, rows, nrows);
	}
	for (int i = 0; i < nrows; i++)
	{
		OffsetNumber row = rows[i];
		HeapTupleHeader tuple;

		if (column->presences[row] != PRESENCE_UNKNOWN)
			continue;
		tuple = bf_page_tuple(page, row);
		if (unlikely(!starts_without_nulls(tuple, count)))
		{
			walk_sparse_row(column, page, tuple, row);
			column->nsparse++;
			continue;
		}
		offsets[ndense] = previous != NULL
							  ? previous->starts[row]
							  : (const char *) tuple + tuple->t_hoff - page +
									column->known_offset;
		dense_rows[ndense++] = row;
	}

	for (int i = 0; i < column->nstrides && ndense > 0; i++)
		take_stride(column->strides[i], page, offsets, ndense);
	for (int i = 0; i < ndense; i++)
	{
		column->starts[dense_rows[i]] = offsets[i];
		column->presences[dense_rows[i]] = PRESENCE_VALUE;
	}
}

static inline void
set_null(ColumnValues *values, int index, int nrows)
{
	if (!values->has_nulls)
		memset(values->isnull, 0, nrows);
	values->has_nulls = true;
	values->isnull[index] = true;
	values->datums[index] = 0;
}

/*
 * Reads a placed column until a row has a NULL in the way, and returns how many
 * rows it has read.  The loop is short, so that the CPU waits for many rows'
 * memory at once.
 */
static pg_attribute_always_inline int
read_placed_values(const Column *column, Page page, const OffsetNumber *rows,
				   int nrows, Datum *datums, bool by_value, int length)
{
	int count = column->index + 1;
	size_t offset =
		TYPEALIGN(column->attribute.alignment, column->known_offset);

	for (int i = 0; i < nrows; i++)
	{
		HeapTupleHeader tuple = bf_page_tuple(page, rows[i]);

		if (unlikely(!starts_without_nulls(tuple, count)))
			return i;
		datums[i] = fetch_att((const char *) tuple + tuple->t_hoff + offset,
							  by_value, length);
	}
	return nrows;
}

/* The caller's constants make a version of this for each common type. */
static pg_attribute_always_inline void
read_values(Column *column, Batch *batch, const OffsetNumber *rows, int nrows,
			ColumnValues *values, bool by_value, int length)
{
	Page page = batch->page;
	int alignment = column->attribute.alignment;
	int first = 0;

	if (column->index < column->layout->nplaced)
		first = read_placed_values(column, page, rows, nrows, values->datums,
								   by_value, length);
	if (first == nrows)
		return;

	locate_column(column, batch, rows + first, nrows - first);
	for (int i = first; i < nrows; i++)
	{
		Presence presence = column->presences[rows[i]];

		if (likely(presence == PRESENCE_VALUE))
			values->datums[i] =
				fetch_att(page + align_value(page, column->starts[rows[i]],
											 length, alignment),
						  by_value, length);
		else if (presence == PRESENCE_NULL || column->missing_isnull)
			set_null(values, i, nrows);
		else
			values->datums[i] = column->missing;
	}
}

void
bf_read_column(Column *column, Batch *batch, const OffsetNumber *rows,
			   int nrows, ColumnValues *values)
{
	int length = column->attribute.length;
	int nplaced = Min(column->index, column->layout->nplaced);
	int64 nsteps;

	Assert(nrows <= BF_BATCH);
	if (batch->page == NULL)
	{
		Assert(nrows == 1);
		values->datums[0] =
			slot_getattr(batch->slot, column->index + 1, &values->isnull[0]);
		values->has_nulls = values->isnull[0];
		return;
	}

	if (unlikely(column->strides == NULL))
		plan_walk(column);
	column->nsparse = 0;
	values->has_nulls = false;
	if (column->by_value && length == 4)
		read_values(column, batch, rows, nrows, values, true, 4);
	else if (column->by_value && length == SIZEOF_DATUM)
		read_values(column, batch, rows, nrows, values, true, SIZEOF_DATUM);
	else
		read_values(column, batch, rows, nrows, values, column->by_value,
					length);

	/* The cost is that of a walk from scratch, as any filter may come first. */
	nsteps = (int64) nrows * (1 + column->index - nplaced) +
			 (int64) column->nsparse * (column->index + nplaced);
	batch->read_cost = Max(batch->read_cost, nsteps * BF_COLUMN_COST);
}

void
bf_read_integers(Column *column, Batch *batch, const OffsetNumber *rows,
				 int nrows, ColumnValues *values)
{
	Assert(column->attribute.length == 2 || column->attribute.length == 4 ||
		   column->attribute.length == 8);
	bf_read_column(column, batch, rows, nrows, values);

	/* What fetch_att() returns is sign-extended already. */
	if (batch->page != NULL && SIZEOF_DATUM == sizeof(int64))
		return;

	/*
	 * Backward, since an integer may be wider than the datum that it
	 * replaces.
	 */
	for (int i = nrows - 1; i >= 0; i--)
		values->integers[i] =
			bf_is_null(values, i)
				? 0
				: bf_integer_value(column->attribute.length, values->datums[i]);
}
