/*
 * quotient_edit.h
 *	  The operations that change a quotient layer, by writing it anew.
 */
#ifndef BF_QUOTIENT_EDIT_H
#define BF_QUOTIENT_EDIT_H

#include "filter/quotient_block.h"

/* The size of a layer whose blocks end at this offset. */
extern uint64_t bf_quotient_size(const BfLayer *layer, uint64_t end);

/* As in BfLayerOps.  On failure these leave the layer as it was. */
extern BfStatus bf_quotient_fill(BfLayer *layer, BfStream *entries);
extern BfStatus bf_quotient_add(BfLayer *layer, const uint64_t *hashes,
								size_t nhashes);
extern BfStatus bf_quotient_remove(BfLayer *layer, const uint64_t *hashes,
								   size_t nhashes);
extern BfStatus bf_quotient_unite(BfLayer *into, const BfLayer *other);
extern BfStatus bf_quotient_drop_counts(BfLayer *layer);

#endif /* BF_QUOTIENT_EDIT_H */
