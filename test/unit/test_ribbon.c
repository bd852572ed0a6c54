/*
 * test_ribbon.c
 *	  Ribbon layers: no key is lost, the rate holds, and the size is near the
 *floor.
 */
#include <math.h>

#include "support.h"

static Value *
new_ribbon(KeySet keys, uint64_t nkeys, double rate)
{
	return new_filled(BF_KIND_RIBBON, keys, nkeys, rate);
}

static void
test_rate(uint64_t nkeys, double rate)
{
	Value *value = new_ribbon(sequential_key, nkeys, rate);
	uint64_t nprobes = rate < 1e-3 ? 3000000 : 300000;
	double passed = (double) count_hits(value, sequential_key, ABSENT, nprobes);
	BfEstimate estimate = bf_estimate(&value->filter);
	double expected = estimate.rate * (double) nprobes;

	ok(is_valid(value) &&
		   count_hits(value, sequential_key, 0, nkeys) == nkeys &&
		   estimate.rate <= rate * BF_SEALED_SHARE &&
		   estimate.nkeys == (double) nkeys &&
		   fabs(passed - expected) <= sampling_error(expected),
	   "%llu keys at %g: all found, and %.0f absent ones pass, for %.1f expected",
	   (unsigned long long) nkeys, rate, passed, expected);
	drop(value);
}

/* Every size near the ends of segments and shards has a valid layout. */
static void
test_small_sizes(void)
{
	bool all_right = true;

	for (uint64_t nkeys = 1; nkeys < 4200; nkeys += nkeys < 300 ? 1 : 37)
	{
		Value *value = new_ribbon(sequential_key, nkeys, 0.013);

		all_right &=
			is_valid(value) &&
			count_hits(value, sequential_key, 0, nkeys) == nkeys &&
			bf_estimate(&value->filter).rate <= 0.013 * BF_SEALED_SHARE;
		drop(value);
	}
	ok(all_right, "from 1 to 4200 keys, each holds its keys and its rate");
}

static void
test_size(double rate, double most_bits)
{
	BfFilter filter;

	must(bf_init_self_sized(&filter, BF_KIND_RIBBON, 1000000, rate));
	ok((double) bf_stored_size(&filter) * 8 / 1e6 <= most_bits,
	   "a million keys at %g take at most %g bits each", rate, most_bits);
}

static void
test_kernels_agree(double rate)
{
	Value *simd = new_ribbon(sequential_key, 9000, rate);
	uint64_t nhits = count_hits(simd, sequential_key, 0, 100000);
	Value *portable;

	bf_allow_simd(false);
	portable = new_ribbon(sequential_key, 9000, rate);
	ok(same_bytes(simd, portable) &&
		   count_hits(simd, sequential_key, 0, 100000) == nhits &&
		   counts_agree(simd, sequential_key, 8000, 3000),
	   "at %g, both sets of kernels, and slices, give the same", rate);
	bf_allow_simd(true);
}

/* All fall in the first of ten shards. */
static uint64_t
crowded_key(uint64_t number)
{
	return sequential_key(number) >> 4;
}

static void
test_crowded(void)
{
	Value *value = new_ribbon(crowded_key, 20000, 0.01);
	double passed = (double) count_hits(value, sequential_key, 0, 100000);
	double expected = bf_estimate(&value->filter).rate * 100000;

	ok(is_valid(value) && count_hits(value, crowded_key, 0, 20000) == 20000 &&
		   expected > 10000 &&
		   fabs(passed - expected) <= sampling_error(expected),
	   "keys that crowd one shard are all found, and the estimate tells the cost");
}

static void
test_growth(void)
{
	Value *value = new_ribbon(sequential_key, 100000, 0.01);
	Value *ribbon = new_value(&value->filter);
	size_t size_after_one = add_keys(value, sequential_key, 100000, 1)->size;

	for (uint64_t first = 100001; first < 600001; first += 10000)
		add_keys(value, sequential_key, first, 10000);
	ok(size_after_one < ribbon->size + ribbon->size / 50,
	   "one more key adds a small layer");
	ok(is_valid(value) &&
		   count_hits(value, sequential_key, 0, 600001) == 600001 &&
		   bf_estimate(&value->filter).rate <= 0.01,
	   "a ribbon grows to six times its keys within its rate");
	ok(same_bytes(united(value, ribbon), value) &&
		   bf_can_intersect(&ribbon->filter, &ribbon->filter) == BF_UNFIT_KIND,
	   "a union keeps one of two equal ribbons, and an intersection is refused");
}

int
main(void)
{
	const double rates[] = {0.5, 0.1, 0.01, 0.003, 1e-4, 1e-6, 1e-9};
	const uint64_t sizes[] = {1, 1000, 2049, 100000};

	for (size_t i = 0; i < lengthof(rates); i++)
	{
		for (size_t j = 0; j < lengthof(sizes); j++)
			test_rate(sizes[j], rates[i]);
		test_kernels_agree(rates[i]);
	}
	test_small_sizes();
	test_size(0.01, 7.1);
	test_size(1e-4, 14.2);
	test_crowded();
	test_growth();
	ok(forgeries_are_safe(new_ribbon(sequential_key, 2100, 0.3)),
	   "a ribbon with any one bit forged is refused, or safe to probe");
	return done_testing();
}
