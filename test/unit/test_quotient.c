/*
 * test_quotient.c
 *	  Quotient layers: against an exact multiset, at their rate, and in their
 *size.
 */
#include <math.h>

#include "support.h"

#include "filter/quotient_block.h"

#define MODEL_KEYS 600
#define MODEL_STEPS 400
#define MOST_CHANGES 300

/* A filter, and how often each key is in it. */
typedef struct Model
{
	Value *value;
	unsigned counts[MODEL_KEYS];
} Model;

static void
change(Value *value, const uint64_t *hashes, size_t nhashes, bool is_removal)
{
	if (!is_removal && nhashes > 0)
		value->filter.signature = number_class;
	must((is_removal ? bf_remove : bf_add)(&value->filter, hashes, nhashes));
	save(value);
}

static void
change_at_random(Model *model, bool is_removal)
{
	uint64_t hashes[MOST_CHANGES];
	uint32_t nkeys = 1 + random_below(MODEL_KEYS);
	size_t nhashes = 0;

	for (uint32_t left = random_below(MOST_CHANGES); left > 0; left--)
	{
		uint32_t key = random_below(nkeys);

		if (is_removal && model->counts[key] == 0)
			continue;
		model->counts[key] += is_removal ? -1 : 1;
		hashes[nhashes++] = sequential_key(key);
	}
	change(model->value, hashes, nhashes, is_removal);
}

/* A key's count is exactly that of all the keys that share its fingerprint. */
static bool
counts_are_exact(const Model *model)
{
	BfQuotient quotient = bf_quotient_of(model->value->filter.layers);
	uint64_t prints[MODEL_KEYS];

	for (int key = 0; key < MODEL_KEYS; key++)
		prints[key] = bf_scale(sequential_key(key), quotient.nfingerprints);
	for (int key = 0; key < MODEL_KEYS; key += 7)
	{
		unsigned expected = 0;

		for (int other = 0; other < MODEL_KEYS; other++)
			expected += prints[other] == prints[key] ? model->counts[other] : 0;
		if (bf_count(&model->value->filter, sequential_key(key)) != expected)
			return false;
	}
	return true;
}

/* One build of the same multiset, in another order. */
static bool
is_as_one_build(const Model *model, uint64_t capacity, double rate)
{
	Value *fresh = new_fixed(BF_KIND_QUOTIENT, capacity, rate);
	size_t nhashes = 0;
	uint64_t *hashes;
	bool is_same;

	for (int key = 0; key < MODEL_KEYS; key++)
		nhashes += model->counts[key];
	hashes = malloc((nhashes + 1) * sizeof(uint64_t));
	for (size_t key = 0, at = nhashes; key < MODEL_KEYS; key++)
	{
		for (unsigned i = 0; i < model->counts[key]; i++)
			hashes[--at] = sequential_key(key);
	}
	change(fresh, hashes, nhashes, false);
	is_same = same_bytes(fresh, model->value);
	free(hashes);
	drop(fresh);
	return is_same;
}

static void
test_model(uint64_t capacity, double rate)
{
	Model own = {new_fixed(BF_KIND_QUOTIENT, capacity, rate), {0}};
	bool all_right = true;

	for (int step = 0; step < MODEL_STEPS && all_right; step++)
	{
		uint32_t choice = random_below(8);

		if (choice > 0)
			change_at_random(&own, choice > 2 + 2 * (step < MODEL_STEPS / 2));
		else
		{
			Model other = {new_fixed(BF_KIND_QUOTIENT, capacity, rate), {0}};

			change_at_random(&other, false);
			must(bf_unite(&own.value->filter, &other.value->filter));
			save(own.value);
			drop(other.value);
			for (int key = 0; key < MODEL_KEYS; key++)
				own.counts[key] += other.counts[key];
		}
		bf_allow_simd(step % 2);
		all_right = is_valid(own.value) && counts_are_exact(&own) &&
					counts_agree(own.value, sequential_key, 500, 200) &&
					(step % 10 != 0 || is_as_one_build(&own, capacity, rate));
	}
	ok(all_right,
	   "for %llu keys at %g, adds, removals and unions match a multiset",
	   (unsigned long long) capacity, rate);
}

