/*
 * ribbon_layer.c
 *	  The operations of ribbon layers.
 */
#include <assert.h>
#include <math.h>
#include <stdio.h>

#include "filter/host.h"
#include "filter/kernels.h"

/* A fingerprint has 32 bits, and a rate of 1e-9 needs 30. */
#define MAX_COLUMNS 31

/* Slots are numbered in 32 bits. */
#define MAX_SEGMENTS (UINT32_MAX / BF_RIBBON_WIDTH)

/*
 * A shard gets one spare slot for so many keys, and a few more.  About one seed
 * in seven then fails.
 */
#define KEYS_PER_SPARE_SLOT 29
#define SPARE_SLOTS_PER_SHARD 4

#define SAMPLED_SHARDS 512

static bool
ribbon_is_safe(const BfLayer *layer)
{
	return layer->ncolumns > (layer->narrow_share > 0) &&
		   layer->ncolumns <= MAX_COLUMNS && layer->nsegments >= 2 &&
		   layer->nsegments <= MAX_SEGMENTS && layer->nkeys > 0;
}

static uint64_t
ribbon_size(const BfLayer *layer)
{
	BfRibbon ribbon = bf_ribbon_of(layer);

	return bf_segment_offset(&ribbon, ribbon.nsegments) +
		   (uint64_t) (-ribbon.ncolumns & (BF_COLUMN_GROUP - 1)) * 8;
}

static BfShard
shard_of(const BfLayer *layer, uint32_t number)
{
	return bf_read_shard(layer->cells + (size_t) number * BF_SHARD_ENTRY_SIZE);
}

/* The shards must share out the slots.  Any segments are valid. */
static BfStatus
ribbon_validate(const BfLayer *layer)
{
	BfRibbon ribbon = bf_ribbon_of(layer);
	uint64_t nslots = (uint64_t) ribbon.nsegments * BF_RIBBON_WIDTH;
	uint64_t next_slot = 0;

	if (layer->nkeys > nslots)
		return BF_BAD_LAYER;
	for (uint32_t i = 0; i < ribbon.nshards; i++)
	{
		BfShard shard = shard_of(layer, i);

		if (shard.first_slot != next_slot ||
			(shard.nslots <= BF_RIBBON_WIDTH && shard.seed != BF_OPEN_SEED))
			return BF_BAD_CELLS;
		next_slot += shard.nslots;
	}
	return next_slot == nslots ? BF_OK : BF_BAD_CELLS;
}

static uint64_t
ribbon_shape(const BfLayer *layer)
{
	return (uint64_t) layer->nsegments << 16 | (uint64_t) layer->ncolumns << 8 |
		   layer->narrow_share;
}

static void
ribbon_describe(const BfLayer *layer, char *text, size_t size)
{
	snprintf(text, size, "a ribbon of %u keys", (unsigned) layer->nkeys);
}

static double
shard_rate(const BfRibbon *ribbon, BfShard shard)
{
	double nstarts = (double) shard.nslots - BF_RIBBON_WIDTH / 2.0;
	double nnarrow =
		(double) ribbon->nnarrow * BF_RIBBON_WIDTH - shard.first_slot;

	if (shard.seed == BF_OPEN_SEED || shard.nslots <= BF_RIBBON_WIDTH)
		return 1;
	if (nnarrow >= (double) shard.nslots - BF_RIBBON_WIDTH)
		nnarrow = nstarts;
	return ldexp(1 + fmax(nnarrow / nstarts, 0), -ribbon->ncolumns);
}

static BfReport
ribbon_report(const BfLayer *layer, bool is_sample)
{
	BfRibbon ribbon = bf_ribbon_of(layer);
	uint32_t step = is_sample ? ribbon.nshards / SAMPLED_SHARDS + 1 : 1;
	double nbits = 8.0 * (double) ribbon_size(layer);
	double rate = 0;
	int nseen = 0;

	for (uint32_t i = 0; i < ribbon.nshards; i += step, nseen++)
		rate += shard_rate(&ribbon, shard_of(layer, i));
	return (BfReport){
		.ncells = nbits,
		.nfilled = nbits * layer->nkeys / layer->nsegments / BF_RIBBON_WIDTH,
		.nhashes = layer->ncolumns,
		.rate = rate / (nseen > 0 ? nseen : 1),
		.nkeys = layer->nkeys,
	};
}

static unsigned
ribbon_count_in_slices(const BfLayer *layer, uint64_t hash, BfFetch fetch,
					   void *source)
{
	BfRibbon ribbon = bf_ribbon_of(layer);
	BfRibbonTest test = bf_ribbon_test(&ribbon, hash, fetch, source);
	const uint8_t *segments =
		fetch(source, test.offset, (size_t) test.ncolumns * 2 * 8);

	return bf_results_agree(
		&test, bf_column_results(&test, segments, 0, test.ncolumns), 0,
		test.ncolumns);
}

static int
ribbon_probe(const BfLayer *layer, const uint64_t *hashes, int nhashes,
			 uint16_t *hits)
{
	return bf_kernels()->probe_ribbon(layer, hashes, nhashes, hits);
}

static unsigned
ribbon_count(const BfLayer *layer, uint64_t hash)
{
	uint16_t hit;

	return ribbon_probe(layer, &hash, 1, &hit);
}

