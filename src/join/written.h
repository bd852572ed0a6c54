/*
 * written.h
 *	  Supplies a probe with the filter of a hand-written "key <@ filter".
 */
#ifndef BF_WRITTEN_H
#define BF_WRITTEN_H

#include "join/probe.h"

extern Probe *bf_written_probe(MembershipTest *test, TupleDesc descriptor,
							   ExprContext *expression_context);

/* NULL until the filter is known, or if the operator would refuse the key. */
extern const KeySet *bf_written_result(Probe *probe);

/* Forgets the filter, because a parameter has changed. */
extern void bf_written_reset(Probe *probe);

extern Node *bf_written_key(const Probe *probe);

#endif /* BF_WRITTEN_H */
