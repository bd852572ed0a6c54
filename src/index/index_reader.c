/*
 * index_reader.c
 *	  Probes an index: in its pages, and in copies of them once those pay.
 */
#include "postgres.h"

#include "access/genam.h"
#include "utils/memutils.h"

#include "index/index_reader.h"

/* Copying a page to new memory costs about as much as so many probes of it. */
#define PROBES_PER_COPIED_PAGE 16

IndexReader *
bf_index_reader(Relation index, size_t *budget)
{
	IndexReader *reader = palloc0(sizeof(IndexReader));

	reader->index = RelationGetRelid(index);
	reader->budget = budget;
	bf_refresh_layers(reader, index);
	return reader;
}

void
bf_refresh_layers(IndexReader *reader, Relation index)
{
	BfFilter *filter = &reader->shape.filter;
	int nknown = filter->nlayers;
	uint8 *copies[BF_MAX_LAYERS];

	for (int i = 0; i < nknown; i++)
		copies[i] = filter->layers[i].cells;
	if (!bf_read_shape(index, &reader->shape, GetMemoryChunkContext(reader)))
		return;
	for (int i = 0; i < filter->nlayers; i++)
	{
		filter->layers[i].cells = i < nknown ? copies[i] : NULL;
		reader->first_pages[i] = bf_first_page(filter, i);
	}
}

void
bf_refresh_reader(IndexReader *reader)
{
	BfFilter *filter = &reader->shape.filter;
	Relation index = index_open(reader->index, NoLock);

	for (int i = 0; i < filter->nlayers; i++)
	{
		BfLayer *layer = &filter->layers[i];

		if (layer->cells == NULL)
			continue;
		pfree(layer->cells);
		layer->cells = NULL;
		*reader->budget += bf_layer_size(layer);
	}
	reader->nprobes = 0;
	bf_refresh_layers(reader, index);
	index_close(index, NoLock);
}

static bool
copy_would_pay(const IndexReader *reader, const BfLayer *layer)
{
	return reader->budget != NULL && bf_layer_size(layer) <= *reader->budget &&
		   reader->nprobes >
			   (uint64) bf_layer_pages(layer) * PROBES_PER_COPIED_PAGE;
}

static void
copy_layer(IndexReader *reader, Relation index, int position)
{
	BfLayer *layer = &reader->shape.filter.layers[position];
	uint8 *cells =
		MemoryContextAlloc(GetMemoryChunkContext(reader), bf_layer_size(layer));

	bf_read_cells(index, layer, reader->first_pages[position], layer->nblocks,
				  cells);
	layer->cells = cells;
	*reader->budget -= bf_layer_size(layer);
}

/*
 * The lock matters to an insert that finds its key here and so writes nothing.
 * Under it, every bit that is set is in the WAL already, and the insert's
 * commit will flush that.
 */
static bool
pages_hold(Relation index, const BfLayer *layer, BlockNumber first_page,
		   uint64 draw)
{
	for (int i = 0; i < layer->blocks_per_key; i++, draw = bf_next_draw(draw))
	{
		BlockPlace place = bf_place_block(layer, first_page, draw);
		Buffer buffer = bf_lock_page(index, bf_pin_place(index, place), layer,
									 BUFFER_LOCK_SHARE);
		unsigned count = bf_block_count(
			BF_KIND_BITS, (const uint8 *) BufferGetPage(buffer) + place.offset,
			draw, layer->cells_per_block);

		UnlockReleaseBuffer(buffer);
		if (count == 0)
			return false;
	}
	return true;
}

bool
bf_layers_hold(IndexReader *reader, int nlayers, uint64 hash)
{
	Relation index = NULL;
	bool is_held = false;

	reader->nprobes++;
	for (int i = 0; i < nlayers; i++)
	{
		const BfLayer *layer = &reader->shape.filter.layers[i];

		if (layer->cells != NULL)
			__builtin_prefetch(layer->cells + bf_block_offset(BF_KIND_BITS,
															  layer->nblocks,
															  hash));
	}

	/* The last layers are the largest, so a hit is most likely there. */
	for (int i = nlayers - 1; i >= 0 && !is_held; i--)
	{
		const BfLayer *layer = &reader->shape.filter.layers[i];

		if (layer->cells != NULL)
		{
			is_held = bf_bits_ops.count(layer, hash) > 0;
			continue;
		}
		if (index == NULL)
			index = index_open(reader->index, NoLock);
		is_held = pages_hold(index, layer, reader->first_pages[i], hash);
		if (copy_would_pay(reader, layer))
			copy_layer(reader, index, i);
	}
	if (index != NULL)
		index_close(index, NoLock);
	return is_held;
}
