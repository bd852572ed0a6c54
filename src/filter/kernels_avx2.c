/*
 * kernels_avx2.c
 *	  The kernels for x86-64 CPUs with AVX2.
 *
 * Target attributes stand in for -mavx2, which the bitcode build would not get.
 */
#include "filter/bloom_loops.h"
#include "filter/quotient_loops.h"
#include "filter/ribbon_loops.h"

#ifdef __x86_64__

#include <immintrin.h>

#define KERNEL_NAME "avx2"
#define KERNEL_TARGET __attribute__((target("avx2,bmi,bmi2,popcnt")))

/* A draw's cell numbers, one to a lane. */
KERNEL_TARGET static inline __m256i
cells_of(uint64_t draw)
{
	__m256i multipliers =
		_mm256_loadu_si256((const __m256i *) bf_cell_multipliers);

	return _mm256_srli_epi32(
		_mm256_mullo_epi32(_mm256_set1_epi32((int) draw), multipliers),
		BF_CELL_SHIFT);
}

KERNEL_TARGET static inline bool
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

/* The slots that the test picks in four columns, from both segments. */
KERNEL_TARGET static inline __m256
picked_slots(const BfRibbonTest *test, const uint8_t *words)
{
	const uint8_t *next_words = words + (size_t) test->ncolumns * 8;

	return _mm256_castsi256_ps(
		(_mm256_loadu_si256((const __m256i *) words) &
		 _mm256_set1_epi64x((int64_t) test->low)) ^
		(_mm256_loadu_si256((const __m256i *) next_words) &
		 _mm256_set1_epi64x((int64_t) test->high)));
}

/* Folds each column's word down to its parity, which ends in a lane's top bit.
 */
KERNEL_TARGET static inline uint32_t
group_results(const BfRibbonTest *test, const uint8_t *segments, int first)
{
	__m256 front = picked_slots(test, segments + (size_t) first * 8);
	__m256 back = picked_slots(test, segments + (size_t) first * 8 + 32);
	__m256i lanes = _mm256_permute4x64_epi64(
		_mm256_castps_si256(_mm256_xor_ps(
			_mm256_shuffle_ps(front, back, _MM_SHUFFLE(2, 0, 2, 0)),
			_mm256_shuffle_ps(front, back, _MM_SHUFFLE(3, 1, 3, 1)))),
		_MM_SHUFFLE(3, 1, 2, 0));

#pragma GCC unroll 5
	for (int width = 16; width > 0; width /= 2)
		lanes ^= _mm256_slli_epi32(lanes, width);
	return (uint32_t) _mm256_movemask_ps(_mm256_castsi256_ps(lanes));
}

KERNEL_TARGET static inline int
select_bit(uint64_t word, int nbelow)
{
	return __builtin_ctzll(_pdep_u64((uint64_t) 1 << nbelow, word));
}

#include "filter/kernel_set.h"

const BfKernels *
bf_avx2_kernels(void)
{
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
