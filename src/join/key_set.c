/*
 * key_set.c
 *	  The codes of a join's build side, as a bitmap or a Bloom filter.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "port/pg_bitutils.h"

#include "filter/bloom_layer.h"
#include "join/key_set.h"

#define MAX_SIZE ((size_t) 256 * 1024 * 1024)

/* The length of a new list, and of one that only holds a batch. */
#define SHORT_LIST 1024

/* One block for each key, so one cache miss; about 0.3% gets through. */
#define BLOOM_BYTES_PER_KEY 2
#define BLOOM_CELLS_PER_KEY 4

/* A bitmap is exact and needs no hashing, which is worth this much space. */
#define BITMAP_BYTES_PER_KEY 32
#define BITMAP_BYTES_ANYWAY ((size_t) 32 * 1024)

void
bf_key_set_init(KeySet *set, bool holds_integers, MemoryContext context)
{
	set->header = (KeySetHeader){KEY_SET_LIST, 0, PG_INT64_MAX, PG_INT64_MIN};
	set->holds_integers = holds_integers;
	set->zone = session_timezone;
	set->max_size =
		Min(pg_prevpower2_64((uint64) work_mem * 1024 / 2), MAX_SIZE);
	set->context = context;
	set->list = MemoryContextAlloc(context, SHORT_LIST * sizeof(uint64));
	set->nlisted = 0;
	set->list_capacity = SHORT_LIST;
}

/* Gives the set a zeroed bitmap or Bloom filter of so many bytes. */
static void
start_form(KeySet *set, KeySetForm form, size_t size)
{
	uint8 *data;

	set->memory = MemoryContextAllocZero(set->context, size + BF_BLOCK_BYTES);
	data = (uint8 *) TYPEALIGN(BF_BLOCK_BYTES, set->memory);
	set->header.form = form;
	set->header.size = size;
	set->bitmap = (uint64 *) data;
	bf_init(&set->bloom, BF_KIND_BITS, 0);
	set->bloom.layers[set->bloom.nlayers++] = (BfLayer){
		.kind = BF_KIND_BITS,
		.blocks_per_key = 1,
		.cells_per_block = BLOOM_CELLS_PER_KEY,
		.nblocks = (uint32) (size / BF_BLOCK_BYTES),
		.cells = data,
	};
}

static void
add_to_bloom(KeySet *set, const uint64 *codes, size_t ncodes)
{
	uint64 hashes[BF_BATCH];

	for (size_t done = 0; done < ncodes; done += BF_BATCH)
	{
		int length = bf_batch_length(ncodes - done);

		CHECK_FOR_INTERRUPTS();
		if (set->holds_integers)
			bf_hash_words(codes + done, length, hashes);
		bf_bloom_add(&set->bloom.layers[0],
					 set->holds_integers ? hashes : codes + done, length);
	}
}

static void
add_to_list(KeySet *set, const uint64 *codes, size_t ncodes)
{
	for (size_t i = 0; i < ncodes; i++)
		bf_key_set_add(set, codes[i]);
}

/* Hands the integers of a bitmap to one of the two functions above. */
static void
add_bitmap(KeySet *set, KeySetHeader header, const uint64 *bitmap,
		   void (*add)(KeySet *, const uint64 *, size_t))
{
	uint64 mask = header.size * 8 - 1;
	uint64 codes[BF_BATCH + 64];
	size_t ncodes = 0;

	for (size_t i = 0; i < header.size / sizeof(uint64); i++)
	{
		for (uint64 word = bitmap[i]; word != 0; word &= word - 1)
		{
			uint64 bit = i * 64 + pg_rightmost_one_pos64(word);

			codes[ncodes++] = header.min + ((bit - header.min) & mask);
		}
		if (ncodes >= BF_BATCH)
		{
			add(set, codes, ncodes);
			ncodes = 0;
		}
	}
	add(set, codes, ncodes);
}

/* Turns a list or a bitmap into a Bloom filter, which may yet get more keys. */
static void
become_largest_bloom(KeySet *set)
{
	KeySetHeader before = set->header;
	const uint64 *bitmap = set->bitmap;
	void *memory = set->memory;

	start_form(set, KEY_SET_BLOOM, set->max_size);
	if (before.form == KEY_SET_BITMAP)
	{
		add_bitmap(set, before, bitmap, add_to_bloom);
		pfree(memory);
	}
}

/*
 * Adds the list's integers to the bitmap, making that if need be.  Returns
 * false, and changes nothing, if their range would take size_limit bytes.
 */
