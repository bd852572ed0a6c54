/*
 * growth.c
 *	  Gives an index a new layer when its last one is full.
 *
 * Nothing counts the keys, since a counter would put every insert on one page.
 * The cells tell how full a layer is, also after a crash.  So now and then an
 * insert, chosen by its hash, measures the rate of the layer's first pages.
 *
 * A heavyweight lock on the metapage lets one backend change it at a time.
 * Others wait for that lock at their next review, which bounds what they add to
 * the full layer meanwhile.
 */
#include "postgres.h"

#include "storage/lmgr.h"

#include "filter/hash.h"
#include "filter/sizing.h"
#include "index/growth.h"
#include "type/parameters.h"

/* Their load is within about 0.3% of the whole layer's. */
#define SAMPLED_PAGES 16

/* So a layer is found full about 0.4% of its keys late. */
#define REVIEWS_PER_LAYER 256

/*
 * Each layer costs every probe a page.  So until a new one would have this many
 * blocks (1 MiB), the index grows fourfold, and not by two thirds.
 */
#define SMALL_LAYER_BLOCKS 16384

BfStatus
bf_append_paged_layer(BfFilter *filter, uint64 nkeys)
{
	uint64 nused = bf_cell_bytes(filter) / BF_BLOCK_BYTES;
	BfStatus status = bf_reserve(filter, Max(nkeys, 1));
	BfLayer *layer;
	uint64 nblocks;

	if (status != BF_OK)
		return status;
	layer = &filter->layers[filter->nlayers - 1];
	layer->nblocks = Max(layer->nblocks, Min(3 * nused, SMALL_LAYER_BLOCKS));
	nblocks = (uint64) bf_layer_pages(layer) * BF_BLOCKS_PER_PAGE;
	layer->nblocks = Min(nblocks, BF_MAX_CELL_BYTES / BF_BLOCK_BYTES - nused);

	/* Its room is never counted, so it has none to offer bf_reserve(). */
	layer->nkeys = 0;
	return BF_OK;
}

bool
bf_is_due_for_review(const BfFilter *filter, uint64 hash)
{
	const BfLayer *layer = &filter->layers[filter->nlayers - 1];

	/* A full layer has about three cells for every two that keys have marked.
	 */
	uint64 capacity = (uint64) layer->nblocks * BF_BLOCK_CELLS * 2 / 3 /
					  ((uint64) layer->blocks_per_key * layer->cells_per_block);

	return bf_hash_word(hash) % (capacity / REVIEWS_PER_LAYER + 1) == 0;
}

static double
rate_of_last_layer(Relation index, const BfFilter *filter)
{
	const BfLayer *layer = &filter->layers[filter->nlayers - 1];
	BfLayer sample = *layer;
	double rate;

	sample.nblocks = Min(layer->nblocks, SAMPLED_PAGES * BF_BLOCKS_PER_PAGE);
	sample.cells = palloc(bf_layer_size(&sample));
	bf_read_cells(index, layer, bf_first_page(filter, filter->nlayers - 1),
				  sample.nblocks, sample.cells);
	rate = bf_layer_rate(&sample);
	pfree(sample.cells);
	return rate;
}

static IndexShape *
lock_shape(Relation index)
{
	IndexShape *shape = palloc0(sizeof(IndexShape));

	LockPage(index, BF_METAPAGE, ExclusiveLock);
	bf_read_shape(index, shape, CurrentMemoryContext);
	return shape;
}

/* The table must go on taking rows, so the last layer goes on taking keys. */
static void
warn_at_limit(Relation index, const BfFilter *filter, double rate)
{
	if (rate > filter->rate)
		ereport(
			WARNING,
			(errmsg(
				 "index \"%s\" cannot grow, and has passed its false positive rate of %g",
				 RelationGetRelationName(index), filter->rate),
			 errdetail("A filter can take at most %d MiB.", BF_MAX_MEBIBYTES),
			 errhint("REINDEX it, raise its rate, or partition the table.")));
}

void
bf_review_last_layer(Relation index, const BfFilter *filter)
{
	int generation = filter->layers[filter->nlayers - 1].generation;
	double rate = rate_of_last_layer(index, filter);
	IndexShape *shape;

	if (rate < bf_generation_rate(filter->rate, generation))
		return;
	shape = lock_shape(index);
	if (shape->filter.nlayers > filter->nlayers)
	{
		/* Another backend was first. */
	}
	else if (bf_append_paged_layer(&shape->filter, 1) != BF_OK)
		warn_at_limit(index, filter, rate);
	else
	{
		/* No one looks at the pages until the metapage names them. */
		bf_write_last_layer(index, MAIN_FORKNUM, &shape->filter);
		bf_write_shape(index, MAIN_FORKNUM, shape);
	}
	UnlockPage(index, BF_METAPAGE, ExclusiveLock);
}

void
bf_record_key_class(Relation index, BfSignature key_class)
{
	IndexShape *shape = lock_shape(index);

	if (!bf_signature_has_keys(shape->filter.signature))
	{
		shape->filter.signature = key_class;
		bf_write_shape(index, MAIN_FORKNUM, shape);
	}
	UnlockPage(index, BF_METAPAGE, ExclusiveLock);
}
