/*
 * layer.h
 *	  One array of cells, and the operations that each kind of them has.
 *
 * Only a kind's own files know what its fields and its cells mean.
 */
#ifndef BF_LAYER_H
#define BF_LAYER_H

#include "filter/entries.h"

/* Of cells, so that the text form of a filter fits PostgreSQL's 1 GB. */
#define BF_MAX_MEBIBYTES 500
#define BF_MAX_CELL_BYTES ((uint64_t) BF_MAX_MEBIBYTES * 1024 * 1024)

/*
 * The generation of a layer that can take no more keys.  It leaves a twentieth
 * of the filter's rate unspent, which is enough for all later generations.
 */
#define BF_SEALED_GENERATION 15
#define BF_SEALED_SHARE 0.95

typedef enum BfStatus
{
	BF_OK,
	BF_TOO_LARGE,
	BF_TOO_MANY_LAYERS,
	BF_UNLIKE_KEYS,
	BF_UNLIKE_SHAPES,
	BF_UNFIT_KIND, /* a layer lacks the operation */
	BF_KEY_IS_ABSENT,
	/* The rest come only from reading bytes. */
	BF_NOT_A_FILTER,
	BF_UNKNOWN_VERSION,
	BF_UNKNOWN_KIND,
	BF_BAD_CHECKSUM,
	BF_BAD_LENGTH,
	BF_BAD_RATE,
	BF_BAD_SIGNATURE,
	BF_BAD_LAYER,
	BF_BAD_CELLS,
	BF_BAD_LAYER_ORDER
} BfStatus;

/* The values are stored. */
typedef enum BfKind
{
	BF_KIND_BITS = 1,
	BF_KIND_COUNTERS = 2,
	BF_KIND_RIBBON = 3,
	BF_KIND_QUOTIENT = 4,
	BF_KIND_FINGERPRINTS = 5 /* a quotient layer without its counts */
} BfKind;

#define BF_LAST_KIND BF_KIND_FINGERPRINTS

/* Each union has a name for Bloom, for ribbon and for quotient layers. */
typedef struct BfLayer
{
	uint8_t kind;		/* a BfKind */
	uint8_t generation; /* 0 if fixed; from 1 up as a filter grows */
	union
	{
		uint8_t blocks_per_key;
		uint8_t ncolumns;
		uint8_t remainder_bits;
	};
	union
	{
		uint8_t cells_per_block; /* that one key marks */
		uint8_t narrow_share;
		uint8_t keys_per_block;
	};
	union
	{
		uint32_t nblocks;
		uint32_t nsegments;
		uint32_t nbytes;
	};

	/*
	 * A fixed layer's capacity (0 if it was given none), the keys that a
	 * growing layer still has room for, or those that a sealed one was made
	 * for.
	 */
	uint32_t nkeys;
	uint8_t *cells; /* not owned; any alignment */
} BfLayer;

/* The most hashes that one probe takes.  Their cells fit the L1 cache. */
#define BF_BATCH 256

/* Smaller layers stay in the L2 cache, where prefetching only costs time. */
#define BF_PREFETCH_ABOVE_BYTES ((uint64_t) 512 * 1024)

static inline int
bf_batch_length(size_t remaining)
{
	return remaining < BF_BATCH ? (int) remaining : BF_BATCH;
}

/* Lists the positions that are true, as a probe does. */
BF_INLINE int
bf_list_hits(const bool *found, int length, uint16_t *hits)
{
	size_t nhits = 0;

	for (int i = 0; i < length; i++)
	{
		hits[nhits] = (uint16_t) i;
		nhits += found[i];
	}
	return (int) nhits;
}

/* Gives some bytes of a layer's cells, which last until the next call. */
typedef const uint8_t *(*BfFetch)(void *source, size_t offset, size_t size);

BF_INLINE const uint8_t *
bf_fetch_from_memory(void *cells, size_t offset, size_t size)
{
	(void) size;
	return (const uint8_t *) cells + offset;
}

/* What a layer's cells say about its keys. */
typedef struct BfReport
{
	double ncells; /* bits, or counters */
	double nfilled;
	int nhashes;  /* cells or bits that stand for one key */
	double rate;  /* chance that an absent key is let through */
	double nkeys; /* distinct keys; infinite if too full to tell */
} BfReport;

