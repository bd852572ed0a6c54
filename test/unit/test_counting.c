/*
 * test_counting.c
 *	  The counting filter against an exact multiset.
 */
#include "support.h"

#define NKEYS 60

typedef struct Multiset
{
	Value *value;
	unsigned counts[NKEYS];
} Multiset;

static void
add_often(Value *value, uint64_t key, unsigned times)
{
	uint64_t hash = sequential_key(key);

	add_keys(value, sequential_key, key, 1);
	while (--times > 0)
		bf_add(&value->filter, &hash, 1);
}

static bool
remove_often(Value *value, uint64_t key, unsigned times)
{
	bool removed = true;

	while (times-- > 0)
		removed &= bf_remove(&value->filter, &(uint64_t){sequential_key(key)},
							 1) == BF_OK;
	return removed;
}

/* Returns false if a lawful removal is refused. */
static bool
take_random_step(Multiset *set, Multiset *other)
{
	uint32_t key = random_below(NKEYS);
	uint32_t choice = random_below(100);
	unsigned times;

	if (choice < 2)
	{
		must(bf_unite(&set->value->filter, &other->value->filter));
		save(set->value);
		for (int i = 0; i < NKEYS; i++)
			set->counts[i] += other->counts[i];
		return true;
	}
	if (choice < 50)
	{
		times = choice < 4 ? 10 + random_below(20) : 1;
		add_often(set->value, key, times);
		set->counts[key] += times;
		return true;
	}
	times = random_below(set->counts[key] + 1);
	set->counts[key] -= times;
	return remove_often(set->value, key, times);
}

static void
test_against_multiset(uint64_t capacity, double rate)
{
	bool holds = true;
	int nstuck = 0;

	for (int round = 0; round < 10; round++)
	{
		Multiset sets[2] = {{new_fixed(BF_KIND_COUNTERS, capacity, rate), {0}},
							{new_fixed(BF_KIND_COUNTERS, capacity, rate), {0}}};

		for (int step = 0; step < 400; step++)
		{
			Multiset *set = &sets[step % 2];

			holds &= take_random_step(set, &sets[1 - step % 2]);
			for (int key = 0; key < NKEYS; key++)
			{
				unsigned count =
					bf_count(&set->value->filter, sequential_key(key));

				holds &= count >= set->counts[key] || count == BF_COUNTER_MAX;
				nstuck += count == BF_COUNTER_MAX && set->counts[key] == 0;
			}
		}
	}
	ok(holds && nstuck > 0,
	   "adds, unions, removals and overflow lose no key in a filter for %.0f at %g",
	   (double) capacity, rate);
}

static void
test_counts(void)
{
	Value *value = new_fixed(BF_KIND_COUNTERS, 1000, 0.01);
	bool exact = true;

	for (unsigned key = 1; key <= 20; key++)
		add_often(value, key, key);
	for (unsigned key = 0; key <= 20; key++)
		exact &= bf_count(&value->filter, sequential_key(key)) ==
				 (key < BF_COUNTER_MAX ? key : BF_COUNTER_MAX);
	ok(exact, "a sparse filter counts exactly, up to %d", BF_COUNTER_MAX);
	ok(remove_often(value, 3, 3) && !remove_often(value, 3, 1),
	   "a key can be removed as often as it was added, and no more");
	ok(!remove_often(new_empty(BF_KIND_COUNTERS, 0), 1, 1),
	   "nothing can be removed from a filter without layers");
}

static void
test_overflow(unsigned times)
{
	Value *added = new_fixed(BF_KIND_COUNTERS, 100, 0.01);
	Value *half = new_value(&added->filter);

	add_often(added, 1, times);
	add_often(half, 1, times / 2);
	ok(same_bytes(save(added), united(half, half)) &&
		   remove_often(added, 1, times - 1) &&
		   bf_count(&added->filter, sequential_key(1)) == BF_COUNTER_MAX,
	   "a key added %u times, or by union, outlasts all removals but one",
	   times);
}

static void
test_removal_undoes_adding(void)
{
	Value *some = add_keys(new_fixed(BF_KIND_COUNTERS, 5000, 0.01),
						   sequential_key, 0, 3000);
	Value *all = add_keys(new_value(&some->filter), sequential_key, 3000, 2000);
	bool removed = true;

	for (uint64_t key = 3000; key < 5000; key++)
		removed &= remove_often(all, key, 1);
	ok(removed && same_bytes(save(all), some),
	   "removing keys gives the bytes of never having added them");
	for (uint64_t key = 0; key < 3000; key++)
		removed &= !bf_is_blank(&all->filter) && remove_often(all, key, 1);
	ok(removed && bf_is_blank(&all->filter),
	   "the last removal leaves it blank");
}

static void
test_cast(double rate)
{
	Value *plain =
		add_keys(new_fixed(BF_KIND_BITS, 3000, rate), sequential_key, 0, 3000);
	Value *counting = new_fixed(BF_KIND_COUNTERS, 3000, rate);
	Value *cast;

	/* Counters of every value. */
	for (uint64_t nkeys = 3000; nkeys > 0; nkeys = nkeys * 2 / 3)
		add_keys(counting, sequential_key, 0, nkeys);
	cast = new_value(&counting->filter);
	must(bf_drop_counts(&cast->filter));
	ok(same_bytes(save(cast), plain) && bf_cell_bytes(&counting->filter) ==
											4 * bf_cell_bytes(&plain->filter),
	   "at %g, counters take four times the space and cast to the same bits",
	   rate);
}

int
main(void)
{
	test_against_multiset(1, 0.5);
	test_against_multiset(1, 1e-9);
	test_against_multiset(NKEYS, 0.01);
	test_against_multiset(1000, 1e-4);
	test_counts();
	test_overflow(16);
	test_overflow(256);
	test_overflow(300);
	test_removal_undoes_adding();
	test_cast(0.1);
	test_cast(1e-6);
	return done_testing();
}