/* The first slot after so many shards, which have so many keys. */
static uint64_t
slots_for(uint64_t nshards, uint64_t nkeys)
{
	return nkeys + nkeys / KEYS_PER_SPARE_SLOT +
		   nshards * SPARE_SLOTS_PER_SHARD;
}

/* As in sizing.c, only operations that IEEE 754 rounds exactly appear here. */
static void
ribbon_lay_out(BfLayer *layer, uint64_t nkeys, double rate)
{
	double narrow = rate * BF_SEALED_SHARE;
	uint64_t nsegments;
	double nslots;

	layer->generation = BF_SEALED_GENERATION;
	layer->nkeys = (uint32_t) nkeys;
	for (layer->ncolumns = 0; narrow < 1; layer->ncolumns++)
		narrow *= 2;
	nsegments =
		(slots_for(bf_ribbon_of(layer).nshards, nkeys) - 1) / BF_RIBBON_WIDTH +
		1;

	/* More than the most segments are more than the most bytes too. */
	layer->nsegments = nsegments < 2			  ? 2
					   : nsegments < MAX_SEGMENTS ? (uint32_t) nsegments
												  : MAX_SEGMENTS;

	/*
	 * A narrow segment lets twice as much through.  The share of the hashes
	 * that fall there strays from that of the slots, so hold some back.
	 */
	nslots = (double) layer->nsegments * BF_RIBBON_WIDTH;
	narrow = (narrow - 1) * nslots - BF_RIBBON_WIDTH - 2 * sqrt(nslots);
	layer->narrow_share = narrow > 0 ? (uint8_t) (narrow / nslots * 256) : 0;
}

/* Room for the equations of one shard: in their slots, and on the way there. */
typedef struct Workspace
{
	BfEquation *equations;
	size_t capacity;
} Workspace;

/* Returns the seed. */
static unsigned
solve_shard(const BfLayer *layer, BfShard shard, const BfEntries *keys,
			Workspace *space)
{
	BfRibbon ribbon = bf_ribbon_of(layer);
	size_t needed = shard.nslots + keys->length;

	if (shard.nslots <= BF_RIBBON_WIDTH)
		return BF_OPEN_SEED;
	if (space->equations == NULL || needed > space->capacity)
	{
		space->capacity = needed + needed / 4;
		space->equations = bf_host.resize(space->equations,
										  space->capacity * sizeof(BfEquation));
	}

	/* Only keys that were chosen to crowd one shard can use up the seeds. */
	for (shard.seed = 0; shard.seed < BF_OPEN_SEED; shard.seed++)
	{
		BfEquation *band = space->equations;
		BfEquation *moving = band + shard.nslots;

		bf_host.poll();
		memset(band, 0, shard.nslots * sizeof(BfEquation));
		for (size_t i = 0; i < keys->length; i++)
			moving[i] = bf_equation(shard, keys->items[i].hash);
		if (bf_kernels()->eliminate(band, moving, keys->length))
		{
			bf_kernels()->substitute(&ribbon, layer->cells, shard, band);
			break;
		}
	}
	return shard.seed;
}

static BfStatus
ribbon_fill(BfLayer *layer, BfStream *entries)
{
	BfRibbon ribbon = bf_ribbon_of(layer);
	const BfEntries no_keys = {0};
	BfEntries part = {0};
	uint32_t next_part = bf_take_part(entries, ribbon.nshards, &part);
	Workspace space = {0};
	BfShard shard = {0};
	uint64_t nkeys = 0;

	layer->cells = bf_host.resize(NULL, ribbon_size(layer));
	memset(layer->cells, 0, ribbon_size(layer));
	for (uint32_t i = 0; i < ribbon.nshards; i++)
	{
		const BfEntries *keys = i == next_part ? &part : &no_keys;
		uint8_t *entry = layer->cells + (size_t) i * BF_SHARD_ENTRY_SIZE;
		uint32_t end;

		nkeys += keys->length;
		assert(nkeys <= layer->nkeys);
		end = i == ribbon.nshards - 1 ? ribbon.nsegments * BF_RIBBON_WIDTH
									  : (uint32_t) slots_for(i + 1, nkeys);
		shard.nslots = end - shard.first_slot;
		entry[4] = (uint8_t) solve_shard(layer, shard, keys, &space);
		bf_store(entry + BF_SHARD_ENTRY_SIZE, 4, end);
		shard.first_slot = end;
		if (i == next_part)
			next_part = bf_take_part(entries, ribbon.nshards, &part);
	}
	bf_entries_free(&part);
	if (space.equations != NULL)
		bf_host.release(space.equations);
	return BF_OK;
}

const BfLayerOps bf_ribbon_ops = {
	.name = "ribbon",
	.max_count = 1,
	.is_safe = ribbon_is_safe,
	.size = ribbon_size,
	.validate = ribbon_validate,
	.shape = ribbon_shape,
	.describe = ribbon_describe,
	.report = ribbon_report,
	.count = ribbon_count,
	.count_in_slices = ribbon_count_in_slices,
	.probe = ribbon_probe,
	.lay_out = ribbon_lay_out,
	.fill = ribbon_fill,
};
