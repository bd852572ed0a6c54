/*
 * test_format.c
 *	  The bytes of a filter never change, and damaged ones are refused.
 */
#include <math.h>

#include "filter/hash.h"
#include "support.h"

/* Offsets from doc/format.md, for a signature of one byte. */
enum Offset
{
	MAGIC = 0,
	VERSION = 2,
	NLAYERS = 3,
	RATE = 4,
	SIGNATURE_LENGTH = 12,
	SIGNATURE = 14,
	KIND = 15,
	GENERATION = 16,
	BLOCKS_PER_KEY = 17,
	CELLS_PER_BLOCK = 18,
	NBLOCKS = 19,
	NKEYS = 23,
	SECOND_GENERATION = 28
};

typedef enum Sample
{
	SHAPELESS,
	EMPTY,
	BLANK,
	FIXED,
	CLASSIC,
	GROWN,
	COUNTING,
	NSAMPLES
} Sample;

static const struct
{
	const char *name;
	size_t size;
	uint32_t checksum;
} golden[NSAMPLES] = {
	{"shapeless", 19, 0x058C7F77}, {"empty", 19, 0x0A8D4B27},
	{"blank", 95, 0x21BD1A9F},	   {"fixed", 287, 0x1D3522AC},
	{"classic", 159, 0x67A5B9D9},  {"grown", 235, 0xAD0853C5},
	{"counting", 543, 0xE27A00A8},
};

static Value *samples[NSAMPLES];

static void
make_samples(void)
{
	samples[SHAPELESS] = new_empty(BF_KIND_BITS, 0);
	samples[EMPTY] = new_empty(BF_KIND_BITS, 0.01);
	samples[BLANK] = new_fixed(BF_KIND_BITS, 10, 0.01);
	samples[FIXED] = new_fixed(BF_KIND_BITS, 100, 0.001);
	samples[CLASSIC] = new_classic(1000, 7);
	samples[GROWN] = new_empty(BF_KIND_BITS, 0.01);
	samples[COUNTING] = new_fixed(BF_KIND_COUNTERS, 80, 0.01);
	for (Sample sample = FIXED; sample < NSAMPLES; sample++)
	{
		add_keys(samples[sample], sequential_key, 0, 30);
		add_keys(samples[sample], sequential_key, 20, 50);
	}
}

static void
test_golden_hashes(void)
{
	ok(bf_hash_word(42) == UINT64_C(0xD5A6F8C838DF27C8) &&
		   bf_hash_word(-1) == UINT64_C(0x5111C7E47D784413),
	   "words hash as they always have");
	ok(bf_hash_bytes("", 0) == UINT64_C(0x2D06800538D394C2) &&
		   bf_hash_bytes("bloom", 5) == UINT64_C(0x7A5DAA5B0153BB29),
	   "and bytes");
	ok(bf_hash_fold(1, 2) == UINT64_C(0x07EE86C281446BEF), "and folds");
}

static void
test_worked_example(void)
{
	static const char expected[] =
		"424601017b14ae47e17a843f01000101000203010000000a000000"
		"0000000000000000000000000000000004000000000000000001000000000000"
		"0000000000200000000000000000000002002000000000000000000000000800"
		"502f5c93";
	Value *value =
		add_keys(new_fixed(BF_KIND_BITS, 10, 0.01), sequential_key, 42, 1);
	char hex[sizeof(expected)] = "";

	for (size_t i = 0; i < value->size && 2 * i + 2 < sizeof(hex); i++)
		snprintf(hex + 2 * i, 3, "%02x", value->bytes[i]);
	ok(2 * value->size == strlen(expected) && strcmp(hex, expected) == 0,
	   "the worked example has the bytes that the manual shows");
}

