/*
 * host.c
 *	  The filter library's host, outside the server.
 *
 * Each allocation is one of malloc()'s, of just its size, for AddressSanitizer.
 */
#include "host.h"

#include <stdlib.h>

#include "filter/host.h"

static void **live;
static size_t nlive;

static void
forget(const void *memory)
{
	size_t place = --nlive;

	while (live[place] != memory)
		place--;
	live[place] = live[nlive];
}

static void *
must_resize(void *memory, size_t size)
{
	void *resized = realloc(memory, size);

	if (resized == NULL)
		abort();
	return resized;
}

static void *
resize(void *memory, size_t size)
{
	if (memory != NULL)
		forget(memory);
	live = must_resize((void *) live, (nlive + 1) * sizeof(void *));
	return live[nlive++] = must_resize(memory, size);
}

static void
release(void *memory)
{
	forget(memory);
	free(memory);
}

static void
never_cancel(void)
{
}

void
release_leftovers(void)
{
	while (nlive > 0)
		release(live[nlive - 1]);
}

const BfHost bf_host = {resize, release, never_cancel};
