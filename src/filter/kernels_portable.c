/*
 * kernels_portable.c
 *	  The kernels for any CPU.
 */
#include "filter/kernel_loops.h"

BF_INLINE bool
test_bits(const uint8_t *block, uint64_t draw, int ncells)
{
	return bf_block_count(BF_KIND_BITS, block, draw, ncells) & 1;
}

static void
add(const BfLayer *layer, const uint64_t *hashes, int nhashes)
{
	bf_add_loop(layer, hashes, nhashes);
}

static int
probe(const BfLayer *layer, const uint64_t *hashes, int nhashes, uint16_t *hits)
{
	return bf_probe_loop(layer, hashes, nhashes, hits, test_bits);
}

static BfOccupancy
occupancy(const BfLayer *layer)
{
	return bf_occupancy_loop(layer);
}

static void
unite(const BfLayer *into, const BfLayer *other)
{
	bf_unite_loop(into, other);
}

const BfKernels bf_portable_kernels = {"portable", add, probe, occupancy,
									   unite};
