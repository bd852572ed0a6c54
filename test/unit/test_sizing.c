/*
 * test_sizing.c
 *	  Shapes: their cost in space, their limits, and that they never change.
 */
#include <math.h>
#include <sys/mman.h>

#include "support.h"

/* Filters merge only if their shapes are equal, on any machine or release. */
static void
test_golden_shapes(void)
{
	static const struct
	{
		double rate;
		uint32_t capacity;
		int blocks_per_key;
		int cells_per_block;
		uint32_t nblocks;
		uint32_t growing_nblocks;
		uint32_t growing_room;
	} shapes[] = {
		{0.5, 1, 1, 1, 1, 1, 166},
		{0.5, 1000000, 1, 1, 2821, 2990, 1000041},
		{0.1, 1000000, 1, 3, 9455, 9984, 1000048},
		{0.03, 12345, 2, 3, 180, 189, 12409},
		{0.01, 10, 2, 3, 1, 1, 44},
		{0.01, 1000, 2, 3, 20, 21, 1028},
		{0.01, 1000000, 2, 3, 18910, 19828, 1000004},
		{0.01, 400000000, 2, 3, 7556459, 7923640, 400000013},
		{0.001, 1000000, 2, 5, 28599, 29352, 1000025},
		{0.0001, 1000000, 3, 4, 38055, 39062, 1000014},
		{1e-06, 1000000, 4, 5, 57197, 57721, 1000008},
		{1e-09, 1, 6, 5, 1, 1, 8},
		{1e-09, 1000000, 6, 5, 85796, 86373, 1000001},
	};

	for (size_t i = 0; i < lengthof(shapes); i++)
	{
		BfFilter fixed;
		BfFilter growing;
		const BfLayer *layer = &fixed.layers[0];

		must(bf_init_fixed(&fixed, BF_KIND_BITS, shapes[i].capacity,
						   shapes[i].rate));
		bf_init(&growing, BF_KIND_BITS, shapes[i].rate);
		must(bf_reserve(&growing, shapes[i].capacity));
		ok(layer->blocks_per_key == shapes[i].blocks_per_key &&
			   layer->cells_per_block == shapes[i].cells_per_block &&
			   layer->nblocks == shapes[i].nblocks &&
			   growing.layers[0].nblocks == shapes[i].growing_nblocks &&
			   growing.layers[0].nkeys == shapes[i].growing_room,
		   "rate and capacity give {%g, %u, %d, %d, %u, %u, %u}",
		   shapes[i].rate, shapes[i].capacity, layer->blocks_per_key,
		   layer->cells_per_block, layer->nblocks, growing.layers[0].nblocks,
		   growing.layers[0].nkeys);
	}
}

static double
over_textbook(const BfFilter *filter, double nkeys)
{
	double textbook = -nkeys * log(filter->rate) / (M_LN2 * M_LN2);

	return 100 * (8.0 * bf_stored_size(filter) / textbook - 1);
}

/* Tries every rate from 10% down to the lowest, in steps of a twentieth. */
static void
test_space(uint64_t nkeys)
{
	double worst_fixed = 0;
	double worst_growing = 0;
	double least = INFINITY;

	for (int step = 20; step <= 180; step++)
	{
		double rate = fmax(pow(10, -step / 20.0), BF_MIN_RATE);
		BfFilter filter;

		must(bf_init_fixed(&filter, BF_KIND_BITS, nkeys, rate));
		worst_fixed = fmax(worst_fixed, over_textbook(&filter, nkeys));
		least = fmin(least, over_textbook(&filter, nkeys));
		bf_init(&filter, BF_KIND_BITS, rate);
		must(bf_reserve(&filter, nkeys));
		worst_growing = fmax(worst_growing, over_textbook(&filter, nkeys));
	}
	ok(least > 0 && worst_fixed <= 4,
	   "fixed for %.0f keys: %.1f%% to %.1f%% over the textbook's space",
	   (double) nkeys, least, worst_fixed);
	ok(worst_growing <= 8, "self-sized for %.0f keys: at most %.1f%% over",
	   (double) nkeys, worst_growing);
}

