/*
 * columns.h
 *	  Reads columns straight from a batch of heap tuples.
 */
#ifndef BF_COLUMNS_H
#define BF_COLUMNS_H

#include "nodes/primnodes.h"

#include "compat.h"
#include "scan/batch.h"

/* How a scan's rows are laid out, and how far each has been walked. */
typedef struct RowLayout RowLayout;
typedef struct Column Column;

/* One column of a batch, in the order of its rows[]. */
typedef struct ColumnValues
{
	union
	{
		Datum datums[BF_BATCH];
		int64 integers[BF_BATCH];
	};
	bool has_nulls;
	bool isnull[BF_BATCH]; /* set only if has_nulls */
} ColumnValues;

extern RowLayout *bf_row_layout(TupleDesc descriptor);

/* Every column must be asked for before the first is read. */
extern Column *bf_column(RowLayout *layout, AttrNumber attno);

extern bool bf_column_is_varlena(const Column *column);

/*
 * Fills datums[], and notes the cost in the batch.  The rows must be visible:
 * a dead tuple may not even match the descriptor.
 */
extern void bf_read_column(Column *column, Batch *batch,
						   const OffsetNumber *rows, int nrows,
						   ColumnValues *values);

/* The same for an integer of 2, 4 or 8 bytes.  Fills integers[]. */
extern void bf_read_integers(Column *column, Batch *batch,
							 const OffsetNumber *rows, int nrows,
							 ColumnValues *values);

static inline bool
bf_is_null(const ColumnValues *values, int index)
{
	return values->has_nulls && values->isnull[index];
}

/* Filters leave such a varlena to the server, rather than fetch it twice. */
static inline bool
bf_is_toasted(Datum value)
{
	return VARATT_IS_EXTERNAL(DatumGetPointer(value)) ||
		   VARATT_IS_COMPRESSED(DatumGetPointer(value));
}

#endif /* BF_COLUMNS_H */
