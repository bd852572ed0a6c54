/*
 * shrink.h
 *	  Makes an oversized filter as small as a rate allows.
 */
#ifndef BF_SHRINK_H
#define BF_SHRINK_H

#include "filter/filter.h"

/*
 * No key is lost.  A filter that is over the rate already stays as it is; any
 * other takes the rate as its own.  The layers get new cells, and the old ones
 * are not changed.  Returns BF_UNFIT_KIND if it has layers, but none can
 * shrink.
 */
extern BfStatus bf_shrink(BfFilter *filter, double rate);

#endif /* BF_SHRINK_H */
