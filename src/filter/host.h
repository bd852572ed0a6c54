/*
 * host.h
 *	  What the library needs of the program around it.
 */
#ifndef BF_HOST_H
#define BF_HOST_H

#include <stddef.h>

/* Any of these may leave by longjmp(). */
typedef struct BfHost
{
	/*
	 * As realloc() and free(), but they do not fail.  A layer's new cells are
	 * never released by the library: they are the host's to clean up.
	 */
	void *(*resize)(void *memory, size_t size);
	void (*release)(void *memory);

	/* Called often during long work, so that it can be cancelled. */
	void (*poll)(void);
} BfHost;

/* The program defines it. */
extern const BfHost bf_host;

#endif /* BF_HOST_H */