static void
test_round_trip(Sample sample)
{
	const Value *value = samples[sample];
	size_t stored_size = value->size - BF_CHECKSUM_SIZE;
	size_t header_size = bf_header_size(&value->filter);
	uint32_t checksum = bf_load(value->bytes + stored_size, BF_CHECKSUM_SIZE);
	BfFilter filter;

	ok(value->size == golden[sample].size &&
		   checksum == golden[sample].checksum,
	   "golden bytes: {\"%s\", %zu, 0x%08X}", golden[sample].name, value->size,
	   checksum);
	ok(bf_validate(value->bytes, value->size, &filter) == BF_OK &&
		   same_bytes(new_value(&filter), value) &&
		   bf_fits_in_place(&filter, value->bytes, stored_size) &&
		   !bf_fits_in_place(&filter, value->bytes, stored_size + 1),
	   "it is read and written back unchanged");
	ok(bf_read_header(value->bytes, header_size, stored_size, &filter) ==
			   BF_OK &&
		   bf_stored_size(&filter) == stored_size &&
		   bf_read_header(value->bytes, header_size - 1, stored_size,
						  &filter) == BF_BAD_LENGTH,
	   "its header can be read alone");
}

/* Cuts or pads a value to a size, in an allocation with nothing to spare. */
static BfStatus
validate_resized(const Value *value, size_t size, bool reseal)
{
	uint8_t *bytes = calloc(size + (size == 0), 1);
	BfFilter filter;
	BfStatus status;

	memcpy(bytes, value->bytes, size < value->size ? size : value->size);
	if (reseal && size >= BF_CHECKSUM_SIZE)
		bf_append_checksum(bytes, size - BF_CHECKSUM_SIZE);
	status = bf_validate(bytes, size, &filter);
	free(bytes);
	return status;
}

static void
test_damage(Value *value)
{
	bool refused = true;

	for (size_t size = 0; size <= value->size + BF_BLOCK_BYTES; size++)
		refused &= size == value->size ||
				   (validate_resized(value, size, false) != BF_OK &&
					validate_resized(value, size, true) != BF_OK);
	ok(refused, "every other length is refused, even with a true checksum");

	refused = true;
	for (size_t bit = 0; bit < value->size * 8; bit++)
	{
		value->bytes[bit / 8] ^= 1 << bit % 8;
		refused &= !is_valid(value);
		value->bytes[bit / 8] ^= 1 << bit % 8;
	}
	ok(refused, "every flipped bit is refused");
}

static BfStatus
validate_forged(Sample sample, enum Offset offset, size_t width, uint64_t field)
{
	Value *value = new_value(&samples[sample]->filter);

	bf_store(value->bytes + offset, width, field);
	return validate_resized(value, value->size, true);
}

