/*
 * support.c
 *	  What the unit tests share.
 */
#include "support.h"

#include <math.h>
#include <stdarg.h>

#include "filter/hash.h"
#include "host.h"

const BfSignature number_class = {(const uint8_t[]){BF_CLASS_NUMBER}, 1};

static int nchecks;
static int nfailed;

static Value *values[8192];
static size_t nvalues;

void
ok(bool passed, const char *format, ...)
{
	va_list arguments;

	nfailed += !passed;
	printf("%s %d - ", passed ? "ok" : "not ok", ++nchecks);
	va_start(arguments, format);
	vprintf(format, arguments);
	va_end(arguments);
	putchar('\n');
	fflush(stdout);
}

int
done_testing(void)
{
	while (nvalues > 0)
		drop(values[nvalues - 1]);
	release_leftovers();
	printf("1..%d\n", nchecks);
	return nfailed > 0;
}

void
must(BfStatus status)
{
	if (status == BF_OK)
		return;
	printf("Bail out! Status %d after check %d\n", status, nchecks);
	exit(EXIT_FAILURE);
}

uint64_t
random_word(void)
{
	static uint64_t counter;

	return bf_hash_fold(1, counter++);
}

uint32_t
random_below(uint32_t limit)
{
	return random_word() % limit;
}

void
random_fill(uint8_t *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		bytes[i] = (uint8_t) random_word();
}

double
sampling_error(double mean)
{
	double surprise = log(1e6);

	return surprise / 3 + sqrt(surprise * surprise / 9 + 2 * surprise * mean);
}

uint64_t
sequential_key(uint64_t number)
{
	return bf_hash_word(number);
}

Value *
new_value(const BfFilter *filter)
{
	Value *value;

	must(nvalues < lengthof(values) ? BF_OK : BF_TOO_LARGE);
	value = values[nvalues++] = malloc(sizeof(Value));
	*value = (Value){*filter, NULL, 0};
	return save(value);
}

Value *
new_empty(BfKind kind, double rate)
{
	BfFilter filter;

	bf_init(&filter, kind, rate);
	return new_value(&filter);
}

Value *
new_fixed(BfKind kind, uint64_t capacity, double rate)
{
	BfFilter filter;

	must(bf_init_fixed(&filter, kind, capacity, rate));
	return new_value(&filter);
}

Value *
new_classic(uint64_t nbits, int nhashes)
{
	BfFilter filter;

	must(bf_init_classic(&filter, nbits, nhashes));
	return new_value(&filter);
}

Value *
new_filled(BfKind kind, KeySet keys, uint64_t count, double rate)
{
	uint64_t *hashes = malloc(count * sizeof(uint64_t));
	BfSortedHashes sorted;
	BfFilter filter;

	for (uint64_t i = 0; i < count; i++)
		hashes[i] = keys(i);
	must(bf_init_self_sized(&filter, kind, count, rate));
	filter.signature = number_class;
	bf_start_sorted(&sorted, hashes, count, 1);
	must(bf_kind_ops(kind)->fill(filter.layers, &sorted.stream));
	bf_end_sorted(&sorted);
	free(hashes);
	return new_value(&filter);
}

void
drop(Value *value)
{
	size_t place = --nvalues;

	while (values[place] != value)
		place--;
	values[place] = values[nvalues];
	free(value->bytes);
	free(value);
}

Value *
save(Value *value)
{
	uint8_t *old = value->bytes;
	size_t size = bf_stored_size(&value->filter);

	value->size = size + BF_CHECKSUM_SIZE;
	value->bytes = malloc(value->size);
	bf_write(&value->filter, value->bytes);
	bf_append_checksum(value->bytes, size);
	free(old);
	return value;
}

bool
is_valid(const Value *value)
{
	BfFilter filter;

	return bf_validate(value->bytes, value->size, &filter) == BF_OK;
}

bool
same_bytes(const Value *a, const Value *b)
{
	return a->size == b->size && memcmp(a->bytes, b->bytes, a->size) == 0;
}

