/*
 * filter.h
 *	  A filter as a list of layers, and what can be done with one.
 *
 * A BfFilter is a view: it owns no memory.  Functions that change a filter may
 * change its cells in place, so the caller hands them a private copy, and
 * afterwards saves it with bf_write().
 *
 * A key is present if any layer holds it.  A filter without layers is empty.
 * With a rate, it grows its first layer when keys arrive; without one it has
 * no shape and takes no keys.
 */
#ifndef BF_FILTER_H
#define BF_FILTER_H

#include "filter/layer.h"
#include "filter/signature.h"

#define BF_MAX_LAYERS 64

#define BF_MIN_RATE 1e-9
#define BF_MAX_RATE 0.5

typedef struct BfFilter
{
	bool is_counting; /* as is each layer; it then has one at most */
	double rate;	  /* that was asked for, or 0 */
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

/* Makes a filter without layers or keys, that could take this kind. */
extern void bf_init(BfFilter *filter, BfKind kind, double rate);

extern uint64_t bf_cell_bytes(const BfFilter *filter);

/* As in BfLayerOps, for all the layers together. */
extern unsigned bf_count(const BfFilter *filter, uint64_t hash);
extern int bf_probe(const BfFilter *filter, const uint64_t *hashes, int nhashes,
					uint16_t *hits);

/*
 * Adds hashes to a filter that has layers.  If it grows, each hash uses up
 * room, which bf_reserve() must have made; so leave out those already present.
 */
extern BfStatus bf_add(BfFilter *filter, const uint64_t *hashes,
					   size_t nhashes);

/*
 * Takes one occurrence of each out of a counting filter.  If one is certainly
 * absent, the cells are then fit only to be thrown away.
 */
extern BfStatus bf_remove(BfFilter *filter, const uint64_t *hashes,
						  size_t nhashes);

/* Turns a counting filter into a plain one, without changing its old cells. */
extern BfStatus bf_drop_counts(BfFilter *filter);

/* Are all its cells zero?  In every kind, that is so if it has no key. */
extern bool bf_is_blank(const BfFilter *filter);

#endif /* BF_FILTER_H */
