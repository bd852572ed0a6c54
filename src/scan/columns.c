/*
 * columns.c
 *	  Reads one column straight from a batch of heap tuples.
 *
 * Most of a page scan's time is spent waiting for these tuples to reach the
 * cache.  The loops are short so that the CPU can wait for many at once.
 */
#include "postgres.h"

#include "access/tupmacs.h"

#include "compat.h"
#include "scan/columns.h"

typedef struct Layout
{
	int16 length;
	uint8 alignment; /* in bytes */
} Layout;

struct HeapColumn
{
	int index;
	bool by_value;

	/* Without NULLs, every column up to this one starts at a known offset. */
	int last_placed;
	size_t last_offset;

	/* What a tuple has that is older than the column. */
	Datum missing;
	bool missing_isnull;

	Layout layouts[FLEXIBLE_ARRAY_MEMBER]; /* up to the column itself */
};

HeapColumn *
bf_heap_column(TupleDesc descriptor, AttrNumber attno)
{
	HeapColumn *column =
		palloc0(offsetof(HeapColumn, layouts) + attno * sizeof(Layout));

	column->index = attno - 1;
	column->by_value = TupleDescAttr(descriptor, attno - 1)->attbyval;
	column->missing =
		getmissingattr(descriptor, attno, &column->missing_isnull);
	for (int i = 0; i < attno; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(descriptor, i);

		column->layouts[i].length = attribute->attlen;
		column->layouts[i].alignment =
			att_align_nominal(1, attribute->attalign);
	}

	/* A varlena may or may not be aligned, so its padding is left open. */
	while (column->last_placed < column->index &&
		   column->layouts[column->last_placed].length > 0)
	{
		const Layout *next = &column->layouts[column->last_placed + 1];

		column->last_offset += column->layouts[column->last_placed++].length;
		if (next->length != -1)
			column->last_offset =
				TYPEALIGN(next->alignment, column->last_offset);
	}
	return column;
}

/* Padding is zero, and a short varlena's first byte never is. */
static inline size_t
align(Layout layout, const char *data, size_t offset)
{
	if (layout.length == -1 && VARATT_NOT_PAD_BYTE(data + offset))
		return offset;
	return TYPEALIGN(layout.alignment, offset);
}

/* Steps over the columns in between.  The bitmap is NULL if nothing is. */
static inline const char *
locate(const HeapColumn *column, HeapTupleHeader tuple, const bits8 *nulls)
{
	const char *data = (const char *) tuple + tuple->t_hoff;
	size_t offset = nulls ? 0 : column->last_offset;

	for (int i = nulls ? 0 : column->last_placed; i < column->index; i++)
	{
		Layout layout = column->layouts[i];

		if (nulls && att_isnull(i, nulls))
			continue;
		offset = align(layout, data, offset);
		offset = att_addlength_pointer(offset, layout.length, data + offset);
	}
	return data + align(column->layouts[column->index], data, offset);
}

/* Are the columns up to ours all there, and none of them NULL? */
static inline bool
is_dense(HeapTupleHeader tuple, int index)
{
	unsigned wanted;

	if (unlikely((int) HeapTupleHeaderGetNatts(tuple) <= index))
		return false;
	if (!(tuple->t_infomask & HEAP_HASNULL))
		return true;
	for (int i = 0; i < index / 8; i++)
	{
		if (tuple->t_bits[i] != 0xFF)
			return false;
	}
	wanted = (2U << (index % 8)) - 1;
	return (tuple->t_bits[index / 8] & wanted) == wanted;
}

static pg_attribute_always_inline bool
read_values(const HeapColumn *column, const HeapTupleHeader *tuples,
			int ntuples, Datum *values, bool *isnull, bool by_value, int length,
			bool is_placed)
{
	int index = column->index;
	size_t offset = column->last_offset;
	bool has_nulls = false;

	for (int i = 0; i < ntuples; i++)
	{
		HeapTupleHeader tuple = tuples[i];
		const char *value;

		if (likely(is_dense(tuple, index)))
			value = is_placed ? (const char *) tuple + tuple->t_hoff + offset
							  : locate(column, tuple, NULL);
		else
		{
			bool is_missing = (int) HeapTupleHeaderGetNatts(tuple) <= index;

			if (is_missing || att_isnull(index, tuple->t_bits))
			{
				if (!has_nulls && (!is_missing || column->missing_isnull))
				{
					memset(isnull, 0, ntuples);
					has_nulls = true;
				}
				isnull[i] = !is_missing || column->missing_isnull;
				values[i] = column->missing;
				continue;
			}
			value = locate(column, tuple, tuple->t_bits);
		}
		values[i] = fetch_att(value, by_value, length);
	}
	return has_nulls;
}

bool
bf_read_column(const HeapColumn *column, const HeapTupleHeader *tuples,
			   int ntuples, Datum *values, bool *isnull)
{
	int length = column->layouts[column->index].length;
	bool is_placed = column->last_placed == column->index && length != -1;

	if (is_placed && column->by_value && length == 4)
		return read_values(column, tuples, ntuples, values, isnull, true, 4,
						   true);
	if (is_placed && column->by_value && length == SIZEOF_DATUM)
		return read_values(column, tuples, ntuples, values, isnull, true,
						   SIZEOF_DATUM, true);
	return read_values(column, tuples, ntuples, values, isnull,
					   column->by_value, length, is_placed);
}
