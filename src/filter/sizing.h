/*
 * sizing.h
 *	  Chooses the shape of a layer from a number of keys and a rate.
 *
 * The layers made here have no cells yet: bf_write() gives them some.  Rates
 * are between BF_MIN_RATE and BF_MAX_RATE.
 */
#ifndef BF_SIZING_H
#define BF_SIZING_H

#include "filter/bloom_cells.h"
#include "filter/filter.h"

/* The most keys that a fixed filter at this rate can be made for. */
extern uint64_t bf_max_capacity(BfKind kind, double rate);

/* Makes a filter of one layer, for one key or more, unless BF_TOO_LARGE. */
extern BfStatus bf_init_fixed(BfFilter *filter, BfKind kind, uint64_t capacity,
							  double rate);

/*
 * The same for just so many keys, which are yet to be added, or for none.  A
 * filter that is not counting can grow afterwards.
 */
extern BfStatus bf_init_self_sized(BfFilter *filter, BfKind kind,
								   uint64_t nkeys, double rate);

/* The lay_out of Bloom layers. */
extern void bf_lay_out_bloom(BfLayer *layer, uint64_t nkeys, double rate);

/* Makes an empty textbook filter, of 1 to BF_MAX_BLOCKS_PER_KEY hashes. */
extern BfStatus bf_init_classic(BfFilter *filter, uint64_t nbits, int nhashes);

/* Appends a layer to a growing filter if it lacks room for so many new keys. */
extern BfStatus bf_reserve(BfFilter *filter, uint64_t nkeys);

/* The part of a growing filter's rate that one of its layers may spend. */
extern double bf_generation_rate(double rate, int generation);

#endif /* BF_SIZING_H */
