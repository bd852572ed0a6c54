/*
 * filter.h
 *	  A filter as a list of layers, and what can be done with one.
 *
 * A BfFilter is a view: it owns no memory, and nothing in this folder
 * allocates.  Functions that change a filter change its cells in place, so the
 * caller hands them a private copy, and afterwards saves it with bf_write().
 *
 * A key is present if any layer holds it.  A filter without layers is empty.
 * With a rate, it grows its first layer when keys arrive; without one it has
 * no shape and takes no keys.
 */
#ifndef BF_FILTER_H
#define BF_FILTER_H

#include "filter/kernels.h"
#include "filter/signature.h"

#define BF_MAX_LAYERS 64

/* Of cells, so that the text form of a filter fits PostgreSQL's 1 GB. */
#define BF_MAX_MEBIBYTES 500
#define BF_MAX_CELL_BYTES ((uint64_t) BF_MAX_MEBIBYTES * 1024 * 1024)

#define BF_MIN_RATE 1e-9
#define BF_MAX_RATE 0.5

typedef enum BfStatus
{
	BF_OK,
	BF_TOO_LARGE,
	BF_TOO_MANY_LAYERS,
	BF_UNLIKE_KEYS,
	BF_UNLIKE_SHAPES,
	/* The rest come only from reading bytes. */
	BF_NOT_A_FILTER,
	BF_UNKNOWN_VERSION,
	BF_UNKNOWN_KIND,
	BF_BAD_CHECKSUM,
	BF_BAD_LENGTH,
	BF_BAD_RATE,
	BF_BAD_SIGNATURE,
	BF_BAD_LAYER,
	BF_BAD_LAYER_ORDER
} BfStatus;

typedef struct BfFilter
{
	BfKind kind; /* of every layer */
	double rate; /* that was asked for, or 0 */
	BfSignature signature;
	int nlayers;
	BfLayer layers[BF_MAX_LAYERS];
} BfFilter;

static inline bool
bf_has_shape(const BfFilter *filter)
{
	return filter->nlayers > 0 || filter->rate > 0;
}

/* Does it make room for new keys?  Growing layers sort after fixed ones. */
static inline bool
bf_grows(const BfFilter *filter)
{
	return filter->nlayers == 0
			   ? filter->rate > 0
			   : filter->layers[filter->nlayers - 1].generation > 0;
}

/* Makes a filter without layers or keys. */
extern void bf_init(BfFilter *filter, BfKind kind, double rate);

extern uint64_t bf_cell_bytes(const BfFilter *filter);

/*
 * At least the number of times that the hash was added, up to BF_COUNTER_MAX
 * for counters and 1 for bits.
 */
extern unsigned bf_count(const BfFilter *filter, uint64_t hash);

/* The same for one layer. */
extern unsigned bf_layer_count(const BfLayer *layer, uint64_t hash);

/* bf_layer_probe() for all the layers together. */
extern int bf_probe(const BfFilter *filter, const uint64_t *hashes, int nhashes,
					uint16_t *hits);

/*
 * Adds hashes to a filter that has layers.  If it grows, each hash uses up
 * room, which bf_reserve() must have made; so leave out those already present.
 */
extern void bf_add(BfFilter *filter, const uint64_t *hashes, size_t nhashes);

/*
 * Takes one occurrence out of a counting filter.  Returns false if the hash is
 * certainly absent, and the cells are then fit only to be thrown away.
 */
extern bool bf_remove(const BfFilter *filter, uint64_t hash);

/* Are all its cells zero? */
extern bool bf_is_blank(const BfFilter *filter);

/* Sets a bit for each counter above zero.  The layers differ only in kind. */
extern void bf_counters_to_bits(const BfLayer *counters, const BfLayer *bits);

#endif /* BF_FILTER_H */
