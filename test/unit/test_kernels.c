/*
 * test_kernels.c
 *	  Each set of kernels against a plain model of doc/format.md, and so against
 *	  the other sets.
 */
#include <math.h>

#include "filter/bloom_layer.h"
#include "filter/bloom_loops.h"
#include "support.h"

#define NHASHES 600
#define MAX_MARKS (BF_MAX_BLOCKS_PER_KEY * BF_MAX_CELLS_PER_BLOCK)

static unsigned
cell_width(const BfLayer *layer)
{
	return layer->kind == BF_KIND_BITS ? 1 : 4;
}

static unsigned
cell_max(const BfLayer *layer)
{
	return (1U << cell_width(layer)) - 1;
}

static unsigned
get_cell(const BfLayer *layer, size_t cell)
{
	size_t bit = cell * cell_width(layer);

	return (layer->cells[bit / 8] >> (bit % 8)) & cell_max(layer);
}

static void
raise_cell(const BfLayer *layer, size_t cell, unsigned amount)
{
	size_t bit = cell * cell_width(layer);
	unsigned room = cell_max(layer) - get_cell(layer, cell);

	layer->cells[bit / 8] += (amount < room ? amount : room) << (bit % 8);
}

/* Lists a hash's cells, and returns how many there are. */
static int
model_cells(const BfLayer *layer, uint64_t draw, size_t *cells)
{
	int ncells = 0;

	for (int i = 0; i < layer->blocks_per_key; i++)
	{
		uint64_t block = (draw >> 32) * layer->nblocks >> 32;
		uint32_t state = (uint32_t) draw;

		for (int j = 0; j < layer->cells_per_block; j++)
		{
			state *= 0x93D765DD;
			cells[ncells++] = block * 512 + (state >> 23);
		}
		draw = (draw ^ draw >> 32) * UINT64_C(0x9E3779B97F4A7C15);
	}
	return ncells;
}

static unsigned
model_count(const BfLayer *layer, uint64_t hash)
{
	size_t cells[MAX_MARKS];
	unsigned least = cell_max(layer);

	for (int i = model_cells(layer, hash, cells); i-- > 0;)
	{
		if (get_cell(layer, cells[i]) < least)
			least = get_cell(layer, cells[i]);
	}
	return least;
}

/* The cells end where the allocation does, so an overrun is caught. */
static BfLayer
allocate(BfLayer shape, int offset)
{
	shape.cells = calloc(offset + bf_layer_size(&shape), 1);
	shape.cells += offset;
	return shape;
}

static bool
same_cells(const BfLayer *a, const BfLayer *b)
{
	return memcmp(a->cells, b->cells, bf_layer_size(a)) == 0;
}

static bool
probes_as_model(const BfLayer *layer, const uint64_t *hashes, int nhashes)
{
	BfFilter filter = {.nlayers = 1, .layers = {*layer}};
	uint16_t hits[BF_BATCH];
	int nhits = bf_ops(layer)->probe(layer, hashes, nhashes, hits);
	int next = 0;

	for (int i = 0; i < nhashes; i++)
	{
		unsigned count = model_count(layer, hashes[i]);

		if (bf_count(&filter, hashes[i]) != count ||
			(count > 0 && (next == nhits || hits[next++] != i)))
			return false;
	}
	return next == nhits;
}

static bool
adds_and_probes_as_model(BfLayer shape, int offset)
{
	static const int lengths[] = {0, 1, 31, 32, 33, BF_BATCH};
	BfLayer layer = allocate(shape, offset);
	BfLayer model = allocate(shape, 0);
	uint64_t hashes[NHASHES] = {0, UINT64_MAX, UINT32_MAX};
	uint64_t probes[BF_BATCH];
	size_t cells[MAX_MARKS];
	bool agrees;

	/* One key comes often enough to fill its counters. */
	for (int i = 3; i < NHASHES; i++)
		hashes[i] = i % 20 == 0 ? sequential_key(0) : random_word();
	bf_bloom_add(&layer, hashes, NHASHES);
	for (int i = 0; i < NHASHES; i++)
	{
		for (int j = model_cells(&model, hashes[i], cells); j-- > 0;)
			raise_cell(&model, cells[j], 1);
	}
	agrees = same_cells(&layer, &model);

	for (int i = 0; i < BF_BATCH; i++)
		probes[i] = random_below(2) ? hashes[i] : random_word();
	for (size_t i = 0; i < lengthof(lengths); i++)
		agrees &= probes_as_model(&layer, probes, lengths[i]);
	free(layer.cells - offset);
	free(model.cells);
	return agrees;
}

