/*
 * growth.h
 *	  Gives an index a new layer when its last one is full.
 */
#ifndef BF_GROWTH_H
#define BF_GROWTH_H

#include "index/pages.h"

/* Appends a layer of whole pages, without cells, for at least so many keys. */
extern BfStatus bf_append_paged_layer(BfFilter *filter, uint64 nkeys);

/* Is the insert that has just added this hash one that should call the next? */
extern bool bf_is_due_for_review(const BfFilter *filter, uint64 hash);

/* Adds a layer if the last one has reached its rate.  It may have to wait. */
extern void bf_review_last_layer(Relation index, const BfFilter *filter);

/* Records the class of the first key, for columns whose type does not tell. */
extern void bf_record_key_class(Relation index, BfSignature key_class);

#endif /* BF_GROWTH_H */
