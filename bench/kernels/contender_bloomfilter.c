/*
 * contender_bloomfilter.c
 *	  This project's filter, laid out in memory as a datum would be.
 */
#include "postgres.h"

#include "filter/format.h"
#include "filter/hash.h"
#include "filter/sizing.h"

#include "contender.h"

static BfFilter filter;
static uint8_t *datum;

static int64
create(const Wanted *wanted)
{
	if (datum != NULL)
		pfree(datum);
	datum = NULL;
	if (bf_init_fixed(&filter, BF_KIND_BITS, wanted->keys, wanted->rate) !=
		BF_OK)
		elog(ERROR, "no filter can hold " INT64_FORMAT " keys", wanted->keys);
	datum = palloc(VARHDRSZ + bf_stored_size(&filter));
	bf_write(&filter, datum + VARHDRSZ);
	return (int64) bf_stored_size(&filter);
}

static void
hash_keys(const int64 *keys, int count, uint64_t *hashes)
{
	for (int i = 0; i < count; i++)
		hashes[i] = bf_hash_word(keys[i]);
}

static void
add(const int64 *keys, int count)
{
	uint64_t hashes[BF_BATCH];

	hash_keys(keys, count, hashes);
	bf_add(&filter, hashes, count);
}

static int
probe(const int64 *keys, int count)
{
	uint64_t hashes[BF_BATCH];
	uint16_t hits[BF_BATCH];

	hash_keys(keys, count, hashes);
	return bf_probe(&filter, hashes, count, hits);
}

const Contender bloomfilter_contender = {"bloomfilter", create, add, probe};
