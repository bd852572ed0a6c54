/*
 * cold_stream.c
 *	  Reads the pages that are not cached, through the server's read stream.
 *
 * From PostgreSQL 17 on, a stream combines reads and starts them early.  It
 * also looks up every block in the buffer mapping table, which is most of the
 * cost of a cached page.  So a scan starts a stream at a page that is not
 * cached, and the stream stops by itself after a run of pages that are.
 */
#include "postgres.h"

#include "executor/instrument.h"

#include "compat.h"
#include "scan/cold_stream.h"

#ifdef BF_HAS_READ_STREAMS

/*
 * A new stream takes a few reads to get up to speed, so a table that is cached
 * in short patches should keep the one that it has.
 */
#define CACHED_PAGES_TO_STOP 128

static BlockNumber
next_stream_block(ReadStream *stream, void *private_data, void *per_buffer_data)
{
	ColdStream *cold = private_data;
	BlockNumber block = cold->first_block;

	cold->first_block = InvalidBlockNumber;
	if (block == InvalidBlockNumber && cold->ncached < CACHED_PAGES_TO_STOP)
		block = cold->claim(cold->scan);
	return block;
}

bool
bf_start_cold_stream(ColdStream *cold, Relation table,
					 BufferAccessStrategy strategy, BlockNumber block,
					 BlockClaimer claim, void *scan)
{
	Assert(cold->stream == NULL && block != InvalidBlockNumber);
	*cold = (ColdStream){.first_block = block, .claim = claim, .scan = scan};
	cold->stream =
		read_stream_begin_relation(BF_SEQUENTIAL_STREAM, strategy, table,
								   MAIN_FORKNUM, next_stream_block, cold, 0);
	return true;
}

Buffer
bf_next_cold_page(ColdStream *cold)
{
	int64 nreads = pgBufferUsage.shared_blks_read;
	Buffer buffer = read_stream_next_buffer(cold->stream, NULL);

	/* Local buffers are never guessed, so there is nothing to go back to. */
	if (BufferIsLocal(buffer) || pgBufferUsage.shared_blks_read != nreads)
		cold->ncached = 0;
	else
		cold->ncached++;
	if (BufferIsInvalid(buffer))
		bf_stop_cold_stream(cold);
	return buffer;
}

void
bf_stop_cold_stream(ColdStream *cold)
{
	if (cold->stream != NULL)
		read_stream_end(cold->stream);
	cold->stream = NULL;
}

#else

bool
bf_start_cold_stream(ColdStream *cold, Relation table,
					 BufferAccessStrategy strategy, BlockNumber block,
					 BlockClaimer claim, void *scan)
{
	return false;
}

Buffer
bf_next_cold_page(ColdStream *cold)
{
	pg_unreachable();
}

void
bf_stop_cold_stream(ColdStream *cold)
{
	Assert(cold->stream == NULL);
}

#endif
