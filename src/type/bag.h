/*
 * bag.h
 *	  Keeps hashes until a filter can be sized for them.
 *
 * Its memory follows the distinct hashes, not the rows.  With a spool, it stays
 * within that spool's budget and spills the rest.
 */
#ifndef BF_BAG_H
#define BF_BAG_H

#include "lib/stringinfo.h"

#include "filter/layer.h"
#include "type/spool.h"

/* A bag may always hold this many, so that no run is tiny. */
#define BF_MIN_RUN ((size_t) 4096)

/* With so many for max_copies, repeats are counted apart, and none is dropped.
 */
#define BF_KEEP_ALL_COPIES PG_INT32_MAX

typedef struct HashBag
{
	uint64 *hashes; /* those in memory; their context is the bag's */
	size_t count;
	size_t capacity;
	int max_copies;		   /* copies of a hash beyond this many do not matter */
	Spool *spool;		   /* or NULL to stay in memory */
	struct Spill *spill;   /* NULL until the bag is large enough to count */
	struct Tally *repeats; /* further copies of its hashes; or NULL */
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

/* For a Bloom layer; and for one without cells, of a kind that has "fill". */
extern void bf_bag_add_to_layer(HashBag *bag, const BfLayer *layer);
extern BfStatus bf_bag_fill_layer(const HashBag *bag, BfLayer *layer);

/* Tells another process of the repeats, and takes on another bag's. */
extern void bf_bag_send_repeats(const HashBag *bag, StringInfo message);
extern void bf_bag_receive_repeats(HashBag *bag, StringInfo message);

/* Its hashes with their copies, in memory or not. */
extern uint64 bf_bag_length(const HashBag *bag);

/* Empties it, and shrinks its buffer to at most the given capacity. */
extern void bf_bag_clear(HashBag *bag, size_t capacity);

/* The rest are for a bag that has a spool. */
extern SpoolUse *bf_bag_spool_use(HashBag *bag);

/* Moves the hashes that are in memory to the file. */
extern void bf_bag_spill(HashBag *bag);

/* Tells another process of those in the file, and takes on another bag's. */
extern void bf_bag_send_runs(const HashBag *bag, StringInfo message);
extern void bf_bag_receive_runs(HashBag *bag, File file, StringInfo message);

#endif /* BF_BAG_H */
