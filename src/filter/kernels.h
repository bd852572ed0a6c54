/*
 * kernels.h
 *	  The loops over a layer, in the best instructions that the CPU has.
 *
 * Every set of kernels gives the same bytes and the same answers.  Their bodies
 * are in the files *_loops.h, and each instruction set's file compiles them.
 */
#ifndef BF_KERNELS_H
#define BF_KERNELS_H

#include "filter/bloom_cells.h"
#include "filter/ribbon_cells.h"

typedef int (*BfProbe)(const BfLayer *layer, const uint64_t *hashes,
					   int nhashes, uint16_t *hits);

typedef struct BfKernels
{
	const char *name; /* "avx2" or "portable" */

	/* As in BfLayerOps. */
	BfProbe probe_bloom;
	BfProbe probe_ribbon;
	BfProbe probe_quotient;

	/* For Bloom layers, and up to BF_BATCH hashes. */
	void (*add)(const BfLayer *layer, const uint64_t *hashes, int nhashes);
	bool (*remove)(const BfLayer *layer, const uint64_t *hashes, int nhashes);
	BfOccupancy (*occupancy)(const BfLayer *layer);
	void (*unite)(BfKind kind, uint8_t *into, const uint8_t *other,
				  size_t size);

	/* The two halves of solving a ribbon's shard.  The first can fail. */
	bool (*eliminate)(BfEquation *band, BfEquation *moving, size_t nmoving);
	void (*substitute)(const BfRibbon *ribbon, uint8_t *cells, BfShard shard,
					   const BfEquation *band);
} BfKernels;

/* The set in use. */
extern const BfKernels *bf_kernels(void);

/* Turns the SIMD kernels off, or back on.  They start on. */
extern void bf_allow_simd(bool allow);

extern const BfKernels *bf_portable_kernels(void);

/* NULL unless this CPU can run them. */
extern const BfKernels *bf_avx2_kernels(void);

#endif /* BF_KERNELS_H */
