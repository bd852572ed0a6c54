/*
 * combine.h
 *	  Union and intersection of two filters, both counting or both not.
 *
 * Both are commutative and associative down to the bytes.  The result replaces
 * "into", and may point to the other filter's memory until it is written.  On
 * failure "into" is as it was.
 */
#ifndef BF_COMBINE_H
#define BF_COMBINE_H

#include "filter/filter.h"

extern BfStatus bf_unite(BfFilter *into, const BfFilter *other);

/* For filters that are not counting. */
extern BfStatus bf_intersect(BfFilter *into, const BfFilter *other);

/* Would bf_intersect() succeed? */
extern BfStatus bf_can_intersect(const BfFilter *a, const BfFilter *b);

/* Puts layers in their stored order and drops repeats. */
extern void bf_sort_layers(BfFilter *filter);

/* That order.  Zero if a union would keep just one layer for the two. */
extern int bf_compare_layers(const BfLayer *a, const BfLayer *b);

#endif /* BF_COMBINE_H */
