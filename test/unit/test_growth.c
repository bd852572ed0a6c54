/*
 * test_growth.c
 *	  A filter without a capacity keeps its rate as it gains layers.
 */
#include <math.h>

#include "support.h"

static uint64_t
size_at_once(uint64_t nkeys, double rate)
{
	BfFilter filter;

	bf_init(&filter, BF_KIND_BITS, rate);
	must(bf_reserve(&filter, nkeys));
	return bf_stored_size(&filter);
}

/* Takes in every layer, at a fraction of the cost of all the keys. */
static uint64_t
every_29th_key(uint64_t number)
{
	return sequential_key(number * 29);
}

static void
test_growth(double rate, uint64_t first, uint64_t total, double most_space)
{
	const uint64_t nprobes = 100000;
	uint64_t nkeys = first;
	Value *value =
		add_keys(new_empty(BF_KIND_BITS, rate), sequential_key, 0, nkeys);
	double worst_rate = 0;
	double worst_space = 0;
	bool valid = true;
	double nfalse;

	while (nkeys < total)
	{
		/* Fill it to the brim, its worst for rate; then add one, for space. */
		uint64_t room = value->filter.layers[value->filter.nlayers - 1].nkeys;
		uint64_t step = room == 0 ? 1 : fmin(room, total - nkeys);

		add_keys(value, sequential_key, nkeys, step);
		nkeys += step;
		valid &= is_valid(value);
		worst_rate = fmax(worst_rate, bf_estimate(&value->filter).rate);
		worst_space =
			fmax(worst_space, (double) bf_stored_size(&value->filter) /
								  size_at_once(nkeys, rate));
	}
	ok(valid && count_hits(value, every_29th_key, 0, total / 29) == total / 29,
	   "grown from %.0f keys to %.0f at %g, its %d layers hold them",
	   (double) first, (double) total, rate, value->filter.nlayers);
	nfalse = count_hits(value, sequential_key, ABSENT, nprobes);
	ok(worst_rate <= rate &&
		   nfalse <= rate * nprobes + sampling_error(rate * nprobes),
	   "its rate was at most %.3g, and measures %.3g", worst_rate,
	   nfalse / nprobes);
	ok(worst_space < most_space,
	   "it was at most %.2f times the size of one built at once", worst_space);
}

static void
test_one_key_at_a_time(double rate)
{
	Value *value = new_empty(BF_KIND_BITS, rate);
	double now;

	/* As in the server, a key that seems to be present is not added. */
	for (uint64_t key = 0; key < 2000; key++)
	{
		if (bf_count(&value->filter, sequential_key(key)) == 0)
			add_keys(value, sequential_key, key, 1);
	}
	now = bf_estimate(&value->filter).rate;
	ok(is_valid(value) && count_hits(value, sequential_key, 0, 2000) == 2000 &&
		   now <= rate,
	   "keys added one at a time at %g are all kept, at a rate of %.3g", rate,
	   now);
}

static void
test_room(void)
{
	Value *value =
		add_keys(new_empty(BF_KIND_BITS, 0.01), sequential_key, 0, 1);
	BfFilter *filter = &value->filter;
	uint32_t room = filter->layers[0].nkeys;

	ok(bf_reserve(filter, room) == BF_OK && filter->nlayers == 1,
	   "no layer is added while there is room");
	add_keys(value, sequential_key, 1, room + 500);
	ok(filter->nlayers == 2 && filter->layers[0].nkeys == 0 &&
		   count_hits(value, sequential_key, 0, room + 501) == room + 501,
	   "a batch uses the room that is left, and one layer takes the rest");
}

static void
test_most_layers(void)
{
	Value *value = new_empty(BF_KIND_BITS, 0);

	for (int nhashes = 1; nhashes < BF_MAX_LAYERS; nhashes++)
		value = united(value, new_classic(512, nhashes));
	value = united(
		value, add_keys(new_empty(BF_KIND_BITS, 0.01), sequential_key, 0, 1));
	ok(bf_reserve(&value->filter, 1) == BF_OK &&
		   bf_reserve(&value->filter, 1000) == BF_TOO_MANY_LAYERS,
	   "a union of the most layers can use its room, but cannot grow");
}

static void
test_rate_is_never_spent(double rate)
{
	double sum = 0;

	for (int generation = 1; generation <= BF_MAX_LAYERS; generation++)
		sum += bf_generation_rate(rate, generation);
	ok(sum < rate && sum > 0.99 * rate, "all generations together keep to %g",
	   rate);
}

/* Shapes alone show this, without any cells. */
static void
test_limits(double rate)
{
	BfFilter filter;
	BfStatus status;

	bf_init(&filter, BF_KIND_BITS, rate);
	ok(bf_reserve(&filter, UINT64_MAX) == BF_TOO_LARGE && filter.nlayers == 0,
	   "too many keys at %g are refused at once", rate);
	while ((status = bf_reserve(&filter, 1)) == BF_OK)
		filter.layers[filter.nlayers - 1].nkeys = 0;
	ok(status == BF_TOO_LARGE && bf_cell_bytes(&filter) == BF_MAX_CELL_BYTES,
	   "growth ends at the limit on size, with %d layers", filter.nlayers);

	filter.nlayers = 1;
	filter.layers[0].generation = BF_MAX_LAYERS;
	ok(bf_reserve(&filter, 1) == BF_TOO_MANY_LAYERS,
	   "the last generation has no successor");
}

int
main(void)
{
	static const double rates[] = {BF_MAX_RATE, 0.01, BF_MIN_RATE};

	test_growth(0.01, 30, 3000000, 4);
	test_growth(0.01, 10000, 300000, 4);
	test_growth(1e-4, 30, 100000, 4);
	/* The looser the rate, the more the tight later layers cost beside it. */
	test_growth(0.1, 30, 100000, 6);
	test_one_key_at_a_time(0.3);
	test_room();
	test_most_layers();
	for (size_t i = 0; i < lengthof(rates); i++)
	{
		test_one_key_at_a_time(rates[i]);
		test_rate_is_never_spent(rates[i]);
		test_limits(rates[i]);
	}
	return done_testing();
}
