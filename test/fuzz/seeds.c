/*
 * seeds.c
 *	  Writes the fuzzer's first inputs to the current folder: every pair of a
 *	  few small filters.
 */
#include <stdio.h>
#include <stdlib.h>

#include "filter/format.h"
#include "filter/sizing.h"

#define NKEYS 10

typedef enum Seed
{
	SHAPELESS,
	EMPTY,
	FIXED,
	CLASSIC,
	GROWN,
	COUNTING,
	RIBBON,
	QUOTIENT,
	FINGERPRINTS,
	MANY_LAYERS,
	NSEEDS
} Seed;

static void
shape(BfFilter *filter, Seed seed)
{
	bf_init(filter, BF_KIND_BITS, seed == SHAPELESS ? 0 : 0.01);
	if (seed == FIXED || seed == COUNTING)
		bf_init_fixed(filter, seed == FIXED ? BF_KIND_BITS : BF_KIND_COUNTERS,
					  20, 0.01);
	if (seed == RIBBON)
		bf_init_self_sized(filter, BF_KIND_RIBBON, NKEYS, 0.01);
	if (seed == QUOTIENT || seed == FINGERPRINTS)
		bf_init_fixed(filter, BF_KIND_QUOTIENT, 100, 0.1);
	if (seed == CLASSIC)
		bf_init_classic(filter, 1024, 7);
	for (int i = 0; seed == GROWN && i < 3; i++)
		bf_reserve(filter, 1 + 45 * i);
	for (; seed == MANY_LAYERS && filter->nlayers < BF_MAX_LAYERS - 1;
		 filter->nlayers++)
		filter->layers[filter->nlayers] =
			(BfLayer){.kind = BF_KIND_BITS,
					  .generation = 1 + filter->nlayers,
					  .blocks_per_key = 1,
					  .cells_per_block = 1 + filter->nlayers % 8,
					  .nblocks = 1};
}

static void
add_keys(BfFilter *filter, Seed seed)
{
	uint64_t hashes[NKEYS];
	BfSortedHashes sorted;

	for (uint64_t key = 0; key < NKEYS; key++)
		hashes[key] = bf_hash_word(key);
	bf_start_sorted(&sorted, hashes, NKEYS, 1);
	if (seed == RIBBON)
		bf_ribbon_ops.fill(filter->layers, &sorted.stream);
	else
		bf_add(filter, hashes, NKEYS);
	bf_end_sorted(&sorted);
	if (seed == QUOTIENT)
		bf_add(filter, hashes, NKEYS / 2);
	if (seed == FINGERPRINTS)
		bf_drop_counts(filter);
}

static void
write_seed(FILE *file, Seed seed, bool compound)
{
	static uint8_t stored[8192];
	const char *signature = compound ? "(\1[\3())" : "\1";
	BfFilter filter;

	shape(&filter, seed);
	if (filter.nlayers > 0)
		filter.signature =
			(BfSignature){(const uint8_t *) signature, strlen(signature)};
	bf_write(&filter, stored);
	if (filter.nlayers > 0)
		add_keys(&filter, seed);
	bf_write(&filter, stored);
	fwrite(stored, 1, bf_stored_size(&filter), file);
}

int
main(void)
{
	for (int i = 0; i < NSEEDS * NSEEDS; i++)
	{
		char name[32];
		FILE *file;

		snprintf(name, sizeof(name), "seed-%d", i);
		if ((file = fopen(name, "wb")) == NULL)
			return EXIT_FAILURE;
		write_seed(file, i / NSEEDS, i % 3 == 0);
		write_seed(file, i % NSEEDS, i % 3 == 0);
		if (fclose(file) != 0)
			return EXIT_FAILURE;
	}
	return EXIT_SUCCESS;
}