static BfLayer
bloom_shape(BfKind kind, int blocks_per_key, int ncells, uint32_t nblocks)
{
	return (BfLayer){.kind = kind,
					 .blocks_per_key = blocks_per_key,
					 .cells_per_block = ncells,
					 .nblocks = nblocks};
}

static void
test_add_and_probe(BfKind kind, int ncells)
{
	/* Crowded, half full, and large enough to be prefetched. */
	const BfLayer shapes[] = {
		bloom_shape(kind, 1, ncells, 1),
		bloom_shape(kind, 1, ncells, ncells),
		bloom_shape(kind, 3, ncells, 3 * ncells),
		bloom_shape(kind, BF_MAX_BLOCKS_PER_KEY, ncells, 21 * ncells),
		bloom_shape(kind, 2, ncells,
					BF_PREFETCH_ABOVE_BYTES / bf_block_size(kind) + 1),
	};
	bool agrees = true;

	for (size_t i = 0; i < lengthof(shapes); i++)
		agrees &= adds_and_probes_as_model(shapes[i], 1 + 2 * random_below(32));
	ok(agrees, "%s: add and probe, kind %d, %d cells in a block",
	   bf_kernels()->name, kind, ncells);
}

/* Random cells of this size hold every pair of counters many times over. */
static void
test_whole_layers(BfKind kind, int ncells, int offset)
{
	BfLayer shape = bloom_shape(kind, 1, ncells, 17);
	BfLayer layer = allocate(shape, offset);
	BfLayer other = allocate(shape, 1);
	BfLayer model = allocate(shape, 0);
	size_t size = bf_layer_size(&shape);
	BfOccupancy expected = {0, 0};
	BfOccupancy occupancy;
	bool agrees;

	random_fill(layer.cells, size);
	random_fill(other.cells, size);
	memcpy(model.cells, layer.cells, size);
	occupancy = bf_kernels()->occupancy(&layer);
	for (size_t block = 0; block < shape.nblocks; block++)
	{
		int nset = 0;

		for (size_t cell = block * 512; cell < (block + 1) * 512; cell++)
		{
			nset += get_cell(&model, cell) > 0;
			raise_cell(&model, cell, get_cell(&other, cell));
		}
		expected.cells_set += nset;
		expected.block_rate += pow(nset / 512.0, ncells) / shape.nblocks;
	}
	bf_ops(&layer)->unite(&layer, &other);
	agrees = same_cells(&layer, &model);
	if (kind == BF_KIND_BITS)
	{
		random_fill(other.cells, size);
		bf_ops(&layer)->intersect(&layer, &other);
		for (size_t i = 0; i < size; i++)
			agrees &= layer.cells[i] == (model.cells[i] & other.cells[i]);
	}
	ok(agrees && occupancy.cells_set == expected.cells_set &&
		   fabs(occupancy.block_rate - expected.block_rate) < 1e-12,
	   "%s: combine and measure, kind %d, %d cells in a block, offset %d",
	   bf_kernels()->name, kind, ncells, offset);
	free(layer.cells - offset);
	free(other.cells - 1);
	free(model.cells);
}

static void
test_kernels(void)
{
	for (BfKind kind = BF_KIND_BITS; kind <= BF_KIND_COUNTERS; kind++)
	{
		for (int ncells = 1; ncells <= BF_MAX_CELLS_PER_BLOCK; ncells++)
		{
			test_add_and_probe(kind, ncells);
			test_whole_layers(kind, ncells, ncells - 1);
		}
	}
}

int
main(void)
{
	const char *best = bf_avx2_kernels() ? "avx2" : "portable";

	ok(strcmp(bf_kernels()->name, best) == 0, "the %s kernels are the default",
	   best);
	if (bf_avx2_kernels())
		test_kernels();
	bf_allow_simd(false);
	ok(strcmp(bf_kernels()->name, "portable") == 0, "SIMD can be turned off");
	test_kernels();
	return done_testing();
}