/*
 * An operation that changes a layer may do so in place, or give it new cells
 * and a new size.  If it fails, the cells are fit only to be thrown away.
 */
typedef struct BfLayerOps
{
	const char *name;
	bool is_counting;
	int max_count; /* at which a count stays */

	/* Is the descriptor such that no probe can read outside the cells? */
	bool (*is_safe)(const BfLayer *layer);

	/* The rest take a layer that is safe. */
	uint64_t (*size)(const BfLayer *layer);
	BfStatus (*validate)(const BfLayer *layer);

	/* Equal where two layers put a key in the same place. */
	uint64_t (*shape)(const BfLayer *layer);
	void (*describe)(const BfLayer *layer, char *text, size_t size);

	/* A sample takes constant time, and is good only for its rate. */
	BfReport (*report)(const BfLayer *layer, bool is_sample);

	/* At least the times that a hash was added, up to max_count. */
	unsigned (*count)(const BfLayer *layer, uint64_t hash);
	unsigned (*count_in_slices)(const BfLayer *layer, uint64_t hash,
								BfFetch fetch, void *source);

	/*
	 * Probes up to BF_BATCH hashes.  Writes the positions of those that may be
	 * present to hits[], in order, and returns how many there are.
	 */
	int (*probe)(const BfLayer *layer, const uint64_t *hashes, int nhashes,
				 uint16_t *hits);

	/* A kind may lack any of the following. */

	/* Fills in the descriptor, for 1 to UINT32_MAX keys.  It may be too large.
	 */
	void (*lay_out)(BfLayer *layer, uint64_t nkeys, double rate);

	/* Makes the cells of a layer that has none, from distinct hashes. */
	BfStatus (*fill)(BfLayer *layer, BfStream *entries);

	BfStatus (*add)(BfLayer *layer, const uint64_t *hashes, size_t nhashes);
	BfStatus (*remove)(BfLayer *layer, const uint64_t *hashes, size_t nhashes);

	/* With a layer of the same kind and shape. */
	BfStatus (*unite)(BfLayer *into, const BfLayer *other);
	void (*intersect)(const BfLayer *into, const BfLayer *other);

	/* Turns it into a layer of the same keys that is not counting. */
	BfStatus (*drop_counts)(BfLayer *layer);

	/* Makes it as small as it can be within the rate, or leaves it alone. */
	void (*shrink)(BfLayer *layer, double rate);
} BfLayerOps;

extern const BfLayerOps bf_bits_ops;
extern const BfLayerOps bf_counters_ops;
extern const BfLayerOps bf_ribbon_ops;
extern const BfLayerOps bf_quotient_ops;
extern const BfLayerOps bf_fingerprints_ops;

static inline const BfLayerOps *
bf_kind_ops(BfKind kind)
{
	static const BfLayerOps *const all[BF_LAST_KIND + 1] = {
		[BF_KIND_BITS] = &bf_bits_ops,
		[BF_KIND_COUNTERS] = &bf_counters_ops,
		[BF_KIND_RIBBON] = &bf_ribbon_ops,
		[BF_KIND_QUOTIENT] = &bf_quotient_ops,
		[BF_KIND_FINGERPRINTS] = &bf_fingerprints_ops};

	return all[kind];
}

static inline const BfLayerOps *
bf_ops(const BfLayer *layer)
{
	return bf_kind_ops(layer->kind);
}

static inline uint64_t
bf_layer_size(const BfLayer *layer)
{
	return bf_ops(layer)->size(layer);
}

static inline bool
bf_is_sealed_layer(const BfLayer *layer)
{
	return bf_ops(layer)->add == NULL;
}

static inline double
bf_layer_rate(const BfLayer *layer)
{
	return bf_ops(layer)->report(layer, false).rate;
}

/* A bijection, so every draw is as uniform as the hash. */
BF_INLINE uint64_t
bf_next_draw(uint64_t draw)
{
	return (draw ^ (draw >> 32)) * UINT64_C(0x9E3779B97F4A7C15);
}

#endif /* BF_LAYER_H */
