/*
 * contender_libbloom.c
 *	  libbloom, from the system.
 */
#include "postgres.h"

#include <bloom.h>
#include <limits.h>

#include "contender.h"

static struct bloom filter;

static int64
create(const Wanted *wanted)
{
	/* Not bloom_free(): in a backend that name is the server's function. */
	free(filter.bf);
	filter.bf = NULL;
	if (wanted->keys * 10 > INT_MAX ||
		bloom_init(&filter, (int) wanted->keys, wanted->rate) != 0)
		elog(ERROR, "libbloom cannot hold " INT64_FORMAT " keys", wanted->keys);
	bloom_reset(&filter);
	return (int64) filter.bytes;
}

static void
add(const int64 *keys, int count)
{
	for (int i = 0; i < count; i++)
		bloom_add(&filter, &keys[i], sizeof(int64));
}

static int
probe(const int64 *keys, int count)
{
	int passed = 0;

	for (int i = 0; i < count; i++)
		passed += bloom_check(&filter, &keys[i], sizeof(int64));
	return passed;
}

const Contender libbloom_contender = {"libbloom", create, add, probe};
