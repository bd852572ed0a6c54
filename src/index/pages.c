/*
 * pages.c
 *	  Reads and writes the metapage, and whole pages of cells.
 */
#include "postgres.h"

#include "access/xloginsert.h"
#include "miscadmin.h"

#include "filter/format.h"
#include "index/pages.h"

#define INDEX_MAGIC 0x58494642 /* "BFIX", if little-endian */
#define INDEX_VERSION 1

#define REINDEX_HINT "Please REINDEX it."

/* Follows the header of every page. */
typedef struct PageTag
{
	uint32 magic;
	uint16 version;
	uint16 generation; /* of the page's layer; 0 for the metapage */
} PageTag;

/* Lies where the other pages have their cells. */
typedef struct Metadata
{
	uint64 type_layout;
	uint32 stored_size; /* of the filter, as a value */
	uint32 header_size;
	uint8 header[FLEXIBLE_ARRAY_MEMBER];
} Metadata;

StaticAssertDecl(BF_BLOCK_BYTES + sizeof(Metadata) + BF_MAX_HEADER_SIZE <=
					 BLCKSZ,
				 "the largest header must fit the metapage");

static inline uint8 *
payload_of(Page page)
{
	return (uint8 *) page + BF_BLOCK_BYTES;
}

BlockNumber
bf_first_page(const BfFilter *filter, int position)
{
	BlockNumber page = BF_METAPAGE + 1;

	Assert(position <= filter->nlayers);
	for (int i = 0; i < position; i++)
		page += bf_layer_pages(&filter->layers[i]);
	return page;
}

static void __attribute__((noreturn))
report_bad_page(Relation index, BlockNumber page)
{
	ereport(ERROR, (errcode(ERRCODE_INDEX_CORRUPTED),
					errmsg("index \"%s\" contains corrupted page at block %u",
						   RelationGetRelationName(index), page),
					errhint(REINDEX_HINT)));
}

Buffer
bf_lock_page(Relation index, Buffer buffer, const BfLayer *layer, int mode)
{
	const PageTag *tag;

	LockBuffer(buffer, mode);
	tag = (const PageTag *) PageGetContents(BufferGetPage(buffer));
	if (unlikely(tag->magic == INDEX_MAGIC && tag->version != INDEX_VERSION))
		ereport(
			ERROR,
			(errcode(ERRCODE_INDEX_CORRUPTED),
			 errmsg("index \"%s\" has unknown format version %d",
					RelationGetRelationName(index), tag->version),
			 errhint(
				 "REINDEX it, or install a later release of the extension.")));
	if (unlikely(tag->magic != INDEX_MAGIC ||
				 tag->generation != (layer != NULL ? layer->generation : 0)))
		report_bad_page(index, BufferGetBlockNumber(buffer));
	return buffer;
}

bool
bf_read_shape(Relation index, IndexShape *shape, MemoryContext context)
{
	Buffer buffer = bf_lock_page(index, ReadBuffer(index, BF_METAPAGE), NULL,
								 BUFFER_LOCK_SHARE);
	const Metadata *metadata =
		(const Metadata *) payload_of(BufferGetPage(buffer));
	BfFilter *filter = &shape->filter;

	/* A new layer lengthens the header, and so does the first key's class. */
	bool has_changed =
		filter->nlayers == 0 || metadata->header_size != bf_header_size(filter);

	if (has_changed)
	{
		BfSignature *signature = &filter->signature;

		if (bf_read_header(metadata->header,
						   Min(metadata->header_size, BF_MAX_HEADER_SIZE),
						   metadata->stored_size, filter) != BF_OK ||
			filter->is_counting || filter->nlayers == 0)
			report_bad_page(index, BF_METAPAGE);
		signature->bytes =
			memcpy(MemoryContextAlloc(context, signature->length),
				   signature->bytes, signature->length);
		shape->type_layout = metadata->type_layout;
	}
	UnlockReleaseBuffer(buffer);
	return has_changed;
}

/* The bytes of cells on a page that starts with this one of nblocks blocks. */
static size_t
bytes_on_page(uint32 first_block, uint32 nblocks)
{
	return (size_t) Min(nblocks - first_block, BF_BLOCKS_PER_PAGE) *
		   BF_BLOCK_BYTES;
}

void
bf_read_cells(Relation index, const BfLayer *layer, BlockNumber first_page,
			  uint32 nblocks, uint8 *cells)
{
	BlockNumber page = first_page;

	Assert(nblocks <= layer->nblocks);
	for (uint32 block = 0; block < nblocks; block += BF_BLOCKS_PER_PAGE)
	{
		Buffer buffer;

		CHECK_FOR_INTERRUPTS();
		buffer = bf_lock_page(index, ReadBuffer(index, page++), layer,
							  BUFFER_LOCK_SHARE);
		memcpy(cells + (size_t) block * BF_BLOCK_BYTES,
			   payload_of(BufferGetPage(buffer)),
			   bytes_on_page(block, nblocks));
		UnlockReleaseBuffer(buffer);
	}
}

/*
 * Replaces a page, or appends the next.  Pages past the last layer are left by
 * growth that was interrupted.  With a NULL payload it is all zeroes.
 */
static void
write_page(Relation index, ForkNumber fork, BlockNumber number, int generation,
		   const void *payload, size_t size)
{
	bool exists = number < RelationGetNumberOfBlocksInFork(index, fork);
	Buffer buffer = ReadBufferExtended(index, fork, exists ? number : P_NEW,
									   RBM_NORMAL, NULL);
	Page page = BufferGetPage(buffer);

	Assert(BufferGetBlockNumber(buffer) == number);
	LockBuffer(buffer, BUFFER_LOCK_EXCLUSIVE);
	START_CRIT_SECTION();
	PageInit(page, BLCKSZ, 0);
	*(PageTag *) PageGetContents(page) =
		(PageTag){INDEX_MAGIC, INDEX_VERSION, generation};
	if (payload != NULL)
		memcpy(payload_of(page), payload, size);

	/* Replay zeroes whatever lies between pd_lower and pd_upper. */
	((PageHeader) page)->pd_lower = BF_BLOCK_BYTES + size;
	MarkBufferDirty(buffer);
	if (RelationNeedsWAL(index) || fork == INIT_FORKNUM)
		log_newpage_buffer(buffer, true);
	END_CRIT_SECTION();
	UnlockReleaseBuffer(buffer);
}

void
bf_write_shape(Relation index, ForkNumber fork, const IndexShape *shape)
{
	size_t size = offsetof(Metadata, header) + bf_header_size(&shape->filter);
	Metadata *metadata = palloc(size);

	metadata->type_layout = shape->type_layout;
	metadata->stored_size = bf_stored_size(&shape->filter);
	metadata->header_size = bf_header_size(&shape->filter);
	bf_write_header(&shape->filter, metadata->header);
	write_page(index, fork, BF_METAPAGE, 0, metadata, size);
	pfree(metadata);
}

void
bf_write_last_layer(Relation index, ForkNumber fork, const BfFilter *filter)
{
	const BfLayer *layer = &filter->layers[filter->nlayers - 1];
	BlockNumber page = bf_first_page(filter, filter->nlayers - 1);

	for (uint32 block = 0; block < layer->nblocks; block += BF_BLOCKS_PER_PAGE)
	{
		CHECK_FOR_INTERRUPTS();
		write_page(index, fork, page++, layer->generation,
				   layer->cells == NULL
					   ? NULL
					   : layer->cells + (size_t) block * BF_BLOCK_BYTES,
				   bytes_on_page(block, layer->nblocks));
	}
}
