/*
 * join_coder.h
 *	  Chooses how a join's key is coded.
 *
 * An "equality" is as in join_plan.h.  Where there is a list of them, the keys
 * are a list of as many expressions.
 */
#ifndef BF_JOIN_CODER_H
#define BF_JOIN_CODER_H

#include "scan/key_test.h"

/* An equality's left and right argument. */
typedef enum KeySide
{
	CONSUMER_SIDE,
	SOURCE_SIDE
} KeySide;

/* Can we code this operator's keys without a hash function of the server's? */
extern bool bf_has_own_coder(List *equality);

/* Otherwise the operator must have hash functions. */
extern Coder bf_join_coder(List *equality, KeySide side);

/* Are the codes of a whole key integers, and not hashes? */
extern bool bf_codes_are_integers(List *equalities);

/* Of coding one row's key; and of computing it too.  See scan/costs.h. */
extern double bf_hashing_cost(List *equalities, List *keys, KeySide side);
extern double bf_coding_cost(List *equalities, List *keys, KeySide side);

/* To look up the keys of a layout's rows in a KeySet, or to collect them. */
extern KeyTest bf_join_key_test(List *equalities, List *keys, KeySide side,
								RowLayout *layout,
								ExprContext *expression_context);

#endif /* BF_JOIN_CODER_H */
