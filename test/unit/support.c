/*
 * support.c
 *	  What the unit tests share.
 */
#include "support.h"

#include <math.h>
#include <stdarg.h>

#include "filter/hash.h"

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
	bf_seal(value->bytes, size);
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
	static const uint8_t number = BF_CLASS_NUMBER;
	BfFilter *filter = &value->filter;
	uint64_t hashes[BF_BATCH];

	if (count > 0)
		filter->signature = (BfSignature){&number, 1};
	if (bf_grows(filter))
	{
		must(bf_reserve(filter, count));
		save(value);
	}
	for (uint64_t done = 0; done < count; done += BF_BATCH)
		bf_add(filter, hashes,
			   hash_batch(keys, first + done, count - done, hashes));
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
