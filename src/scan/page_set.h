/*
 * page_set.h
 *	  The pages of a table that a scan still has to read.
 */
#ifndef BF_PAGE_SET_H
#define BF_PAGE_SET_H

#include "storage/block.h"

/* Zeroed, it holds every page. */
typedef struct PageSet
{
	uint8 *bits;		 /* one for each block, or NULL */
	BlockNumber nblocks; /* any later block is in the set */
	BlockNumber count;	 /* of the bits that are set */
	uint64 nskipped;	 /* pages that the scan has passed by, in all runs */
} PageSet;

/* A set of none of the first so many blocks, in the given context. */
static inline PageSet
bf_no_pages(BlockNumber nblocks, MemoryContext context)
{
	return (PageSet){MemoryContextAllocZero(context, nblocks / 8 + 1), nblocks};
}

static inline bool
bf_has_page(const PageSet *set, BlockNumber block)
{
	return block >= set->nblocks || ((set->bits[block / 8] >> (block % 8)) & 1);
}

/* The first block from this one on that is in the set. */
static inline BlockNumber
bf_next_page(const PageSet *set, BlockNumber block)
{
	while (!bf_has_page(set, block))
		block += block % 8 == 0 && set->bits[block / 8] == 0
					 ? Min(8, set->nblocks - block)
					 : 1;
	return block;
}

static inline void
bf_add_page(PageSet *set, BlockNumber block)
{
	Assert(!bf_has_page(set, block));
	set->bits[block / 8] |= 1 << (block % 8);
	set->count++;
}

/* Makes it hold every page again. */
static inline void
bf_reset_pages(PageSet *set)
{
	if (set->bits != NULL)
		pfree(set->bits);
	*set = (PageSet){.nskipped = set->nskipped};
}

#endif /* BF_PAGE_SET_H */
