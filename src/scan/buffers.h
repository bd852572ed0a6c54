/*
 * buffers.h
 *	  Finds a table's pages in shared buffers, with little waiting.
 */
#ifndef BF_BUFFERS_H
#define BF_BUFFERS_H

#include "storage/bufmgr.h"
#include "utils/rel.h"

/* With fewer rows on a page, most of its cache lines are never read. */
#define BF_MIN_ROWS_TO_PREFETCH 16

/* One for each scan.  It starts zeroed. */
typedef struct BufferGuesser
{
	/* 1 or -1 if the last two pages lay close, in that order; otherwise 0. */
	int direction;
} BufferGuesser;

/*
 * The buffer that seems to hold the block, or InvalidBuffer.  It is only a
 * guess, since nothing is pinned.  "previous" held the block before, if any.
 */
extern Buffer bf_guess_buffer(BufferGuesser *guesser, Relation table,
							  BlockNumber block, Buffer previous);

/*
 * Pins a guessed buffer, and counts a hit as ReadBuffer() would.  Returns false
 * if the guess was wrong, or if the block should be read in the usual way.
 */
extern bool bf_pin_guessed_buffer(Relation table, BlockNumber block,
								  Buffer guess, BufferAccessStrategy strategy);

/*
 * Starts a guessed buffer on its way to the CPU's cache.  That is more than the
 * CPU can have in flight, and it drops the rest, so ask again after some work.
 */
extern void bf_prefetch_buffer(Buffer guess, Buffer previous);

/* For a page of few rows: fetches its header, and where this page has rows. */
extern void bf_prefetch_like_page(Buffer guess, Page page,
								  const OffsetNumber *rows, int nrows);

#endif /* BF_BUFFERS_H */