static void
test_limit(BfKind kind, double rate)
{
	uint64_t most = bf_max_capacity(kind, rate);
	BfFilter filter;

	ok(bf_init_fixed(&filter, kind, most, rate) == BF_OK &&
		   bf_cell_bytes(&filter) == BF_MAX_CELL_BYTES &&
		   filter.layers[0].nkeys == most &&
		   bf_init_fixed(&filter, kind, most + 1, rate) == BF_TOO_LARGE &&
		   bf_init_fixed(&filter, kind, UINT64_MAX, rate) == BF_TOO_LARGE,
	   "kind %d at %g holds %.0f keys and no more", kind, rate, (double) most);
}

static void
test_classic(void)
{
	BfFilter filter;

	ok(bf_cell_bytes(&new_classic(1, 1)->filter) == 64 &&
		   bf_cell_bytes(&new_classic(512, 1)->filter) == 64 &&
		   bf_cell_bytes(&new_classic(513, 1)->filter) == 128,
	   "a textbook filter's bits round up to whole blocks");
	ok(bf_init_classic(&filter, BF_MAX_CELL_BYTES * 8, 1) == BF_OK &&
		   bf_init_classic(&filter, BF_MAX_CELL_BYTES * 8 + 1, 1) ==
			   BF_TOO_LARGE &&
		   bf_init_classic(&filter, UINT64_MAX, 1) == BF_TOO_LARGE,
	   "and stop at the limit");
}

/* Only the pages that are touched take memory. */
static void
test_largest_layer(BfKind kind)
{
	const uint64_t top = UINT64_C(0xFFFFFFFF12345678);
	uint8_t *stored = mmap(NULL, BF_MAX_EXTERNAL_SIZE, PROT_READ | PROT_WRITE,
						   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	BfFilter filter;
	BfLayer *layer = &filter.layers[0];
	BfLayer last;
	uint16_t hit;
	int tenths[10] = {0};
	bool even = true;

	must(stored == MAP_FAILED ? BF_TOO_LARGE : BF_OK);
	must(bf_init_fixed(&filter, kind, bf_max_capacity(kind, 0.01), 0.01));
	layer->cells = stored + bf_header_size(&filter);
	bf_write(&filter, stored);
	must(bf_read(stored, bf_stored_size(&filter), &filter));

	last = *layer;
	last.nblocks = 1;
	last.cells += BF_MAX_CELL_BYTES - bf_block_size(kind);
	bf_add(&filter, &top, 1);
	ok(bf_kernels()->occupancy(&last).cells_set == layer->cells_per_block &&
		   bf_count(&filter, top) == 1 && bf_probe(&filter, &top, 1, &hit) == 1,
	   "the highest hash marks the last block of the largest layer of kind %d",
	   kind);
	munmap(stored, BF_MAX_EXTERNAL_SIZE);

	for (uint64_t key = 0; key < 100000; key++)
		tenths[(uint64_t) bf_block_offset(kind, layer->nblocks,
										  bf_next_draw(sequential_key(key))) *
			   10 / BF_MAX_CELL_BYTES]++;
	for (int i = 0; i < 10; i++)
		even &= abs(tenths[i] - 10000) <= sampling_error(10000);
	ok(even, "and keys fall evenly on each tenth of it");
}

int
main(void)
{
	test_golden_shapes();
	test_space(100000);
	test_space(50000000);
	ok(add_keys(new_empty(BF_KIND_BITS, 0.01), sequential_key, 0, 10)->size <=
		   128,
	   "ten keys fit 128 bytes");
	for (BfKind kind = BF_KIND_BITS; kind <= BF_KIND_COUNTERS; kind++)
	{
		test_limit(kind, BF_MAX_RATE);
		test_limit(kind, 0.01);
		test_limit(kind, BF_MIN_RATE);
		test_largest_layer(kind);
	}
	test_classic();
	return done_testing();
}
