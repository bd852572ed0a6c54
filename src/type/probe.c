/*
 * probe.c
 *	  The membership operators and bloom_count().
 */
#include "postgres.h"

#include "type/cut_names.h"
#include "type/key.h"
#include "type/reader.h"

typedef struct ProbeSite
{
	KeyHasher *hasher;
	bool may_equal_name;
	FilterReader *reader;
} ProbeSite;

static pg_noinline ProbeSite *
create_site(FunctionCallInfo fcinfo, int key_argno)
{
	KeyHasher *hasher = bf_argument_hasher(fcinfo, key_argno);
	ProbeSite *site =
		MemoryContextAlloc(fcinfo->flinfo->fn_mcxt, sizeof(ProbeSite));

	site->hasher = hasher;
	site->may_equal_name = bf_argument_may_equal_name(fcinfo, key_argno);
	site->reader = bf_reader_create(fcinfo->flinfo->fn_mcxt);
	return fcinfo->flinfo->fn_extra = site;
}

static inline unsigned
count_hash(const ProbeSite *site, Datum filter, uint64 hash)
{
	return bf_reader_count(site->reader, filter, site->hasher->signature, hash);
}

static inline unsigned
count_key(FunctionCallInfo fcinfo, int filter_argno, int key_argno)
{
	ProbeSite *site = fcinfo->flinfo->fn_extra;
	Datum filter = PG_GETARG_DATUM(filter_argno);
	Datum key = PG_GETARG_DATUM(key_argno);
	unsigned count;
	uint64 hash;

	if (unlikely(site == NULL))
		site = create_site(fcinfo, key_argno);
	count = count_hash(site, filter, bf_key_hash(site->hasher, key));
	if (site->may_equal_name && count == 0 && bf_hash_as_cut_name(key, &hash) &&
		count_hash(site, filter, BF_CUT_NAME_MARK) > 0)
		count = count_hash(site, filter, hash);
	return count;
}

PG_FUNCTION_INFO_V1(bloomfilter_contains);
Datum
bloomfilter_contains(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(count_key(fcinfo, 0, 1) > 0);
}

PG_FUNCTION_INFO_V1(bloomfilter_contained);
Datum
bloomfilter_contained(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(count_key(fcinfo, 1, 0) > 0);
}

PG_FUNCTION_INFO_V1(bloomfilter_count);
Datum
bloomfilter_count(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT32(count_key(fcinfo, 0, 1));
}

/* The planner calls for this; see sub_selects.c. */
PG_FUNCTION_INFO_V1(bloomfilter_detoast);
Datum
bloomfilter_detoast(PG_FUNCTION_ARGS)
{
	PG_RETURN_BYTEA_P(PG_GETARG_BYTEA_P(0));
}
