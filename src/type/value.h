/*
 * value.h
 *	  Moves between a datum and the filter library's view of it.
 */
#ifndef BF_VALUE_H
#define BF_VALUE_H

#include "fmgr.h"

#include "compat.h"
#include "filter/format.h"
#include "type/faults.h"

/* The value is neither compressed nor out of line. */
static inline void
bf_value_view(const bytea *value, BfFilter *filter)
{
	BfStatus status = bf_read((const uint8 *) VARDATA_ANY(value),
							  VARSIZE_ANY_EXHDR(value), filter);

	if (unlikely(status != BF_OK))
		bf_report_damaged(status);
}

/* Detoasts for reading, and returns what the view points to. */
extern bytea *bf_value_open(Datum datum, BfFilter *filter);

/* The same, of a private copy that may be changed. */
extern bytea *bf_value_open_copy(Datum datum, BfFilter *filter);

/* Writes a new value, and points the view at it. */
extern bytea *bf_value_create(BfFilter *filter);

/* Writes a changed view back to its private copy if it fits, or else anew. */
extern bytea *bf_value_update(bytea *copy, BfFilter *filter);

/* An estimate of keys as a bigint, which is NULL if the filter is too full. */
extern Datum bf_cardinality_datum(double nkeys, bool *isnull);

/* Raises an error if the argument, a filter, is NULL. */
extern void bf_require_filter(FunctionCallInfo fcinfo, int argno);

#endif /* BF_VALUE_H */
