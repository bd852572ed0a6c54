/*
 * empty.c
 *	  Makes empty filters, and says how large they would be.
 */
#include "postgres.h"

#include "filter/sizing.h"
#include "type/parameters.h"
#include "type/value.h"

static Datum
make_fixed(FunctionCallInfo fcinfo, BfKind kind)
{
	BfFilter filter;

	bf_get_fixed_shape(fcinfo, 0, kind, &filter);
	PG_RETURN_BYTEA_P(bf_value_create(&filter));
}

PG_FUNCTION_INFO_V1(bloomfilter_empty);
Datum
bloomfilter_empty(PG_FUNCTION_ARGS)
{
	BfFilter filter;

	if (PG_NARGS() == 2)
		return make_fixed(fcinfo, BF_KIND_BITS);
	bf_init(&filter, BF_KIND_BITS,
			PG_NARGS() == 1 ? bf_get_rate(fcinfo, 0) : BF_DEFAULT_RATE);
	PG_RETURN_BYTEA_P(bf_value_create(&filter));
}

PG_FUNCTION_INFO_V1(bloomfilter_counting_empty);
Datum
bloomfilter_counting_empty(PG_FUNCTION_ARGS)
{
	return make_fixed(fcinfo, BF_KIND_COUNTERS);
}

PG_FUNCTION_INFO_V1(bloomfilter_quotient_empty);
Datum
bloomfilter_quotient_empty(PG_FUNCTION_ARGS)
{
	return make_fixed(fcinfo, BF_KIND_QUOTIENT);
}

PG_FUNCTION_INFO_V1(bloomfilter_classic);
Datum
bloomfilter_classic(PG_FUNCTION_ARGS)
{
	int64 nbits = DatumGetInt64(bf_get_parameter(fcinfo, 0, "bits"));
	int32 nhashes = DatumGetInt32(bf_get_parameter(fcinfo, 1, "hashes"));
	BfFilter filter;

	if (nhashes < 1 || nhashes > BF_MAX_BLOCKS_PER_KEY)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("bloom filter hashes must be between 1 and %d, not %d",
						BF_MAX_BLOCKS_PER_KEY, nhashes)));
	if (nbits < 1 || bf_init_classic(&filter, nbits, nhashes) != BF_OK)
		ereport(
			ERROR,
			(errcode(nbits < 1 ? ERRCODE_INVALID_PARAMETER_VALUE
							   : ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			 errmsg(
				 "bloom filter bits must be between 1 and %llu (%d MiB), not %lld",
				 (unsigned long long) BF_MAX_CELL_BYTES * 8, BF_MAX_MEBIBYTES,
				 (long long) nbits)));
	PG_RETURN_BYTEA_P(bf_value_create(&filter));
}

PG_FUNCTION_INFO_V1(bloomfilter_size);
Datum
bloomfilter_size(PG_FUNCTION_ARGS)
{
	BfFilter filter;

	bf_get_fixed_shape(fcinfo, 0, BF_KIND_BITS, &filter);
	PG_RETURN_INT64(VARHDRSZ + bf_stored_size(&filter));
}
