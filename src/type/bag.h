/*
 * bag.h
 *	  Keeps hashes until a filter can be sized for them.
 *
 * Its memory follows the distinct hashes, not the rows.  With a spool, it stays
 * within work_mem and spills the rest.
 */
#ifndef BF_BAG_H
#define BF_BAG_H

#include "type/spool.h"

typedef struct HashBag
{
	uint64 *hashes; /* those in memory; their context is the bag's */
	size_t count;
	size_t capacity;
	int max_copies;		  /* copies of a hash beyond this many do not matter */
	Spool *spool;		  /* or NULL to stay in memory */
	struct SpoolUse *use; /* NULL until the bag is large enough to count */
} HashBag;

typedef void (*HashVisitor)(void *target, const uint64 *hashes, size_t nhashes);

/* Allocates in the current context. */
extern void bf_bag_init(HashBag *bag, size_t capacity, int max_copies,
						Spool *spool);

/* Makes room in a full bag, by thinning, growing or spilling. */
extern void bf_bag_make_room(HashBag *bag);

/*
 * Returns the exact number of distinct hashes.  The visitor, if any, sees each
 * up to max_copies times.  A bag that is all in memory is left thinned.
 */
extern uint64 bf_bag_visit_distinct(HashBag *bag, HashVisitor visit,
									void *target);

/* Cheaper, but there may be any number of copies. */
extern void bf_bag_visit_all(HashBag *bag, HashVisitor visit, void *target);

#endif /* BF_BAG_H */
