/*
 * kernels.c
 *	  Chooses a set of kernels at run time.
 */
#include "filter/kernels.h"

#include "filter/kernel_loops.h"

static const BfKernels *chosen;

void
bf_allow_simd(bool allow)
{
	const BfKernels *simd = allow ? bf_avx2_kernels() : NULL;

	chosen = simd ? simd : &bf_portable_kernels;
}

static const BfKernels *
kernels(void)
{
	if (chosen == NULL)
		bf_allow_simd(true);
	return chosen;
}

const char *
bf_kernels_name(void)
{
	return kernels()->name;
}

void
bf_layer_add(const BfLayer *layer, const uint64_t *hashes, size_t nhashes)
{
	for (size_t done = 0; done < nhashes; done += BF_BATCH)
		kernels()->add(layer, hashes + done, bf_batch_length(nhashes - done));
}

int
bf_layer_probe(const BfLayer *layer, const uint64_t *hashes, int nhashes,
			   uint16_t *hits)
{
	return kernels()->probe(layer, hashes, nhashes, hits);
}

BfOccupancy
bf_layer_occupancy(const BfLayer *layer)
{
	return kernels()->occupancy(layer);
}

void
bf_layer_unite(const BfLayer *into, const BfLayer *other)
{
	kernels()->unite(into, other);
}

void
bf_layer_intersect(const BfLayer *into, const BfLayer *other)
{
	BfWords *target = (BfWords *) into->cells;
	const BfWords *source = (const BfWords *) other->cells;
	size_t nvectors = bf_layer_size(into) / sizeof(BfWords);

	for (size_t i = 0; i < nvectors; i++)
		target[i] &= source[i];
}