static void
test_rate(uint64_t nkeys, double rate)
{
	Value *value = new_filled(BF_KIND_QUOTIENT, sequential_key, nkeys, rate);
	Value *empty = new_fixed(BF_KIND_QUOTIENT, nkeys, rate);
	uint64_t nprobes = rate < 1e-3 ? 3000000 : 300000;
	double passed = (double) count_hits(value, sequential_key, ABSENT, nprobes);
	BfEstimate estimate = bf_estimate(&value->filter);
	double expected = estimate.rate * (double) nprobes;

	ok(is_valid(value) && value->size == empty->size &&
		   count_hits(value, sequential_key, 0, nkeys) == nkeys &&
		   estimate.rate <= rate * BF_SEALED_SHARE &&
		   fabs(estimate.nkeys - (double) nkeys) <=
			   sampling_error((double) nkeys) &&
		   fabs(passed - expected) <= sampling_error(expected),
	   "%llu keys at %g: all found, and %.0f absent ones pass, for %.1f expected",
	   (unsigned long long) nkeys, rate, passed, expected);
	drop(value);
	drop(empty);
}

static void
test_large_counts(void)
{
	Value *value =
		add_keys(new_fixed(BF_KIND_QUOTIENT, 100, 0.01), sequential_key, 0, 1);
	size_t size = value->size;
	uint64_t hash = sequential_key(0);

	for (int doubling = 0; doubling < 20; doubling++)
		value = united(value, value);
	change(value, &hash, 1, true);
	ok(bf_count(&value->filter, hash) == (1 << 20) - 1 && value->size == size,
	   "a key is counted a million times, in the same size");
	for (int doubling = 0; doubling < 12; doubling++)
		value = united(value, value);
	change(value, &hash, 1, true);
	ok(is_valid(value) &&
		   bf_count(&value->filter, hash) == BF_QUOTIENT_MAX_COUNT,
	   "a count that reaches the most stays there");
}

static void
test_refusals(void)
{
	Value *value = new_filled(BF_KIND_QUOTIENT, sequential_key, 1000, 1e-6);
	Value *before = new_value(&value->filter);
	uint64_t twice[] = {sequential_key(1), sequential_key(2),
						sequential_key(1)};

	ok(bf_remove(&value->filter, twice, 3) == BF_KEY_IS_ABSENT &&
		   same_bytes(save(value), before),
	   "removing a key too often is refused, and changes nothing");
	ok(bf_unite(&value->filter,
				&new_fixed(BF_KIND_QUOTIENT, 9000, 1e-6)->filter) ==
			   BF_UNLIKE_SHAPES &&
		   bf_unite(&value->filter,
					&new_fixed(BF_KIND_COUNTERS, 1000, 1e-6)->filter) ==
			   BF_UNLIKE_SHAPES,
	   "so is a union with another shape or kind");
}

static void
test_cast(void)
{
	Value *once = new_filled(BF_KIND_QUOTIENT, sequential_key, 5000, 0.05);
	Value *twice = united(once, once);
	uint64_t nhits = count_hits(once, sequential_key, 0, 100000);

	must(bf_drop_counts(&once->filter));
	must(bf_drop_counts(&twice->filter));
	ok(is_valid(save(once)) && same_bytes(once, save(twice)) &&
		   count_hits(once, sequential_key, 0, 100000) == nhits,
	   "without its counts it gives the same answers");
	add_keys(once, sequential_key, 5000, 5000);
	ok(is_valid(once) && count_hits(once, sequential_key, 0, 10000) == 10000,
	   "and grows as a ribbon does");
}

int
main(void)
{
	const double rates[] = {0.5, 0.1, 0.01, 1e-4, 1e-6, 1e-9};
	const uint64_t sizes[] = {1, 1000, 100000};
	Value *small = new_filled(BF_KIND_QUOTIENT, sequential_key, 200, 0.05);
	BfFilter million;

	for (size_t i = 0; i < lengthof(rates); i++)
	{
		for (size_t j = 0; j < lengthof(sizes); j++)
			test_rate(sizes[j], rates[i]);

		/* Far too small, about right, and mostly empty. */
		test_model(1, rates[i]);
		test_model(500, rates[i]);
	}
	test_model(20000, 0.01);
	test_large_counts();
	test_refusals();
	test_cast();
	must(bf_init_fixed(&million, BF_KIND_QUOTIENT, 1000000, 0.01));
	ok(bf_stored_size(&million) * 8 < 9300000,
	   "a million keys at 0.01 take under 9.3 bits each");
	ok(forgeries_are_safe(add_keys(small, sequential_key, 0, 20)),
	   "with any one bit forged it is refused, or safe to probe");
	return done_testing();
}
