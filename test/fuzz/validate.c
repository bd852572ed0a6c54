/*
 * validate.c
 *	  A libFuzzer target: whatever bf_validate() accepts must be safe to use.
 *
 * An input is one or two stored forms, end to end.  Each gets the length that
 * its header asks for and a true checksum, as a forger would give it.  Every
 * filter lives in an allocation of its exact size, for AddressSanitizer.
 */
#undef NDEBUG
#include <assert.h>
#include <stdlib.h>

#include "filter/combine.h"
#include "filter/estimate.h"
#include "filter/format.h"
#include "filter/kernels.h"
#include "filter/shrink.h"
#include "filter/sizing.h"

#include "../unit/host.h"

/* Larger layers reach no more code, and slow the search. */
#define MAX_PADDED_SIZE 8192

/* More than the smallest layer has room for at most rates. */
#define NHASHES 70

typedef struct Value
{
	BfFilter filter;
	uint8_t *bytes; /* the external form */
	size_t size;	/* without the checksum */
} Value;

extern int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static uint64_t hashes[NHASHES];

static void
write_value(Value *value, const BfFilter *filter)
{
	value->filter = *filter;
	value->size = bf_stored_size(filter);
	value->bytes = malloc(value->size + BF_CHECKSUM_SIZE);
	bf_write(&value->filter, value->bytes);
}

/* What we write we must accept, or a dump could not be restored. */
static void
save(Value *value)
{
	uint8_t *old = value->bytes;

	write_value(value, &value->filter);
	free(old);
	bf_append_checksum(value->bytes, value->size);
	assert(bf_validate(value->bytes, value->size + BF_CHECKSUM_SIZE,
					   &value->filter) == BF_OK);
}

static bool
same_bytes(const Value *a, const Value *b)
{
	return a->size == b->size && memcmp(a->bytes, b->bytes, a->size) == 0;
}

/* Makes a value from the front of the input.  Returns false if refused. */
static bool
forge(Value *value, const uint8_t **data, size_t *size)
{
	BfFilter *filter = &value->filter;
	size_t taken;

	value->size = *size;
	if (bf_read_header(*data, *size, 0, filter) == BF_BAD_LENGTH &&
		*size >= BF_PREAMBLE_SIZE && bf_header_size(filter) <= *size &&
		bf_stored_size(filter) <= MAX_PADDED_SIZE)
		value->size = bf_stored_size(filter);

	taken = value->size < *size ? value->size : *size;
	value->bytes = calloc(value->size + BF_CHECKSUM_SIZE, 1);
	memcpy(value->bytes, *data, taken);
	bf_append_checksum(value->bytes, value->size);
	*data += taken;
	*size -= taken;
	return bf_validate(value->bytes, value->size + BF_CHECKSUM_SIZE, filter) ==
		   BF_OK;
}

static void
measure_text(void *length, const char *text)
{
	*(size_t *) length += strlen(text);
}

static void
check_inspection(const BfFilter *filter)
{
	BfEstimate estimate = bf_estimate(filter);
	size_t length = 0;

	assert(estimate.fill >= 0 && estimate.fill <= 1);
	assert(estimate.rate >= 0 && estimate.rate <= 1);
	assert(estimate.nkeys >= 0);
	assert((estimate.fill == 0) == bf_is_blank(filter));
	bf_signature_describe(filter->signature, measure_text, &length);
	assert((length > 0) == bf_signature_has_keys(filter->signature));
}

/* Cells that were not validated may give any answer, but no other harm. */
static void
check_probe(const BfFilter *filter, bool is_valid)
{
	uint16_t hits[BF_BATCH];
	int nhits = bf_probe(filter, hashes, NHASHES, hits);
	int next = 0;

	for (int i = 0; i < NHASHES; i++)
	{
		if (bf_count(filter, hashes[i]) > 0 && is_valid)
			assert(next < nhits && hits[next++] == i);
	}
	assert(next == nhits || !is_valid);
}

static void
check_stored(const BfFilter *filter)
{
	Value copy;

	check_probe(filter, false);
	bf_estimate(filter);
	if (filter->nlayers == 0 ||
		!(filter->rate >= BF_MIN_RATE && filter->rate <= BF_MAX_RATE))
		return;
	write_value(&copy, filter);
	if (!bf_grows(filter))
		bf_add(&copy.filter, hashes, NHASHES);
	bf_unite(&copy.filter, filter);
	if (filter->is_counting)
		bf_drop_counts(&copy.filter);
	free(copy.bytes);
}