static void
test_forged_fields(void)
{
	static const struct
	{
		const char *name;
		Sample sample;
		enum Offset offset;
		size_t width;
		uint64_t field;
		BfStatus status;
	} forgeries[] = {
		{"another magic", FIXED, MAGIC, 1, 'X', BF_NOT_A_FILTER},
		{"half the magic", FIXED, MAGIC + 1, 1, 'X', BF_NOT_A_FILTER},
		{"the other type's magic", FIXED, MAGIC, 1, 'C', BF_UNKNOWN_KIND},
		{"version 0", FIXED, VERSION, 1, 0, BF_UNKNOWN_VERSION},
		{"version 2", FIXED, VERSION, 1, 2, BF_UNKNOWN_VERSION},
		{"too few layers", GROWN, NLAYERS, 1, 1, BF_BAD_LENGTH},
		{"missing descriptors", FIXED, NLAYERS, 1, 64, BF_BAD_LENGTH},
		{"65 layers", FIXED, NLAYERS, 1, 65, BF_TOO_MANY_LAYERS},
		{"growth without a rate", GROWN, RATE, 8, 0, BF_BAD_RATE},
		{"no signature", FIXED, SIGNATURE_LENGTH, 2, 0, BF_BAD_SIGNATURE},
		{"a long signature", FIXED, SIGNATURE_LENGTH, 2, 65535, BF_BAD_LENGTH},
		{"keys without a class", FIXED, SIGNATURE, 1, 0, BF_BAD_SIGNATURE},
		{"a class without keys", BLANK, SIGNATURE, 1, 1, BF_BAD_SIGNATURE},
		{"an unknown class", FIXED, SIGNATURE, 1, 15, BF_BAD_SIGNATURE},
		{"an unknown kind", FIXED, KIND, 1, 6, BF_UNKNOWN_KIND},
		{"generation 65", FIXED, GENERATION, 1, 65, BF_BAD_LAYER},
		{"growing counters", COUNTING, GENERATION, 1, 1, BF_BAD_LAYER},
		{"counters yet to grow", EMPTY, MAGIC, 1, 'C', BF_BAD_LAYER},
		{"no block for a key", FIXED, BLOCKS_PER_KEY, 1, 0, BF_BAD_LAYER},
		{"65 blocks for a key", FIXED, BLOCKS_PER_KEY, 1, 65, BF_BAD_LAYER},
		{"no cell in a block", FIXED, CELLS_PER_BLOCK, 1, 0, BF_BAD_LAYER},
		{"9 cells in a block", FIXED, CELLS_PER_BLOCK, 1, 9, BF_BAD_LAYER},
		{"no blocks", FIXED, NBLOCKS, 4, 0, BF_BAD_LAYER},
		{"missing blocks", FIXED, NBLOCKS, 4, 8192000, BF_BAD_LENGTH},
		{"a block past the limit", FIXED, NBLOCKS, 4, 8192001, BF_TOO_LARGE},
		{"a size that wraps", BLANK, NBLOCKS, 4, (1 << 26) + 1, BF_TOO_LARGE},
		{"more keys than cells", BLANK, NKEYS, 4, 513, BF_BAD_LAYER},
		{"disorder", GROWN, SECOND_GENERATION, 1, 0, BF_BAD_LAYER_ORDER},
	};

	for (size_t i = 0; i < lengthof(forgeries); i++)
		ok(validate_forged(forgeries[i].sample, forgeries[i].offset,
						   forgeries[i].width,
						   forgeries[i].field) == forgeries[i].status,
		   "a header with %s is refused", forgeries[i].name);
}

static void
test_forged_rate(double rate, BfStatus expected)
{
	uint64_t bits;

	memcpy(&bits, &rate, sizeof(bits));
	ok(validate_forged(FIXED, RATE, 8, bits) == expected, "a rate of %g is %s",
	   rate, expected == BF_OK ? "accepted" : "refused");
}

static void
test_repeated_layer(Sample sample, BfStatus expected)
{
	BfFilter filter = samples[sample]->filter;
	Value *value;

	filter.layers[1] = filter.layers[0];
	filter.nlayers = 2;
	value = new_value(&filter);
	ok(bf_validate(value->bytes, value->size, &filter) == expected,
	   "a repeated layer in a %s filter is refused", golden[sample].name);
}

int
main(void)
{
	static const double bad_rates[] = {-0.0, -0.01, 9e-10, 0.51, INFINITY, NAN};
	BfFilter filter;

	make_samples();
	test_golden_hashes();
	test_worked_example();
	for (Sample sample = 0; sample < NSAMPLES; sample++)
	{
		test_round_trip(sample);
		test_damage(samples[sample]);
	}
	ok(!bf_fits_in_place(&samples[FIXED]->filter,
						 new_value(&samples[FIXED]->filter)->bytes,
						 bf_stored_size(&samples[FIXED]->filter)),
	   "a filter does not fit in place in a copy of itself");
	test_forged_fields();
	for (size_t i = 0; i < lengthof(bad_rates); i++)
		test_forged_rate(bad_rates[i], BF_BAD_RATE);
	test_forged_rate(BF_MIN_RATE, BF_OK);
	test_forged_rate(BF_MAX_RATE, BF_OK);
	test_repeated_layer(FIXED, BF_BAD_LAYER_ORDER);
	test_repeated_layer(GROWN, BF_BAD_LAYER_ORDER);
	test_repeated_layer(COUNTING, BF_BAD_LAYER);
	ok(bf_validate(samples[FIXED]->bytes, BF_MAX_EXTERNAL_SIZE + 1, &filter) ==
		   BF_TOO_LARGE,
	   "a value past the limit is refused before it is read");
	return done_testing();
}
