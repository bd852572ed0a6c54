/*
 * sizing.c
 *	  The maths behind a Bloom layer's shape, and how a filter grows.
 *
 * The textbook formula promises a rate that a blocked filter does not reach,
 * because some blocks get more keys than others.  So we size from the exact
 * rate of a block whose load is Poisson distributed.
 *
 * Equal parameters must give equal shapes on every machine, or their filters
 * would not merge.  Hence only operations that IEEE 754 rounds exactly appear
 * here: no exp(), log() or pow(), and no fused multiply-add.
 */
#include "filter/sizing.h"

#include <math.h>

/* Loads are whole numbers of these parts of a key, to keep sizes integral. */
#define LOAD_SCALE 256

/* More than this in one block costs over 2% of space. */
#define CELLS_PER_BLOCK 5

/* Each later layer of a growing filter may spend this much of the last's. */
#define TIGHTENING 0.9

/* A sealed layer is not expected to get many more keys, so growth starts small.
 */
#define SEALED_DISCOUNT 64

/* The best layout for a rate, and how densely it can be filled. */
typedef struct Density
{
	double rate;
	int blocks_per_key;
	int cells_per_block;
	uint64_t load; /* keys that mark each block, times LOAD_SCALE */
} Density;

static double
power(double base, int exponent)
{
	double result = 1;

	for (; exponent > 0; exponent /= 2)
	{
		if (exponent % 2)
			result *= base;
		base *= base;
	}
	return result;
}

/* e^-x for x up to about 30, from the series for x / 64. */
static double
exp_negative(double x)
{
	double sum = 1;

	for (int term = 12; term > 0; term--)
		sum = 1 - sum * (x / 64 / term);
	return power(sum, 64);
}

/*
 * The chance that a block lets an absent key through.  Each cell of the probe
 * passes with 1 - [it is clear]; multiplying those out gives a weight to the
 * event that j distinct cells are all clear, whose chance is known.
 */
static double
block_rate(int ncells, double load)
{
	double weights[CELLS_PER_BLOCK + 1] = {1};
	double rate = 0;

	for (int cell = 0; cell < ncells; cell++)
	{
		for (int j = cell; j >= 0; j--)
		{
			/* The terms cancel when this cell is one of the j. */
			weights[j] *= 1 - (double) j / BF_BLOCK_CELLS;
			weights[j + 1] -= weights[j];
		}
	}
	for (int j = 0; j <= ncells; j++)
	{
		double missed = power(1 - (double) j / BF_BLOCK_CELLS, ncells);

		rate += weights[j] * exp_negative(load * (1 - missed));
	}
	return rate;
}

/* The highest load that keeps the rate, by bisection. */
static uint64_t
highest_load(double rate, int blocks_per_key, int cells_per_block)
{
	uint64_t load = 0;

	for (uint64_t step = BF_BLOCK_CELLS * LOAD_SCALE / 2; step > 0; step /= 2)
	{
		double tried = (double) (load + step) / LOAD_SCALE;

		if (power(block_rate(cells_per_block, tried), blocks_per_key) <= rate)
			load += step;
	}
	return load;
}

static Density
find_density(double rate)
{
	Density best = {rate, 0, 0, 0};
	int ncells = 1; /* the textbook's log2(1 / rate), rounded up */
	int most;

	while (power(0.5, ncells) > rate)
		ncells++;
	best.blocks_per_key = (ncells + CELLS_PER_BLOCK - 1) / CELLS_PER_BLOCK;
	most = (ncells + best.blocks_per_key - 1) / best.blocks_per_key;
	for (int tried = most > 1 ? most - 1 : 1; tried <= most; tried++)
	{
		uint64_t load = highest_load(rate, best.blocks_per_key, tried);

		if (load > best.load)
		{
			best.cells_per_block = tried;
			best.load = load;
		}
	}
	return best;
}

/* The search takes microseconds, which a million groups would notice. */
static Density
density_for(double rate)
{
	static Density recent[8];
	static unsigned oldest;
	const unsigned nrecent = sizeof(recent) / sizeof(recent[0]);

	for (unsigned i = 0; i < nrecent; i++)
	{
		if (recent[i].rate == rate)
			return recent[i];
	}
	return recent[oldest++ % nrecent] = find_density(rate);
}

/*
 * The model gives the mean over all filters, and a small one can be well off
 * it.  Room for sqrt(n) more keys covers about three standard deviations.
 */
static uint64_t
with_margin(uint64_t nkeys)
{
	return nkeys + (uint64_t) sqrt((double) nkeys);
}

static uint64_t
blocks_for(Density density, uint64_t nkeys)
{
	uint64_t marks = with_margin(nkeys) * density.blocks_per_key * LOAD_SCALE;

	return (marks + density.load - 1) / density.load;
}

/* The inverse of blocks_for(). */
static uint64_t
keys_for(Density density, uint64_t nblocks)
{
	uint64_t room = nblocks * density.load /
					((uint64_t) density.blocks_per_key * LOAD_SCALE);
	uint64_t nkeys = room - (uint64_t) sqrt((double) room);

	while (with_margin(nkeys + 1) <= room)
		nkeys++;
	return nkeys;
}

