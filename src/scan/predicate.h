/*
 * predicate.h
 *	  Lets a page scan apply its comparisons of integers and dates in batches.
 */
#ifndef BF_RANGE_H
#define BF_RANGE_H

#include "scan/scan_filter.h"

/* Returns a probe for each column that the quals bound by constants. */
extern List *bf_range_probes(List *quals, TupleDesc descriptor,
							 ExprContext *expression_context);

#endif /* BF_RANGE_H */