static bool
add_list_to_bitmap(KeySet *set, size_t size_limit, bool is_last)
{
	const uint64 *list = set->list;
	size_t nlisted = set->nlisted;
	int64 min = set->header.min;
	int64 max = set->header.max;
	uint64 span;
	uint64 mask;

	for (size_t i = 0; i < nlisted; i++)
	{
		min = Min(min, (int64) list[i]);
		max = Max(max, (int64) list[i]);
	}
	span = (uint64) max - (uint64) min;
	if (min > max || span / 8 >= size_limit)
		return false;

	if (set->header.form == KEY_SET_LIST)
		start_form(set, KEY_SET_BITMAP,
				   is_last ? pg_nextpower2_64(span / 8 + sizeof(uint64))
						   : set->max_size);
	set->header.min = min;
	set->header.max = max;
	mask = set->header.size * 8 - 1;
	for (size_t i = 0; i < nlisted; i++)
		set->bitmap[(list[i] & mask) / 64] |= UINT64CONST(1) << (list[i] % 64);
	return true;
}

/*
 * Moves the list's codes into the bitmap or the Bloom filter, choosing one the
 * first time.  If the list holds every key that there will be, the form is
 * sized to them.  Otherwise it has to be as large as is allowed.
 */
static void
empty_list(KeySet *set, bool is_last)
{
	bool is_whole = is_last && set->header.form == KEY_SET_LIST;
	size_t bitmap_limit =
		is_whole ? BITMAP_BYTES_ANYWAY + set->nlisted * BITMAP_BYTES_PER_KEY
				 : set->max_size;

	if (!set->holds_integers || set->header.form == KEY_SET_BLOOM ||
		!add_list_to_bitmap(
			set, Min(bitmap_limit, set->max_size - sizeof(uint64)), is_last))
	{
		if (is_whole)
			start_form(set, KEY_SET_BLOOM,
					   TYPEALIGN(BF_BLOCK_BYTES,
								 set->nlisted * BLOOM_BYTES_PER_KEY + 1));
		else if (set->header.form != KEY_SET_BLOOM)
			become_largest_bloom(set);
		add_to_bloom(set, set->list, set->nlisted);
	}
	set->nlisted = 0;
}

static void
resize_list(KeySet *set, size_t capacity)
{
	if (capacity != set->list_capacity)
		set->list = repalloc(set->list, capacity * sizeof(uint64));
	set->list_capacity = capacity;
}

void
bf_key_set_make_room(KeySet *set)
{
	Assert(set->list != NULL);
	if (set->header.form == KEY_SET_LIST &&
		set->list_capacity * sizeof(uint64) < set->max_size)
	{
		resize_list(set, 2 * set->list_capacity);
		return;
	}
	empty_list(set, false);
	resize_list(set, SHORT_LIST);
}

const void *
bf_key_set_export(KeySet *set)
{
	if (set->header.form == KEY_SET_LIST)
	{
		set->header.size = set->nlisted * sizeof(uint64);
		return set->list;
	}
	empty_list(set, false);
	return set->bitmap;
}

bool
bf_key_set_import(KeySet *set, const KeySetHeader *header, const void *data)
{
	if (header->form == KEY_SET_LIST)
		add_to_list(set, data, header->size / sizeof(uint64));
	else if (header->form == KEY_SET_BITMAP)
		add_bitmap(set, *header, data, add_to_list);
	else
	{
		if (header->size != set->max_size)
			return false;
		if (set->header.form != KEY_SET_BLOOM)
			become_largest_bloom(set);
		bf_bloom_unite(&set->bloom.layers[0], 0, data, header->size);
	}
	return true;
}

void
bf_key_set_finish(KeySet *set)
{
	Assert(set->list != NULL);
	empty_list(set, true);
	pfree(set->list);
	set->list = NULL;
}

static int
look_up_in_bitmap(const KeySet *set, const uint64 *codes, int ncodes,
				  uint16 *hits)
{
	const uint64 *bitmap = set->bitmap;
	uint64 min = set->header.min;
	uint64 span = set->header.max - min;
	uint64 mask = set->header.size * 8 - 1;
	size_t nhits = 0;

	for (int i = 0; i < ncodes; i++)
	{
		uint64 code = codes[i];

		hits[nhits] = (uint16) i;
		nhits +=
			(code - min <= span) & (bitmap[(code & mask) / 64] >> (code % 64));
	}
	return (int) nhits;
}

int
bf_key_set_look_up(const KeySet *set, uint64 *codes, int ncodes, uint16 *hits)
{
	Assert(set->list == NULL && set->header.form != KEY_SET_LIST);
	if (set->header.form == KEY_SET_BITMAP)
		return look_up_in_bitmap(set, codes, ncodes, hits);
	if (set->holds_integers)
		bf_hash_words(codes, ncodes, codes);
	return bf_probe(&set->bloom, codes, ncodes, hits);
}
