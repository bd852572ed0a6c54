/*
 * bloom_layer.h
 *	  What a Bloom layer offers beyond its BfLayerOps, as it changes in place.
 */
#ifndef BF_BLOOM_LAYER_H
#define BF_BLOOM_LAYER_H

#include "filter/bloom_cells.h"

/* Marks the cells of any number of hashes.  Counters stop at their maximum. */
extern void bf_bloom_add(const BfLayer *layer, const uint64_t *hashes,
						 size_t nhashes);

/* ORs bits, or sums counters, into so many bytes of whole blocks. */
extern void bf_bloom_unite(const BfLayer *layer, size_t offset,
						   const uint8_t *cells, size_t size);

#endif /* BF_BLOOM_LAYER_H */
