/*
 * kernels_portable.c
 *	  The kernels for any CPU.
 */
#include "filter/bloom_loops.h"
#include "filter/quotient_loops.h"
#include "filter/ribbon_loops.h"

#define KERNEL_NAME "portable"
#define KERNEL_TARGET

BF_INLINE bool
test_bits(const uint8_t *block, uint64_t draw, int ncells)
{
	return bf_block_count(BF_KIND_BITS, block, draw, ncells) & 1;
}

BF_INLINE uint32_t
group_results(const BfRibbonTest *test, const uint8_t *segments, int first)
{
	return bf_column_results(test, segments, first, BF_COLUMN_GROUP);
}

BF_INLINE int
select_bit(uint64_t word, int nbelow)
{
	return bf_select_bit(word, nbelow);
}

#include "filter/kernel_set.h"

const BfKernels *
bf_portable_kernels(void)
{
	return &kernels;
}
