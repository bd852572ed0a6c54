/*
 * estimate.h
 *	  What a filter's cells say about its keys.
 */
#ifndef BF_ESTIMATE_H
#define BF_ESTIMATE_H

#include "filter/filter.h"

typedef struct BfEstimate
{
	double ncells;
	int nhashes;  /* the most of any layer */
	double fill;  /* the part of the cells that are set */
	double rate;  /* chance that an absent key is let through */
	double nkeys; /* distinct keys; infinite if too full to tell */
} BfEstimate;

extern BfEstimate bf_estimate(const BfFilter *filter);

/*
 * Is the rate over a limit?  Unless it is close to that, a sample of the cells
 * tells, and the time does not depend on their number.
 */
extern bool bf_rate_exceeds(const BfFilter *filter, double limit);

/*
 * The keys common to two filters that bf_can_intersect(); infinite if they are
 * too full to tell.  Overwrites the cells of the first.
 */
extern double bf_estimate_common(BfFilter *scratch, const BfFilter *other);

#endif /* BF_ESTIMATE_H */