/* A filter has one external form, and is its own union unless it counts. */
static void
check_rewrite(const Value *value)
{
	Value copy;

	write_value(&copy, &value->filter);
	assert(bf_fits_in_place(&copy.filter, copy.bytes, copy.size));
	if (!copy.filter.is_counting)
		assert(bf_unite(&copy.filter, &value->filter) == BF_OK);
	save(&copy);
	assert(same_bytes(&copy, value));
	free(copy.bytes);
}

static void
check_add(const BfFilter *filter)
{
	BfFilter roomy = *filter;
	Value copy;

	if (!bf_has_shape(filter) ||
		(bf_grows(filter) && bf_reserve(&roomy, NHASHES) != BF_OK))
		return;
	if (!bf_signature_has_keys(roomy.signature))
		roomy.signature = (BfSignature){(const uint8_t *) "\1", 1};
	write_value(&copy, &roomy);
	assert(bf_add(&copy.filter, hashes, NHASHES) == BF_OK);
	bf_sort_layers(&copy.filter);
	save(&copy);
	for (int i = 0; i < NHASHES; i++)
		assert(bf_count(&copy.filter, hashes[i]) > 0);
	if (filter->is_counting)
		assert(bf_remove(&copy.filter, hashes, NHASHES) == BF_OK);
	free(copy.bytes);
}

static void
check_remove(const BfFilter *filter)
{
	Value copy;

	write_value(&copy, filter);
	if (bf_remove(&copy.filter, hashes, 1) == BF_OK)
	{
		assert(bf_count(filter, hashes[0]) > 0);
		save(&copy);
	}
	free(copy.bytes);
}

static void
check_cast(const BfFilter *counting)
{
	Value plain = {*counting};

	assert(bf_drop_counts(&plain.filter) == BF_OK);
	save(&plain);
	for (int i = 0; i < NHASHES; i++)
		assert(bf_count(&plain.filter, hashes[i]) ==
			   (bf_count(counting, hashes[i]) > 0));
	free(plain.bytes);
}

static void
check_shrink(const BfFilter *filter)
{
	Value small = {*filter};

	if (bf_shrink(&small.filter, 0.25) != BF_OK)
		return;
	save(&small);
	assert(small.size <= bf_stored_size(filter));
	for (int i = 0; i < NHASHES; i++)
		assert(bf_count(&small.filter, hashes[i]) >=
			   bf_count(filter, hashes[i]));
	free(small.bytes);
}

/* Combines two filters both ways round.  A refusal must change nothing. */
static void
check_combination(BfStatus (*combine)(BfFilter *, const BfFilter *),
				  const Value *a, const Value *b)
{
	Value ab;
	Value ba;
	BfStatus status;

	write_value(&ab, &a->filter);
	write_value(&ba, &b->filter);
	status = combine(&ab.filter, &b->filter);
	assert(combine(&ba.filter, &a->filter) == status);
	save(&ab);
	save(&ba);
	assert(same_bytes(&ab, status == BF_OK ? &ba : a));

	for (int i = 0; i < NHASHES && status == BF_OK; i++)
	{
		int nholders = (bf_count(&a->filter, hashes[i]) > 0) +
					   (bf_count(&b->filter, hashes[i]) > 0);

		if (nholders >= (combine == bf_unite ? 1 : 2))
			assert(bf_count(&ab.filter, hashes[i]) > 0);
	}
	free(ab.bytes);
	free(ba.bytes);
}

static void
check_pair(const Value *a, const Value *b)
{
	Value scratch;

	check_combination(bf_unite, a, b);
	if (a->filter.is_counting)
		return;
	check_combination(bf_intersect, a, b);
	if (bf_can_intersect(&a->filter, &b->filter) != BF_OK)
		return;
	write_value(&scratch, &a->filter);
	assert(bf_estimate_common(&scratch.filter, &b->filter) >= 0);
	free(scratch.bytes);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	Value first;
	Value second = {.bytes = NULL};

	for (int i = 0; i < NHASHES; i++)
		hashes[i] = bf_hash_word(i);
	bf_allow_simd(size % 2);

	/* As they come, and as the server reads a value that it has stored. */
	bf_validate(data, size, &first.filter);
	if (bf_read(data, size, &first.filter) == BF_OK)
		check_stored(&first.filter);

	if (forge(&first, &data, &size))
	{
		check_inspection(&first.filter);
		check_probe(&first.filter, true);
		check_rewrite(&first);
		check_add(&first.filter);
		check_shrink(&first.filter);
		if (first.filter.is_counting)
		{
			check_remove(&first.filter);
			check_cast(&first.filter);
		}
		if (forge(&second, &data, &size) &&
			first.filter.is_counting == second.filter.is_counting)
			check_pair(&first, &second);
	}
	free(first.bytes);
	free(second.bytes);
	release_leftovers();
	return 0;
}
