/*
 * toast_cache.h
 *	  What one query has read of toasted filters, shared by all that probe them.
 */
#ifndef BF_TOAST_CACHE_H
#define BF_TOAST_CACHE_H

#include "compat.h"

typedef struct ToastCache ToastCache;

typedef struct ToastedFilter
{
	size_t size;	   /* detoasted, without the varlena header */
	bytea *header;	   /* a prefix, once a slice has been read */
	bytea *whole;	   /* once it has been read whole */
	size_t slice_cost; /* of the slices so far, in bytes of a whole value */

	/* The rest is private. */
	int nholders;
	bool is_listed;		/* in the cache's table */
	bool is_kept;		/* even without holders, and charged to the budget */
	bool whole_is_kept; /* the same for that */
	uint64 datum_hash;
	size_t datum_size;
	char datum[FLEXIBLE_ARRAY_MEMBER];
} ToastedFilter;

/* The cache that lives in this context.  Its budget is one hash table's. */
extern ToastCache *bf_toast_cache(MemoryContext context);

/* Returns the datum's entry, which stays valid until it is released. */
extern ToastedFilter *bf_hold_toasted(ToastCache *cache, const bytea *datum);
extern void bf_release_toasted(ToastCache *cache, ToastedFilter *toasted);

/* Sets toasted->whole.  The datum is the one that it was held for. */
extern void bf_read_toasted_whole(ToastCache *cache, ToastedFilter *toasted,
								  bytea *datum);

static inline bool
bf_is_toasted_of(const ToastedFilter *toasted, const bytea *datum)
{
	return toasted != NULL && toasted->datum_size == VARSIZE_ANY(datum) &&
		   memcmp(toasted->datum, datum, toasted->datum_size) == 0;
}

#endif /* BF_TOAST_CACHE_H */
