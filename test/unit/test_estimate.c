/*
 * test_estimate.c
 *	  What is estimated from the cells, against the truth.
 */
#include <math.h>

#include "support.h"

#define CAPACITY 160000

static void
test_cardinality(const char *name, Value *value)
{
	double worst = 0;
	uint64_t nkeys = 0;

	for (uint64_t target = 10000; target <= CAPACITY; target *= 2)
	{
		add_keys(value, sequential_key, nkeys, target - nkeys);
		nkeys = target;
		worst =
			fmax(worst, fabs(bf_estimate(&value->filter).nkeys / nkeys - 1));
	}
	ok(worst < 0.02, "%s: cardinality is within %.2f%%", name, 100 * worst);
}

static void
test_rate(const char *name, const Value *value)
{
	const int nprobes = 200000;
	double mean = bf_estimate(&value->filter).rate * nprobes;
	double nfalse = count_hits(value, sequential_key, ABSENT, nprobes);

	ok(fabs(nfalse - mean) <= sampling_error(mean),
	   "%s: %.0f false positives were foretold, and %.0f came", name, mean,
	   nfalse);
}

static void
test_filter(const char *name, Value *value)
{
	test_cardinality(name, value);
	test_rate(name, value);
}

/* The server adds to a growing filter only the keys that it lacks. */
static void
test_keys_taken_for_present(void)
{
	Value *value =
		add_keys(new_empty(BF_KIND_BITS, 0.1), sequential_key, 0, 10000);
	BfFilter *filter = &value->filter;

	must(bf_reserve(filter, CAPACITY));
	save(value);
	for (uint64_t key = 10000; key < CAPACITY; key++)
	{
		uint64_t hash = sequential_key(key);

		if (bf_count(filter, hash) == 0)
			bf_add(filter, &hash, 1);
	}
	ok(fabs(bf_estimate(filter).nkeys / CAPACITY - 1) < 0.02,
	   "cardinality allows for new keys that seemed to be present");
}

static void
test_extremes(void)
{
	BfEstimate none = bf_estimate(&new_empty(BF_KIND_BITS, 0.01)->filter);
	Value *value = new_fixed(BF_KIND_BITS, 10, 0.01);
	BfEstimate blank = bf_estimate(&value->filter);
	BfEstimate full =
		bf_estimate(&add_keys(value, sequential_key, 0, 10000)->filter);

	ok(none.fill == 0 && none.rate == 0 && none.nkeys == 0 && blank.fill == 0 &&
		   blank.rate == 0 && blank.nkeys == 0,
	   "an empty filter has no keys and lets none through");
	ok(full.fill == 1 && full.rate == 1 && isinf(full.nkeys) &&
		   isinf(bf_estimate_common(&new_value(&value->filter)->filter,
									&value->filter)),
	   "a full one lets all through, and cannot tell its keys");
}

/* The error of a difference follows the size of the sets, not of the result. */
static void
test_common(uint64_t ncommon)
{
	Value *a = new_fixed(BF_KIND_BITS, 21000, 0.01);
	Value *b = new_value(&a->filter);
	double estimate;

	add_keys(a, sequential_key, 0, 15000);
	add_keys(b, sequential_key, 15000 - ncommon, 6000);
	estimate = bf_estimate_common(&a->filter, &b->filter);
	ok(estimate >= 0 && fabs(estimate - ncommon) < 150,
	   "%.0f keys in common are estimated at %.0f", (double) ncommon, estimate);
}

int
main(void)
{
	test_filter("fixed at 10%", new_fixed(BF_KIND_BITS, CAPACITY, 0.1));
	test_filter("fixed at 0.1%", new_fixed(BF_KIND_BITS, CAPACITY, 0.001));
	test_filter("overfull", new_fixed(BF_KIND_BITS, CAPACITY / 2, 0.01));
	test_filter("counting", new_fixed(BF_KIND_COUNTERS, CAPACITY, 0.01));
	test_filter("textbook", new_classic(1500000, 7));
	test_filter("grown", new_empty(BF_KIND_BITS, 0.01));
	test_keys_taken_for_present();
	test_extremes();
	test_common(0);
	test_common(1000);
	test_common(6000);
	return done_testing();
}
