/*
 * cold_stream.h
 *	  Reads the pages that are not cached, through the server's read stream.
 */
#ifndef BF_COLD_STREAM_H
#define BF_COLD_STREAM_H

#include "storage/bufmgr.h"
#include "utils/rel.h"

/* Hands out the scan's next block, or InvalidBlockNumber at the end. */
typedef BlockNumber (*BlockClaimer)(void *scan);

typedef struct ColdStream
{
	struct ReadStream *stream; /* NULL unless it is running */
	BlockNumber first_block;   /* until the stream has asked for it */
	BlockClaimer claim;
	void *scan;
	int ncached; /* pages in a row that needed no reading */
} ColdStream;

/*
 * Starts reading at a block that was claimed already, and goes on to claim
 * more.  Returns false if this server has no read streams.
 */
extern bool bf_start_cold_stream(ColdStream *cold, Relation table,
								 BufferAccessStrategy strategy,
								 BlockNumber block, BlockClaimer claim,
								 void *scan);

/*
 * Returns the next page, pinned.  InvalidBuffer means that the stream has
 * stopped, and has returned every block that it claimed: either the table has
 * ended, or its pages are cached again.
 */
extern Buffer bf_next_cold_page(ColdStream *cold);

/* Stops it, if it is running, and drops the blocks that it has claimed. */
extern void bf_stop_cold_stream(ColdStream *cold);

#endif /* BF_COLD_STREAM_H */
