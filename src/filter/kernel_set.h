/*
 * kernel_set.h
 *	  Defines one set of kernels, as "kernels".
 *
 * An instruction set's file includes this after it has defined KERNEL_NAME,
 * the attribute KERNEL_TARGET, and the functions test_bits(), group_results()
 * and select_bit().
 */

KERNEL_TARGET static int
probe_bloom(const BfLayer *layer, const uint64_t *hashes, int nhashes,
			uint16_t *hits)
{
	return bf_probe_loop(layer, hashes, nhashes, hits, test_bits);
}

KERNEL_TARGET static int
probe_ribbon(const BfLayer *layer, const uint64_t *hashes, int nhashes,
			 uint16_t *hits)
{
	return bf_ribbon_probe_loop(layer, hashes, nhashes, hits, group_results);
}

KERNEL_TARGET static int
probe_quotient(const BfLayer *layer, const uint64_t *hashes, int nhashes,
			   uint16_t *hits)
{
	return bf_quotient_probe_loop(layer, hashes, nhashes, hits, select_bit);
}

KERNEL_TARGET static void
add_to_bloom(const BfLayer *layer, const uint64_t *hashes, int nhashes)
{
	bf_add_loop(layer, hashes, nhashes);
}

KERNEL_TARGET static bool
remove_from_bloom(const BfLayer *layer, const uint64_t *hashes, int nhashes)
{
	return bf_remove_loop(layer, hashes, nhashes);
}

KERNEL_TARGET static BfOccupancy
measure_bloom(const BfLayer *layer)
{
	return bf_occupancy_loop(layer);
}

KERNEL_TARGET static void
unite_blooms(BfKind kind, uint8_t *into, const uint8_t *other, size_t size)
{
	bf_unite_loop(kind, into, other, size);
}

KERNEL_TARGET static bool
eliminate_in_ribbon(BfEquation *band, BfEquation *moving, size_t nmoving)
{
	return bf_eliminate_loop(band, moving, nmoving);
}

KERNEL_TARGET static void
substitute_in_ribbon(const BfRibbon *ribbon, uint8_t *cells, BfShard shard,
					 const BfEquation *band)
{
	bf_substitute_loop(ribbon, cells, shard, band);
}

static const BfKernels kernels = {
	.name = KERNEL_NAME,
	.probe_bloom = probe_bloom,
	.probe_ribbon = probe_ribbon,
	.probe_quotient = probe_quotient,
	.add = add_to_bloom,
	.remove = remove_from_bloom,
	.occupancy = measure_bloom,
	.unite = unite_blooms,
	.eliminate = eliminate_in_ribbon,
	.substitute = substitute_in_ribbon,
};
