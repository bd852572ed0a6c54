/*
 * test_shrink.c
 *	  Shrinking loses no key, keeps the rate, and comes close to the right size.
 */
#include "support.h"

#include "filter/shrink.h"

static Value *
shrunk(const Value *value, double rate)
{
	Value *result = new_value(&value->filter);

	must(bf_shrink(&result->filter, rate));
	return save(result);
}

static bool
holds(const Value *value, uint64_t nkeys, double rate)
{
	return is_valid(value) &&
		   count_hits(value, sequential_key, 0, nkeys) == nkeys &&
		   bf_estimate(&value->filter).rate <= rate &&
		   (double) count_hits(value, sequential_key, ABSENT, 200000) <=
			   200000 * rate + sampling_error(200000 * rate);
}

static Value *
new_roomy(BfKind kind, uint64_t capacity, uint64_t nkeys, double rate)
{
	return add_keys(new_fixed(kind, capacity, rate), sequential_key, 0, nkeys);
}

static void
test_size(BfKind kind, double rate)
{
	Value *small = shrunk(new_roomy(kind, 400000, 20000, rate), rate);
	double excess =
		(double) small->size / (double) new_fixed(kind, 20000, rate)->size;

	ok(holds(small, 20000, rate) && excess < 1.09,
	   "kind %d at %g, with twenty times the room, comes to %.3f of the right size",
	   kind, rate, excess);
}

static void
test_any_sizes(void)
{
	bool all_right = true;

	for (int i = 0; i < 60; i++)
	{
		uint64_t nkeys = random_below(3000);
		Value *large = new_roomy(
			BF_KIND_BITS, nkeys + 1 + random_below(i * 300 + 1), nkeys, 0.02);
		Value *small = shrunk(large, 0.02);

		all_right &= is_valid(small) && small->size <= large->size &&
					 count_hits(small, sequential_key, 0, nkeys) == nkeys;
		drop(large);
		drop(small);
	}
	ok(all_right, "no key is lost, whatever the two sizes");
}

static void
test_layers(void)
{
	Value *grown =
		add_keys(new_empty(BF_KIND_BITS, 1e-4), sequential_key, 0, 50000);
	Value *ribbon = new_filled(BF_KIND_RIBBON, sequential_key, 1000, 1e-3);
	Value *halves = united(new_roomy(BF_KIND_BITS, 50000, 100, 0.01),
						   add_keys(new_fixed(BF_KIND_BITS, 60000, 0.01),
									sequential_key, 100, 100));
	Value *small = shrunk(add_keys(grown, sequential_key, 50000, 1000), 1e-4);

	ok(holds(small, 51000, 1e-4) && small->size < grown->size * 7 / 10,
	   "a growing filter loses the room of its last layer");
	ok(holds(add_keys(small, sequential_key, 51000, 200000), 251000, 1e-4),
	   "and can grow again within its rate");
	ok(holds(shrunk(halves, 0.01), 200, 0.01) &&
		   shrunk(halves, 0.01)->size < halves->size / 50,
	   "the layers of a union share the rate");
	ok(holds(shrunk(united(ribbon, halves), 0.01), 1000, 0.01),
	   "a ribbon among them keeps its part");
	ok(holds(add_keys(shrunk(add_keys(new_empty(BF_KIND_BITS, 0.01),
									  sequential_key, 0, 1),
							 1e-6),
					  sequential_key, 1, 50000),
			 50001, 1e-6),
	   "a stricter rate holds for the keys that come later");
	ok(holds(united(shrunk(new_roomy(BF_KIND_BITS, 50000, 1000, 0.01), 0.01),
					shrunk(add_keys(new_fixed(BF_KIND_BITS, 50000, 0.01),
									sequential_key, 1000, 1000),
						   0.01)),
			 2000, 0.02),
	   "a union keeps shrunk filters apart");
	ok(bf_shrink(&ribbon->filter, 0.1) == BF_UNFIT_KIND,
	   "a ribbon alone is refused");
}

int
main(void)
{
	Value *full = new_roomy(BF_KIND_BITS, 20000, 20000, 1e-4);
	Value *counting =
		shrunk(new_roomy(BF_KIND_COUNTERS, 9000, 1000, 0.01), 0.01);
	uint64_t hashes[500];

	test_size(BF_KIND_BITS, 0.1);
	test_size(BF_KIND_BITS, 0.01);
	test_size(BF_KIND_BITS, 1e-6);
	test_size(BF_KIND_COUNTERS, 0.01);
	test_any_sizes();
	test_layers();
	ok(same_bytes(shrunk(full, 1e-6), full),
	   "a rate that it has passed changes nothing");
	ok(holds(shrunk(full, 0.3), 20000, 0.3) &&
		   shrunk(full, 0.3)->size < full->size * 3 / 4,
	   "a higher one makes it smaller");

	for (size_t i = 0; i < lengthof(hashes); i++)
		hashes[i] = sequential_key(500 + i);
	must(bf_remove(&counting->filter, hashes, lengthof(hashes)));
	ok(holds(save(counting), 500, 0.005),
	   "keys can still be removed from counters");
	return done_testing();
}
