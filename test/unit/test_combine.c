/*
 * test_combine.c
 *	  The algebra of union and intersection, down to the bytes.
 */
#include "support.h"

#define NROUNDS 300

/* Every random filter that has layers holds the keys below this number. */
#define NSHARED 5

typedef Value *(*Operation)(const Value *a, const Value *b);

static Value *
with_random_keys(Value *value)
{
	uint64_t first = random_below(3);
	uint64_t count = random_below(3);

	add_keys(value, sequential_key, 0, NSHARED);
	return add_keys(value, sequential_key, first * 100, count * 20);
}

/* Few enough shapes and keys that equal layers often meet. */
static Value *
any_filter(void)
{
	double rate = random_below(2) ? 0.01 : 0.011;

	switch (random_below(6))
	{
		case 0:
			return new_empty(BF_KIND_BITS, rate * random_below(2));
		case 1:
			return with_random_keys(new_classic(1024, 1 + random_below(2)));
		case 2:
		case 3:
			return with_random_keys(
				new_fixed(BF_KIND_BITS, 40 << random_below(3), rate));
		default:
			return with_random_keys(
				with_random_keys(new_empty(BF_KIND_BITS, rate)));
	}
}

/* Filters of one shape, whose other parameters differ. */
static Value *
intersectable_filter(void)
{
	double rate = random_below(2) ? 0.01 : 0.011;
	Value *value;

	if (random_below(6) == 0)
		return new_empty(BF_KIND_BITS, rate * random_below(2));
	value =
		with_random_keys(new_fixed(BF_KIND_BITS, 60 + random_below(9), 0.01));
	value->filter.rate = rate;
	value->filter.layers[0].generation = random_below(3);
	return save(value);
}

static void
test_laws(const char *name, Operation combine, Value *(*make)(void) )
{
	bool commutes = true;
	bool associates = true;
	bool idempotent = true;
	bool valid = true;
	bool keeps_keys = true;

	for (int round = 0; round < NROUNDS; round++)
	{
		Value *a = make();
		Value *b = make();
		Value *c = make();
		Value *ab = combine(a, b);
		Value *abc = combine(ab, c);

		commutes &= same_bytes(ab, combine(b, a));
		associates &= same_bytes(abc, combine(a, combine(b, c)));
		idempotent &= same_bytes(abc, combine(abc, abc)) &&
					  same_bytes(ab, combine(ab, b));
		valid &= is_valid(ab) && is_valid(abc);
		for (uint64_t key = 0; key < 250; key++)
		{
			uint64_t hash = sequential_key(key);
			unsigned in_a = bf_count(&a->filter, hash);
			unsigned in_b = bf_count(&b->filter, hash);

			keeps_keys &= combine == united
							  ? bf_count(&ab->filter, hash) >= (in_a | in_b)
							  : bf_count(&ab->filter, hash) == (in_a & in_b);
		}
	}
	ok(commutes, "%s is commutative", name);
	ok(associates, "%s is associative", name);
	ok(idempotent, "%s is idempotent", name);
	ok(valid, "%s gives valid filters", name);
	ok(keeps_keys, "%s loses no key", name);
}

static void
test_parts_make_the_whole(BfKind kind)
{
	Value *whole =
		add_keys(new_fixed(kind, 7000, 0.01), sequential_key, 0, 7000);
	Value *sum = new_empty(kind, 0);

	for (uint64_t part = 0; part < 7; part++)
		sum = united(sum, add_keys(new_fixed(kind, 7000, 0.01), sequential_key,
								   part * 3 % 7 * 1000, 1000));
	ok(same_bytes(sum, whole),
	   "fixed parts of kind %d unite to the bytes of the whole", kind);
	ok(same_bytes(united(whole, new_empty(kind, 0)), whole) &&
		   same_bytes(united(whole, new_fixed(kind, 7000, 0.01)), whole),
	   "and an empty filter changes nothing");
}

