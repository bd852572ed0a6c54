/*
 * pages.h
 *	  An index as pages.  doc/format.md is the specification.
 *
 * The metapage holds the header of a growing filter.  The cells of each layer
 * follow on whole pages, in the order of the layers.  A layer is never moved or
 * resized, and its bits only turn on.
 */
#ifndef BF_PAGES_H
#define BF_PAGES_H

#include "storage/bufmgr.h"
#include "utils/rel.h"

#include "filter/bloom_cells.h"
#include "filter/filter.h"

#define BF_METAPAGE 0

/* The page header and our tag take one block, which aligns all the others. */
#define BF_BLOCKS_PER_PAGE (BLCKSZ / BF_BLOCK_BYTES - 1)

/* What the metapage says. */
typedef struct IndexShape
{
	BfFilter filter;	/* it has a layer at least; the cells are not set */
	uint64 type_layout; /* bf_type_layout(), as of the build */
} IndexShape;

/* Where the block lies that one draw of a key picks. */
typedef struct BlockPlace
{
	BlockNumber page;
	uint32 offset; /* from the start of the page */
} BlockPlace;

static inline BlockNumber
bf_layer_pages(const BfLayer *layer)
{
	return (layer->nblocks + BF_BLOCKS_PER_PAGE - 1) / BF_BLOCKS_PER_PAGE;
}

/* Of the layer at this position; or, past the last, the first free page. */
extern BlockNumber bf_first_page(const BfFilter *filter, int position);

static inline BlockPlace
bf_place_block(const BfLayer *layer, BlockNumber first_page, uint64 draw)
{
	uint32 block = bf_block_number(layer->nblocks, draw);

	return (BlockPlace){first_page + block / BF_BLOCKS_PER_PAGE,
						(block % BF_BLOCKS_PER_PAGE + 1) * BF_BLOCK_BYTES};
}

/*
 * Locks a pinned page of the layer, or with NULL the metapage, and returns its
 * buffer.  Raises an error if it is any other page, since zeroes would pass for
 * absent keys.
 */
extern Buffer bf_lock_page(Relation index, Buffer buffer, const BfLayer *layer,
						   int mode);

/* Pins the page, and starts its header and the block on their way to the CPU.
 */
static inline Buffer
bf_pin_place(Relation index, BlockPlace place)
{
	Buffer buffer = ReadBuffer(index, place.page);

	__builtin_prefetch(BufferGetPage(buffer));
	__builtin_prefetch((char *) BufferGetPage(buffer) + place.offset);
	return buffer;
}

/*
 * Brings a shape up to date, and returns whether that changed it.  A new one is
 * zeroed.  The key class is allocated in the given context.
 */
extern bool bf_read_shape(Relation index, IndexShape *shape,
						  MemoryContext context);

/* Copies the cells of the layer's first nblocks blocks. */
extern void bf_read_cells(Relation index, const BfLayer *layer,
						  BlockNumber first_page, uint32 nblocks, uint8 *cells);

/*
 * These write pages whole, and log them.  The caller has the index to itself,
 * or holds the lock of growth.c.  A layer without cells gets clear ones.
 */
extern void bf_write_shape(Relation index, ForkNumber fork,
						   const IndexShape *shape);
extern void bf_write_last_layer(Relation index, ForkNumber fork,
								const BfFilter *filter);

#endif /* BF_PAGES_H */
