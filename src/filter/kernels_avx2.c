/*
 * kernels_avx2.c
 *	  The kernels for x86-64 CPUs with AVX2.
 *
 * Target attributes stand in for -mavx2, which the bitcode build would not get.
 */
#include "filter/kernel_loops.h"

#ifdef __x86_64__

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,bmi2,popcnt")))

/* A draw's cell numbers, one to a lane. */
AVX2 static inline __m256i
cells_of(uint64_t draw)
{
	__m256i multipliers =
		_mm256_loadu_si256((const __m256i *) bf_cell_multipliers);

	return _mm256_srli_epi32(
		_mm256_mullo_epi32(_mm256_set1_epi32((int) draw), multipliers),
		BF_CELL_SHIFT);
}

AVX2 static inline bool
test_bits(const uint8_t *block, uint64_t draw, int ncells)
{
	const float *halves = (const float *) block;
	const __m256i lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
	__m256i used = _mm256_srli_epi32(
		_mm256_cmpgt_epi32(_mm256_set1_epi32(ncells), lanes), 31);
	__m256i cells = cells_of(draw);
	__m256i word_numbers = _mm256_srli_epi32(cells, 5);

	/* Fetch each cell's word from both halves; its top bit says which. */
	__m256 words = _mm256_blendv_ps(
		_mm256_permutevar8x32_ps(_mm256_loadu_ps(halves), word_numbers),
		_mm256_permutevar8x32_ps(_mm256_loadu_ps(halves + 8), word_numbers),
		_mm256_castsi256_ps(_mm256_slli_epi32(cells, BF_CELL_SHIFT)));

	return _mm256_testc_si256(
		_mm256_castps_si256(words),
		_mm256_sllv_epi32(used, cells & _mm256_set1_epi32(31)));
}

AVX2 static void
add(const BfLayer *layer, const uint64_t *hashes, int nhashes)
{
	bf_add_loop(layer, hashes, nhashes);
}

AVX2 static int
probe(const BfLayer *layer, const uint64_t *hashes, int nhashes, uint16_t *hits)
{
	return bf_probe_loop(layer, hashes, nhashes, hits, test_bits);
}

AVX2 static BfOccupancy
occupancy(const BfLayer *layer)
{
	return bf_occupancy_loop(layer);
}

AVX2 static void
unite(const BfLayer *into, const BfLayer *other)
{
	bf_unite_loop(into, other);
}

const BfKernels *
bf_avx2_kernels(void)
{
	static const BfKernels kernels = {"avx2", add, probe, occupancy, unite};

	if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
		return &kernels;
	return NULL;
}

#else

const BfKernels *
bf_avx2_kernels(void)
{
	return NULL;
}

#endif
