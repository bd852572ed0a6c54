/*
 * kernels.h
 *	  The loops over a layer, in the best instructions that the CPU has.
 *
 * Every set of kernels gives the same bytes and the same answers.
 */
#ifndef BF_KERNELS_H
#define BF_KERNELS_H

#include "filter/layer.h"

/* Turns the SIMD kernels off, or back on.  They start on. */
extern void bf_allow_simd(bool allow);

/* The instruction set in use: "avx2" or "portable". */
extern const char *bf_kernels_name(void);

/* Marks the cells of any number of hashes.  Counters stop at their maximum. */
extern void bf_layer_add(const BfLayer *layer, const uint64_t *hashes,
						 size_t nhashes);

/*
 * Probes up to BF_BATCH hashes.  Writes the positions of those that may be
 * present to hits[], in order, and returns how many there are.
 */
extern int bf_layer_probe(const BfLayer *layer, const uint64_t *hashes,
						  int nhashes, uint16_t *hits);

extern BfOccupancy bf_layer_occupancy(const BfLayer *layer);

/* ORs bits, or sums counters, into a layer of the same shape. */
extern void bf_layer_unite(const BfLayer *into, const BfLayer *other);

/* ANDs bits into a layer of the same shape. */
extern void bf_layer_intersect(const BfLayer *into, const BfLayer *other);

#endif /* BF_KERNELS_H */
