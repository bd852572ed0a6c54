/*
 * quotient_block.c
 *	  Reads and writes one block of a quotient layer.
 */
#include "filter/quotient_block.h"

/* The most that bf_bits_at() and put_bits() take at a time, rounded down. */
#define MAX_BITS 56

typedef struct BitWriter
{
	uint8_t *next;
	uint64_t pending;
	unsigned npending; /* under 8 between calls */
} BitWriter;

/* Reads the list of a block's repeated fingerprints. */
typedef struct RepeatReader
{
	const uint8_t *block;
	uint64_t position;
	uint64_t end;
	uint64_t nbefore; /* the fingerprints up to the last repeat, inclusive */
	uint64_t count;	  /* of that repeat */
} RepeatReader;

/* This file is compiled once, for CPUs on which the builtin would be a call. */
BF_INLINE int
count_ones(uint64_t word)
{
	word -= word >> 1 & UINT64_C(0x5555555555555555);
	word = (word & UINT64_C(0x3333333333333333)) +
		   (word >> 2 & UINT64_C(0x3333333333333333));
	word = (word + (word >> 4)) & UINT64_C(0x0F0F0F0F0F0F0F0F);
	return (int) (word * UINT64_C(0x0101010101010101) >> 56);
}

/* The position of the zero that ends a bucket, or past the block's end. */
static uint64_t
end_of_bucket(const uint8_t *block, size_t size, int bucket)
{
	for (size_t at = 0; at < size; at += 8)
	{
		uint64_t zeroes = ~bf_load(block + at, 8);
		int nzeroes = count_ones(zeroes);

		if (bucket < nzeroes)
			return at * 8 + bf_select_bit(zeroes, bucket);
		bucket -= nzeroes;
	}
	return (uint64_t) size * 8;
}

uint64_t
bf_block_length(const uint8_t *block, size_t size)
{
	return end_of_bucket(block, size, BF_BLOCK_BUCKETS - 1) + 1 -
		   BF_BLOCK_BUCKETS;
}

BF_INLINE uint64_t
remainder_at(const uint8_t *block, size_t size, int nbits, uint64_t index)
{
	return bf_bits_at(block, (uint64_t) size * 8 - (index + 1) * nbits, nbits);
}

/* Returns false if so many fingerprints do not fit the block. */
static bool
start_repeats(RepeatReader *reader, const uint8_t *block, size_t size,
			  int remainder_bits, uint64_t length)
{
	*reader =
		(RepeatReader){block, BF_BLOCK_BUCKETS + length,
					   (uint64_t) size * 8 - length * remainder_bits, 0, 0};
	return length <= (uint64_t) BF_BLOCK_BUCKETS << remainder_bits &&
		   reader->position + length * remainder_bits <= (uint64_t) size * 8;
}

/* n zeroes and a one, and then the n bits below the number's highest; or 0. */
static uint64_t
read_gamma(RepeatReader *reader)
{
	uint64_t bits = bf_bits_at(reader->block, reader->position, 32);
	int width = bits == 0 ? 0 : __builtin_ctzll(bits);

	if (bits == 0 || reader->position + 2 * (uint64_t) width + 1 > reader->end)
		return 0;
	reader->position += 2 * (uint64_t) width + 1;
	return (uint64_t) 1 << width |
		   bf_bits_at(reader->block, reader->position - width, width);
}

static bool
next_repeat(RepeatReader *reader)
{
	uint64_t step = read_gamma(reader);

	reader->nbefore += step;
	reader->count = step == 0 ? 0 : read_gamma(reader) + 1;
	return reader->count > 1 && reader->count <= BF_QUOTIENT_MAX_COUNT;
}

unsigned
bf_count_in_block(const uint8_t *block, size_t size, int remainder_bits,
				  uint64_t fingerprint)
{
	int bucket = (int) (fingerprint >> remainder_bits);
	uint64_t remainder = fingerprint - ((uint64_t) bucket << remainder_bits);
	uint64_t position = end_of_bucket(block, size, bucket);
	uint64_t nbefore = position - bucket;
	RepeatReader repeats;

	if (position >= (uint64_t) size * 8 ||
		nbefore * remainder_bits > (uint64_t) size * 8)
		return 1;
	for (;; position--, nbefore--)
	{
		if (position == 0 || bf_bits_at(block, position - 1, 1) == 0)
			return 0;
		if (remainder_at(block, size, remainder_bits, nbefore - 1) == remainder)
			break;
	}
	if (!start_repeats(&repeats, block, size, remainder_bits,
					   bf_block_length(block, size)))
		return 1;
	while (next_repeat(&repeats) && repeats.nbefore <= nbefore)
	{
		if (repeats.nbefore == nbefore)
			return (unsigned) repeats.count;
	}
	return 1;
}

