/*
 * value.c
 *	  Moves between a datum and the filter library's view of it.
 */
#include "postgres.h"

#include <math.h>

#include "type/value.h"

bytea *
bf_value_open(Datum datum, BfFilter *filter)
{
	bytea *value = DatumGetByteaPP(datum);

	bf_value_view(value, filter);
	return value;
}

bytea *
bf_value_open_copy(Datum datum, BfFilter *filter)
{
	bytea *value = DatumGetByteaPCopy(datum);

	bf_value_view(value, filter);
	return value;
}

bytea *
bf_value_create(BfFilter *filter)
{
	size_t size = VARHDRSZ + bf_stored_size(filter);
	bytea *value = palloc(size);

	SET_VARSIZE(value, size);
	bf_write(filter, (uint8 *) VARDATA(value));
	return value;
}

bytea *
bf_value_update(bytea *copy, BfFilter *filter)
{
	uint8 *stored = (uint8 *) VARDATA(copy);

	if (!bf_fits_in_place(filter, stored, VARSIZE(copy) - VARHDRSZ))
		return bf_value_create(filter);
	bf_write(filter, stored);
	return copy;
}

Datum
bf_cardinality_datum(double nkeys, bool *isnull)
{
	*isnull = isinf(nkeys);
	return Int64GetDatum(*isnull ? 0 : llround(nkeys));
}

/* A NULL result would wipe a stored filter, and NULL need not mean empty. */
void
bf_require_filter(FunctionCallInfo fcinfo, int argno)
{
	if (PG_ARGISNULL(argno))
		ereport(
			ERROR,
			(errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
			 errmsg("bloom filter must not be null"),
			 errhint(
				 "If NULL means empty, write coalesce(filter, bloom_empty()), or use counting_bloom_empty(capacity, rate) there.")));
}
