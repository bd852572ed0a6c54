/*
 * columns.h
 *	  Reads one column straight from a batch of heap tuples.
 */
#ifndef BF_COLUMN_H
#define BF_COLUMN_H

#include "access/htup_details.h"

typedef struct HeapColumn HeapColumn;

extern HeapColumn *bf_heap_column(TupleDesc descriptor, AttrNumber attno);

/*
 * The tuples must be visible: a dead one may not even match the descriptor.
 * Returns whether any value is NULL, and fills isnull[] only if so.
 */
extern bool bf_read_column(const HeapColumn *column,
						   const HeapTupleHeader *tuples, int ntuples,
						   Datum *values, bool *isnull);

#endif /* BF_COLUMN_H */
