/*
 * test_accuracy.c
 *	  No false negatives, and no more false positives than were asked for.
 */
#include <math.h>

#include "filter/hash.h"
#include "support.h"

static uint64_t
high_bit_key(uint64_t number)
{
	return bf_hash_word(number << 39);
}

static uint64_t
long_prefix_key(uint64_t number)
{
	static uint8_t key[96] = "https://example.org/the/same/long/path/for/all";

	bf_store(key + sizeof(key) - 4, 4, number);
	return bf_hash_bytes(key, sizeof(key));
}

static uint64_t
row_key(uint64_t number)
{
	return bf_hash_fold(bf_hash_fold(0, bf_hash_word(number / 1000)),
						bf_hash_word(number % 1000));
}

/*
 * Fills several filters to capacity, each with keys of its own, and shares the
 * probes among them: one tiny filter says little about the next.
 */
static void
check_rate(const char *name, KeySet keys, uint64_t nkeys, double rate,
		   uint64_t nprobes)
{
	uint64_t nfilters = nkeys <= 1000 ? 20 : 1;
	uint64_t share = nprobes / nfilters;
	double allowed = rate * nprobes + sampling_error(rate * nprobes);
	uint64_t nfound = 0;
	uint64_t nfalse = 0;

	for (uint64_t i = 0; i < nfilters; i++)
	{
		Value *value = add_keys(new_fixed(BF_KIND_BITS, nkeys, rate), keys,
								i * nkeys, nkeys);

		nfound += count_hits(value, keys, i * nkeys, nkeys);
		nfalse += count_hits(value, keys, ABSENT + i * share, share);
		drop(value);
	}
	ok(nfound == nfilters * nkeys && nfalse <= allowed,
	   "%.0f %s keys at %g: all found, %.0f false of %.0f allowed",
	   (double) nkeys, name, rate, (double) nfalse, allowed);
}

static void
test_sizes_and_rates(void)
{
	static const uint64_t sizes[] = {1, 2, 10, 45, 100, 1000, 30000};

	for (size_t i = 0; i < lengthof(sizes); i++)
	{
		check_rate("sequential", sequential_key, sizes[i], 0.5, 20000);
		check_rate("sequential", sequential_key, sizes[i], 0.1, 40000);
		check_rate("sequential", sequential_key, sizes[i], 0.01, 100000);
		check_rate("sequential", sequential_key, sizes[i], 0.001, 200000);
		check_rate("sequential", sequential_key, sizes[i], 1e-7, 200000);
	}
	check_rate("sequential", sequential_key, 2000000, 0.01, 1000000);
	check_rate("sequential", sequential_key, 30000, 1e-4, 1000000);
	check_rate("sequential", sequential_key, 30000, 1e-6, 8000000);
}

static void
test_patterned_keys(void)
{
	check_rate("high-bit", high_bit_key, 30000, 0.01, 300000);
	check_rate("high-bit", high_bit_key, 100000, 1e-5, 2000000);
	check_rate("long-prefix", long_prefix_key, 30000, 0.01, 200000);
	check_rate("long-prefix", long_prefix_key, 30000, 1e-4, 300000);
	check_rate("row", row_key, 30000, 0.01, 200000);
	check_rate("row", row_key, 30000, 1e-4, 300000);
}

/*
 * Rates too low to sample follow from the cells that are set.  Capacities that
 * leave no slack in the last block are the hardest.
 */
static void
test_rates_of_full_blocks(void)
{
	static const double rates[] = {0.1, 0.01, 1e-4, 1e-6, BF_MIN_RATE};

	for (size_t i = 0; i < lengthof(rates); i++)
	{
		int nfilters = 0;
		int nover = 0;
		double worst = 0;

		for (uint64_t nkeys = 1; nfilters < 50; nkeys++)
		{
			BfFilter shape;
			BfFilter next;
			Value *value;
			double excess;

			must(bf_init_fixed(&shape, BF_KIND_BITS, nkeys, rates[i]));
			must(bf_init_fixed(&next, BF_KIND_BITS, nkeys + 1, rates[i]));
			if (bf_cell_bytes(&shape) == bf_cell_bytes(&next))
				continue;
			value = add_keys(new_value(&shape), sequential_key, nkeys * nkeys,
							 nkeys);
			excess = bf_estimate(&value->filter).rate / rates[i];
			worst = fmax(worst, excess);
			nover += excess > 1;
			nfilters++;
			drop(value);
		}
		ok(nover <= 2 && worst < 1.25,
		   "of 50 small, full filters at %g, %d are over; the worst has %.2f of it",
		   rates[i], nover, worst);
	}
}

/* At 9.6 bits a key: 9.9% with one hash, 1.0% with 7 and 1.75% with 12. */
static void
test_textbook(int nhashes)
{
	const int nkeys = 100000;
	const int nprobes = 300000;
	Value *value =
		add_keys(new_classic(960000, nhashes), sequential_key, 0, nkeys);
	double fill = 1 - exp(-nhashes / 9.6);
	double mean = pow(fill, nhashes) * nprobes;
	double nfalse = count_hits(value, sequential_key, ABSENT, nprobes);

	ok(count_hits(value, sequential_key, 0, nkeys) == (uint64_t) nkeys &&
		   fabs(nfalse - mean) <= sampling_error(mean) &&
		   fabs(bf_estimate(&value->filter).fill - fill) < 0.002,
	   "a textbook filter of %d hashes has a rate of %.2f%% and is %.0f%% full",
	   nhashes, 100 * nfalse / nprobes, 100 * fill);
}

int
main(void)
{
	test_sizes_and_rates();
	test_patterned_keys();
	test_rates_of_full_blocks();
	test_textbook(1);
	test_textbook(7);
	test_textbook(12);
	return done_testing();
}
