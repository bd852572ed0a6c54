/*
 * marks.h
 *	  Sets a key's bits in the pages of an index, and logs them.
 */
#ifndef BF_MARKS_H
#define BF_MARKS_H

#include "index/pages.h"

/* Returns whether any was clear.  If none was, nothing is written. */
extern bool bf_mark_key(Relation index, const BfLayer *layer,
						BlockNumber first_page, uint64 hash);

#endif /* BF_MARKS_H */
