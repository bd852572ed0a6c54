/*
 * contender_server.c
 *	  The server's lib/bloomfilter.c.
 */
#include "postgres.h"

#include <math.h>

#include "lib/bloomfilter.h"

#include "contender.h"

static bloom_filter *filter;

/*
 * bloom_create() takes no rate.  Its memory limit sets the size, and it picks
 * the hashes that suit the keys it is told to expect.
 */
static int64
create(const Wanted *wanted)
{
	int64 bytes = wanted->bits / BITS_PER_BYTE;
	double expected = (double) wanted->bits * M_LN2 / wanted->hashes;

	if (filter != NULL)
		bloom_free(filter);
	filter = NULL;
	filter = bloom_create((int64) expected, (int) (bytes / 1024), 0);
	return bytes;
}

static void
add(const int64 *keys, int count)
{
	for (int i = 0; i < count; i++)
		bloom_add_element(filter, (unsigned char *) &keys[i], sizeof(int64));
}

static int
probe(const int64 *keys, int count)
{
	int passed = 0;

	for (int i = 0; i < count; i++)
		passed += !bloom_lacks_element(filter, (unsigned char *) &keys[i],
									   sizeof(int64));
	return passed;
}

const Contender server_contender = {"server", create, add, probe};
