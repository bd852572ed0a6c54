/*
 * kernels.c
 *	  Chooses a set of kernels at run time.
 */
#include "filter/kernels.h"

static const BfKernels *chosen;

void
bf_allow_simd(bool allow)
{
	const BfKernels *simd = allow ? bf_avx2_kernels() : NULL;

	chosen = simd ? simd : bf_portable_kernels();
}

const BfKernels *
bf_kernels(void)
{
	if (chosen == NULL)
		bf_allow_simd(true);
	return chosen;
}