/* Two adjacent ones are fingerprints in one bucket, and few are so. */
static bool
remainders_ascend(const uint8_t *block, size_t size, int nbits, uint64_t length)
{
	uint64_t nbefore = 0;
	bool all_ascend = true;

	for (uint64_t base = 0; nbefore < length; base += MAX_BITS)
	{
		uint64_t left = BF_BLOCK_BUCKETS + length - base;
		uint64_t ones = bf_bits_at(
			block, base, left <= MAX_BITS ? (int) left : MAX_BITS + 1);
		uint64_t own = ones & (((uint64_t) 1 << MAX_BITS) - 1);

		for (uint64_t pairs = own & ones >> 1; pairs != 0; pairs &= pairs - 1)
		{
			uint64_t index = nbefore + count_ones(own & ((pairs & -pairs) - 1));

			all_ascend &= remainder_at(block, size, nbits, index) <
						  remainder_at(block, size, nbits, index + 1);
		}
		nbefore += count_ones(own);
	}
	return all_ascend;
}

bool
bf_block_is_valid(const uint8_t *block, size_t size, int remainder_bits,
				  bool may_repeat)
{
	uint64_t length = bf_block_length(block, size);
	RepeatReader repeats;
	uint64_t padding_start;

	if (!start_repeats(&repeats, block, size, remainder_bits, length))
		return false;
	do
		padding_start = repeats.position;
	while (may_repeat && next_repeat(&repeats) && repeats.nbefore <= length);
	return repeats.end - padding_start < 8 &&
		   bf_bits_at(block, padding_start,
					  (int) (repeats.end - padding_start)) == 0 &&
		   remainders_ascend(block, size, remainder_bits, length);
}

bool
bf_unpack_block(const uint8_t *block, size_t size, int remainder_bits,
				BfEntries *entries)
{
	uint64_t length = bf_block_length(block, size);
	RepeatReader repeats;
	BfEntry *items;

	if (!start_repeats(&repeats, block, size, remainder_bits, length))
		return false;
	items = bf_entries_reserve(entries, length);
	entries->length = length;
	for (uint64_t i = 0, base = 0; i < length; base += 64)
	{
		for (uint64_t ones = bf_load(block + base / 8, 8);
			 ones != 0 && i < length; ones &= ones - 1, i++)
			items[i] =
				(BfEntry){(base + __builtin_ctzll(ones) - i) << remainder_bits |
							  remainder_at(block, size, remainder_bits, i),
						  1};
	}
	while (next_repeat(&repeats) && repeats.nbefore <= length)
		items[repeats.nbefore - 1].count = (int64_t) repeats.count;
	return true;
}

BF_INLINE void
put_bits(BitWriter *writer, uint64_t bits, int nbits)
{
	writer->pending |= bits << writer->npending;
	writer->npending += nbits;
	bf_store(writer->next, 8, writer->pending);
	writer->next += writer->npending / 8;
	writer->pending >>= writer->npending & ~7U;
	writer->npending %= 8;
}

/* So many zeroes, and then one more bit. */
BF_INLINE void
put_after_zeroes(BitWriter *writer, int nzeroes, uint64_t bit)
{
	for (; nzeroes >= MAX_BITS; nzeroes -= MAX_BITS)
		put_bits(writer, 0, MAX_BITS);
	put_bits(writer, bit << nzeroes, nzeroes + 1);
}

static int
gamma_width(uint64_t number)
{
	return 63 - __builtin_clzll(number);
}

BF_INLINE void
put_gamma(BitWriter *writer, uint64_t number)
{
	int width = gamma_width(number);

	put_after_zeroes(writer, width, 1);
	put_bits(writer, number - ((uint64_t) 1 << width), width);
}

size_t
bf_packed_size(const BfEntries *entries, int remainder_bits)
{
	uint64_t nbits =
		BF_BLOCK_BUCKETS + (uint64_t) entries->length * (remainder_bits + 1);

	for (size_t i = 0, nbefore = 0; i < entries->length; i++)
	{
		if (entries->items[i].count == 1)
			continue;
		nbits += 2 * (gamma_width(i + 1 - nbefore) +
					  gamma_width(entries->items[i].count - 1)) +
				 2;
		nbefore = i + 1;
	}
	return (nbits + 7) / 8;
}

void
bf_pack_block(const BfEntries *entries, int remainder_bits, uint8_t *block,
			  size_t size)
{
	const BfEntry *items = entries->items;
	size_t length = entries->length;
	uint64_t mask = ((uint64_t) 1 << remainder_bits) - 1;
	BitWriter writer = {block, 0, 0};
	int64_t repeats = 0;
	int bucket = 0;

	for (size_t i = 0; i < length; i++)
	{
		int own = (int) (items[i].hash >> remainder_bits);

		put_after_zeroes(&writer, own - bucket, 1);
		bucket = own;
		repeats |= items[i].count - 1;
	}
	put_after_zeroes(&writer, BF_BLOCK_BUCKETS - 1 - bucket, 0);
	for (size_t i = 0, nbefore = 0; i < length && repeats != 0; i++)
	{
		if (items[i].count == 1)
			continue;
		put_gamma(&writer, i + 1 - nbefore);
		put_gamma(&writer, items[i].count - 1);
		nbefore = i + 1;
	}
	put_bits(&writer, 0,
			 (int) ((uint64_t) (block + size - writer.next) * 8 -
					writer.npending - (uint64_t) length * remainder_bits));
	for (size_t i = length; i > 0; i--)
		put_bits(&writer, items[i - 1].hash & mask, remainder_bits);
}