static int
hash_batch(KeySet keys, uint64_t first, uint64_t remaining, uint64_t *hashes)
{
	int length = bf_batch_length(remaining);

	for (int i = 0; i < length; i++)
		hashes[i] = keys(first + i);
	return length;
}

Value *
add_keys(Value *value, KeySet keys, uint64_t first, uint64_t count)
{
	BfFilter *filter = &value->filter;
	uint64_t hashes[BF_BATCH];

	if (count > 0)
		filter->signature = number_class;
	if (bf_grows(filter))
	{
		must(bf_reserve(filter, count));
		save(value);
	}
	for (uint64_t done = 0; done < count; done += BF_BATCH)
		must(bf_add(filter, hashes,
					hash_batch(keys, first + done, count - done, hashes)));
	bf_sort_layers(filter);
	return save(value);
}

uint64_t
count_hits(const Value *value, KeySet keys, uint64_t first, uint64_t count)
{
	uint64_t hashes[BF_BATCH];
	uint16_t hits[BF_BATCH];
	uint64_t nhits = 0;

	for (uint64_t done = 0; done < count; done += BF_BATCH)
		nhits += bf_probe(&value->filter, hashes,
						  hash_batch(keys, first + done, count - done, hashes),
						  hits);
	return nhits;
}

/* Gives a copy of just the bytes asked for, which AddressSanitizer guards. */
static const uint8_t *
fetch_copy(void *layer, size_t offset, size_t size)
{
	static uint8_t *copy;

	must(offset + size <= bf_layer_size(layer) ? BF_OK : BF_BAD_LENGTH);
	free(copy);
	copy = malloc(size);
	return memcpy(copy, ((BfLayer *) layer)->cells + offset, size);
}

static bool
layer_counts_agree(const BfLayer *layer, KeySet keys, uint64_t first,
				   uint64_t count)
{
	const BfLayerOps *ops = bf_ops(layer);
	bool all_agree = true;

	for (uint64_t done = 0; done < count; done += BF_BATCH)
	{
		uint64_t hashes[BF_BATCH];
		uint16_t hits[BF_BATCH];
		int length = hash_batch(keys, first + done, count - done, hashes);
		int nhits = ops->probe(layer, hashes, length, hits);

		for (int i = 0, next = 0; i < length; i++)
		{
			unsigned found = ops->count(layer, hashes[i]);
			bool is_hit = next < nhits && hits[next] == i;

			next += is_hit;
			all_agree &=
				is_hit == (found > 0) &&
				found == ops->count_in_slices(layer, hashes[i], fetch_copy,
											  (void *) layer);
		}
	}
	return all_agree;
}

bool
counts_agree(const Value *value, KeySet keys, uint64_t first, uint64_t count)
{
	return layer_counts_agree(value->filter.layers, keys, first, count);
}

bool
forgeries_are_safe(const Value *value)
{
	size_t size = value->size - BF_CHECKSUM_SIZE;
	uint8_t *forged = malloc(value->size);
	uint8_t *stored = malloc(size);
	bool all_safe = true;

	for (size_t bit = 0; bit < size * 8; bit++)
	{
		BfFilter filter;
		bool is_accepted;

		memcpy(forged, value->bytes, value->size);
		forged[bit / 8] ^= 1 << bit % 8;
		all_safe &= bf_validate(forged, value->size, &filter) != BF_OK;
		bf_append_checksum(forged, size);
		is_accepted = bf_validate(forged, value->size, &filter) == BF_OK;

		/* Damage in a table gets only the checks of bf_read(). */
		if (bf_read(memcpy(stored, forged, size), size, &filter) == BF_OK &&
			filter.nlayers > 0)
			all_safe &=
				layer_counts_agree(filter.layers, sequential_key, bit, 64) ||
				!is_accepted;
	}
	free(forged);
	free(stored);
	return all_safe;
}

Value *
united(const Value *a, const Value *b)
{
	Value *result = new_value(&a->filter);

	must(bf_unite(&result->filter, &b->filter));
	return save(result);
}

Value *
intersected(const Value *a, const Value *b)
{
	Value *result = new_value(&a->filter);

	must(bf_intersect(&result->filter, &b->filter));
	return save(result);
}