static BfLayer
bloom_layer(BfKind kind, int generation, Density density, uint64_t nblocks,
			uint64_t nkeys)
{
	return (BfLayer){
		.kind = kind,
		.generation = (uint8_t) generation,
		.blocks_per_key = (uint8_t) density.blocks_per_key,
		.cells_per_block = (uint8_t) density.cells_per_block,
		.nblocks = (uint32_t) nblocks,
		.nkeys = (uint32_t) nkeys,
	};
}

void
bf_lay_out_bloom(BfLayer *layer, uint64_t nkeys, double rate)
{
	Density density = density_for(rate);

	*layer =
		bloom_layer(layer->kind, 0, density, blocks_for(density, nkeys), nkeys);
}

BfStatus
bf_init_fixed(BfFilter *filter, BfKind kind, uint64_t capacity, double rate)
{
	BfLayer layer = {.kind = kind};

	if (capacity > UINT32_MAX)
		return BF_TOO_LARGE;
	bf_ops(&layer)->lay_out(&layer, capacity, rate);
	if (bf_layer_size(&layer) > BF_MAX_CELL_BYTES)
		return BF_TOO_LARGE;
	bf_init(filter, kind, rate);
	filter->layers[filter->nlayers++] = layer;
	return BF_OK;
}

uint64_t
bf_max_capacity(BfKind kind, double rate)
{
	uint64_t capacity = 0;
	BfFilter filter;

	for (uint64_t step = (uint64_t) 1 << 31; step > 0; step /= 2)
	{
		if (bf_init_fixed(&filter, kind, capacity + step, rate) == BF_OK)
			capacity += step;
	}
	return capacity;
}

BfStatus
bf_init_self_sized(BfFilter *filter, BfKind kind, uint64_t nkeys, double rate)
{
	BfStatus status;

	/* A counting filter cannot grow, so without keys it has no shape. */
	bf_init(filter, kind, bf_kind_ops(kind)->is_counting ? 0 : rate);
	if (nkeys == 0)
		return BF_OK;
	if (kind != BF_KIND_BITS)
		return bf_init_fixed(filter, kind, nkeys, rate);
	status = bf_reserve(filter, nkeys);
	if (status == BF_OK)
		filter->layers[0].nkeys -= nkeys;
	return status;
}

BfStatus
bf_init_classic(BfFilter *filter, uint64_t nbits, int nhashes)
{
	Density density = {.blocks_per_key = nhashes, .cells_per_block = 1};

	if (nbits > BF_MAX_CELL_BYTES * 8)
		return BF_TOO_LARGE;
	bf_init(filter, BF_KIND_BITS, 0);
	filter->layers[filter->nlayers++] =
		bloom_layer(BF_KIND_BITS, 0, density,
					(nbits + BF_BLOCK_CELLS - 1) / BF_BLOCK_CELLS, 0);
	return BF_OK;
}

/*
 * The first layer leaves a part of the rate unspent, which costs it at most 6%
 * of space.  The later ones share that part as a geometric series, so their sum
 * never reaches it (Almeida et al., Scalable Bloom Filters, 2007).
 */
double
bf_generation_rate(double rate, int generation)
{
	double unspent = rate * 0.2 / (1 + 8 * rate);

	if (generation == 1)
		return rate - unspent;
	return unspent * (1 - TIGHTENING) * power(TIGHTENING, generation - 2);
}

BfStatus
bf_reserve(BfFilter *filter, uint64_t nkeys)
{
	uint64_t free_blocks =
		(BF_MAX_CELL_BYTES - bf_cell_bytes(filter)) / BF_BLOCK_BYTES;
	uint64_t used_blocks = 0;
	uint64_t room = 0;
	uint64_t nblocks;
	uint64_t spare;
	int generation = 1;
	Density density;

	for (int i = 0; i < filter->nlayers; i++)
	{
		const BfLayer *layer = &filter->layers[i];
		bool is_sealed = bf_is_sealed_layer(layer);

		if (layer->generation > 0 && !is_sealed)
			room += layer->nkeys;
		used_blocks += bf_layer_size(layer) / BF_BLOCK_BYTES /
					   (is_sealed ? SEALED_DISCOUNT : 1);
		generation = layer->generation + 1;
	}
	if (nkeys <= room)
		return BF_OK;
	if (filter->nlayers == BF_MAX_LAYERS || generation > BF_MAX_LAYERS)
		return BF_TOO_MANY_LAYERS;

	density = density_for(bf_generation_rate(filter->rate, generation));
	if (nkeys - room > keys_for(density, free_blocks))
		return BF_TOO_LARGE;
	nblocks = blocks_for(density, nkeys - room);

	/*
	 * Later layers take about twice the bits a key, so doubling could make a
	 * filter four times the size of one built at once.  Grow by two thirds.
	 */
	if (generation > 1 && nblocks < used_blocks * 2 / 3 + 2)
		nblocks = used_blocks * 2 / 3 + 2;
	if (nblocks > free_blocks)
		nblocks = free_blocks;

	/*
	 * A later key that is a false positive uses no room, so those that do use
	 * it set more cells than average keys would.  Hold some room back for that.
	 */
	spare = keys_for(density, nblocks) - (nkeys - room);
	spare -= (uint64_t) ((double) spare * density.rate);
	filter->layers[filter->nlayers++] = bloom_layer(
		BF_KIND_BITS, generation, density, nblocks, nkeys - room + spare);
	return BF_OK;
}
