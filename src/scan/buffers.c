/*
 * buffers.c
 *	  Finds a table's pages in shared buffers, with little waiting.
 *
 * Once rows are dropped in batches, the scan of a cached table mostly waits for
 * memory: for the buffer mapping table, and then for the page.  But buffers are
 * handed out in order, or in reverse if they were freed by a DROP, so a table's
 * next page is usually in one of the next few buffers.  Looking there spares
 * the first wait, and knowing the buffer a page ahead lets the second overlap
 * with work.
 */
#include "postgres.h"

#include "executor/instrument.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "storage/buf_internals.h"

#include "compat.h"
#include "scan/buffers.h"
#include "settings.h"

#define BUFFERS_TO_SEARCH 8
#define MEMORY_PAGE_SIZE 4096
#define CACHE_LINE_SIZE 64

/* A page is read once, and should not push the hash tables out of the cache. */
#define NON_TEMPORAL 0

static Buffer
look_up_buffer(BufferTag *tag)
{
	uint32 hash = BufTableHashCode(tag);
	Buffer buffer;

	LWLockAcquire(BufMappingPartitionLock(hash), LW_SHARED);
	buffer = BufTableLookup(tag, hash) + 1;
	LWLockRelease(BufMappingPartitionLock(hash));
	return buffer;
}

Buffer
bf_guess_buffer(BufferGuesser *guesser, Relation table, BlockNumber block,
				Buffer previous)
{
	BufferTag tag;
	Buffer buffer;

	if (RelationUsesLocalBuffers(table) || !bf_uses(MECHANISM_BUFFER_GUESSES))
		return InvalidBuffer;
	bf_init_buffer_tag(&tag, table, block);

	/* No lock is needed, since a wrong guess only wastes time. */
	for (int i = 1; i <= BUFFERS_TO_SEARCH && guesser->direction != 0 &&
					!BufferIsInvalid(previous);
		 i++)
	{
		buffer = previous + i * guesser->direction;
		if (buffer < 1 || buffer > NBuffers)
			break;
		if (BufferTagsEqual(&GetBufferDescriptor(buffer - 1)->tag, &tag))
			return buffer;
	}

	buffer = look_up_buffer(&tag);
	if (!BufferIsInvalid(previous))
		guesser->direction = abs(buffer - previous) > BUFFERS_TO_SEARCH ? 0
							 : buffer > previous						? 1
																		: -1;
	return buffer;
}

bool
bf_pin_guessed_buffer(Relation table, BlockNumber block, Buffer guess,
					  BufferAccessStrategy strategy)
{
	uint32 enough_uses = strategy != NULL ? 1 : 2;
	int64 nhits = pgBufferUsage.shared_blks_hit;

	/* This way of pinning is not a use that keeps a page from being evicted. */
	if (BufferIsInvalid(guess) ||
		BUF_STATE_GET_USAGECOUNT(pg_atomic_read_u32(
			&GetBufferDescriptor(guess - 1)->state)) < enough_uses ||
		!ReadRecentBuffer(bf_relation_locator(table), MAIN_FORKNUM, block,
						  guess))
		return false;

	/* ReadRecentBuffer() counts this one itself, but not in every release. */
	pgBufferUsage.shared_blks_hit = nhits + 1;
	pgstat_count_buffer_read(table);
	pgstat_count_buffer_hit(table);
	bf_count_io_hit(strategy);
	return true;
}

void
bf_prefetch_buffer(Buffer guess, Buffer previous)
{
	Buffer after = guess + (guess - previous);
	const char *page = BufferGetBlock(guess);

	/* Touching the likely page after that gets its addresses translated. */
	for (int at = 0; after > 0 && after <= NBuffers && at < BLCKSZ;
		 at += MEMORY_PAGE_SIZE)
		__builtin_prefetch((const char *) BufferGetBlock(after) + at);

		/* Unrolled, this comes so fast that the CPU drops most of it. */
#pragma GCC unroll 1
	for (int at = 0; at < BLCKSZ; at += CACHE_LINE_SIZE)
		__builtin_prefetch(page + at, 0, NON_TEMPORAL);
}

void
bf_prefetch_like_page(Buffer guess, Page page, const OffsetNumber *rows,
					  int nrows)
{
	const char *next = BufferGetBlock(guess);

	__builtin_prefetch(next, 0, NON_TEMPORAL);
	for (int i = 0; i < nrows; i++)
		__builtin_prefetch(next + ItemIdGetOffset(PageGetItemId(page, rows[i])),
						   0, NON_TEMPORAL);
}