static void
test_parameters_of_a_union(void)
{
	Value *larger = new_fixed(BF_KIND_BITS, 20, 0.01);
	Value *stricter = new_empty(BF_KIND_BITS, 0.001);

	ok(same_bytes(united(new_fixed(BF_KIND_BITS, 10, 0.01), larger), larger),
	   "a union of one shape has the larger capacity");
	ok(united(larger, new_fixed(BF_KIND_BITS, 10, 0.1))->filter.rate == 0.1,
	   "a union has the looser rate");
	ok(same_bytes(united(new_empty(BF_KIND_BITS, 0.01), stricter), stricter),
	   "or the stricter, if it has no layers yet");
}

static void
test_adding_to_a_union(void)
{
	bool holds = true;

	for (int round = 0; round < 100; round++)
	{
		Value *sum = with_random_keys(new_empty(BF_KIND_BITS, 0.01));

		sum = united(sum, any_filter());
		sum = united(sum, any_filter());
		holds &=
			is_valid(add_keys(sum, sequential_key, 1000, round)) &&
			count_hits(sum, sequential_key, 1000, round) == (uint64_t) round &&
			count_hits(sum, sequential_key, 0, NSHARED) == NSHARED;
	}
	ok(holds, "a union of unlike filters takes more keys");
}

static void
test_empty_intersection(void)
{
	Value *one = add_keys(new_classic(4096, 1), sequential_key, 1, 1);
	Value *two = add_keys(new_classic(4096, 1), sequential_key, 2, 1);
	Value *shapeless = new_empty(BF_KIND_BITS, 0);

	ok(same_bytes(intersected(one, two), new_classic(4096, 1)),
	   "an intersection with no cell in common forgets its class");
	ok(same_bytes(intersected(one, shapeless), shapeless),
	   "a filter without layers empties an intersection");
}

static void
check_refusal(BfStatus (*combine)(BfFilter *, const BfFilter *), Value *into,
			  const BfFilter *other, BfStatus expected, const char *name)
{
	Value *before = new_value(&into->filter);

	ok(combine(&into->filter, other) == expected &&
		   same_bytes(save(into), before),
	   "%s is refused, and changes nothing", name);
}

static void
test_refusals(void)
{
	Value *numbers = with_random_keys(new_fixed(BF_KIND_BITS, 100, 0.01));
	Value *grown = add_keys(with_random_keys(new_empty(BF_KIND_BITS, 0.01)),
							sequential_key, 1000, 500);
	Value *many = new_empty(BF_KIND_BITS, 0);
	BfFilter other = numbers->filter;

	other.signature.bytes = &(const uint8_t){BF_CLASS_TEXT};
	check_refusal(bf_unite, numbers, &other, BF_UNLIKE_KEYS,
				  "a union of unlike keys");
	check_refusal(bf_intersect, numbers, &other, BF_UNLIKE_KEYS,
				  "an intersection of unlike keys");
	check_refusal(bf_intersect, numbers, &new_classic(1024, 7)->filter,
				  BF_UNLIKE_SHAPES, "an intersection of unlike shapes");
	check_refusal(bf_intersect, grown, &grown->filter, BF_UNLIKE_SHAPES,
				  "an intersection of several layers");
	check_refusal(bf_unite, new_fixed(BF_KIND_COUNTERS, 10, 0.01),
				  &new_fixed(BF_KIND_COUNTERS, 1000, 0.01)->filter,
				  BF_UNLIKE_SHAPES, "a union of counters of unlike shapes");
	must(bf_init_classic(&other, BF_MAX_CELL_BYTES * 8, 1));
	check_refusal(bf_unite, numbers, &other, BF_TOO_LARGE,
				  "a union past the limit on size");

	for (int nhashes = 1; nhashes <= BF_MAX_LAYERS; nhashes++)
		many = united(many, new_classic(512, nhashes));
	ok(many->filter.nlayers == BF_MAX_LAYERS && is_valid(united(many, many)),
	   "a union can have %d layers", BF_MAX_LAYERS);
	check_refusal(bf_unite, many, &numbers->filter, BF_TOO_MANY_LAYERS,
				  "one more");
}

int
main(void)
{
	test_laws("union", united, any_filter);
	test_laws("intersection", intersected, intersectable_filter);
	test_parts_make_the_whole(BF_KIND_BITS);
	test_parts_make_the_whole(BF_KIND_COUNTERS);
	test_parameters_of_a_union();
	test_adding_to_a_union();
	test_empty_intersection();
	test_refusals();
	return done_testing();
}
