/*
 * entries.c
 *	  Sorts hashes, and hands them out by parts.
 */
#include "filter/entries.h"

#include "filter/host.h"

/* The counts of a pass stay in the L1 cache, and its targets in the L2. */
#define MAX_RADIX_BITS 12

/* So many are sorted at a time, at least. */
#define FEW_HASHES (1 << (MAX_RADIX_BITS - 1))

/* A bucket of up to so many is left to the insertion sort. */
#define SMALL_BUCKET 16

BfEntry *
bf_entries_reserve(BfEntries *entries, size_t capacity)
{
	if (capacity > entries->capacity || entries->items == NULL)
	{
		entries->capacity = capacity + entries->capacity + 1;
		entries->items =
			bf_host.resize(entries->items, entries->capacity * sizeof(BfEntry));
	}
	return entries->items;
}

void
bf_entries_free(BfEntries *entries)
{
	if (entries->items != NULL)
		bf_host.release(entries->items);
	*entries = (BfEntries){0};
}

static int
bit_length(uint64_t value)
{
	return value == 0 ? 0 : 64 - __builtin_clzll(value);
}

/* The two may be the same. */
static void
insertion_sort(const BfEntry *source, size_t length, BfEntry *target)
{
	for (size_t i = 0; i < length; i++)
	{
		BfEntry entry = source[i];
		size_t at = i;

		for (; at > 0 && target[at - 1].hash > entry.hash; at--)
			target[at] = target[at - 1];
		target[at] = entry;
	}
}

/*
 * Hashes are uniform, so one pass with about a bucket for each leaves them
 * nearly in order.  Each level takes at least five bits off the range, which
 * bounds the depth whatever they are.
 */
static void
radix_sort(BfEntry *items, size_t length, BfEntry *spare)
{
	int nbits = bit_length(length);
	uint32_t ends[1 << MAX_RADIX_BITS];
	uint64_t least = UINT64_MAX;
	uint64_t greatest = 0;
	size_t nbuckets;
	int shift;

	bf_host.poll();
	for (size_t i = 0; i < length; i++)
	{
		least = items[i].hash < least ? items[i].hash : least;
		greatest = items[i].hash > greatest ? items[i].hash : greatest;
	}
	if (least >= greatest)
		return;

	/* If a second pass must come, the first takes few bits, and is quicker. */
	if (nbits > MAX_RADIX_BITS + 2)
		nbits = nbits - MAX_RADIX_BITS + 2;
	nbits = nbits < MAX_RADIX_BITS ? nbits : MAX_RADIX_BITS;
	shift = bit_length(greatest - least) - nbits;
	shift = shift > 0 ? shift : 0;
	nbuckets = ((greatest - least) >> shift) + 1;

	memset(ends, 0, nbuckets * sizeof(uint32_t));
	for (size_t i = 0; i < length; i++)
		ends[(items[i].hash - least) >> shift]++;
	for (uint32_t bucket = 0, start = 0; bucket < nbuckets; bucket++)
	{
		uint32_t size = ends[bucket];

		ends[bucket] = start;
		start += size;
	}
	for (size_t i = 0; i < length; i++)
		spare[ends[(items[i].hash - least) >> shift]++] = items[i];
	for (uint32_t bucket = 0, start = 0; bucket < nbuckets;
		 start = ends[bucket++])
	{
		if (ends[bucket] - start > SMALL_BUCKET)
			radix_sort(spare + start, ends[bucket] - start, items + start);
	}
	insertion_sort(spare, length, items);
}

void
bf_entries_sort(BfEntries *entries, BfEntries *spare)
{
	if (entries->length <= SMALL_BUCKET)
		insertion_sort(entries->items, entries->length, entries->items);
	else
		radix_sort(entries->items, entries->length,
				   bf_entries_reserve(spare, entries->length));
}

void
bf_group_hashes(const uint64_t *hashes, size_t nhashes, uint64_t *grouped,
				uint32_t *starts)
{
	uint32_t next[BF_NGROUPS] = {0};

	for (size_t i = 0; i < nhashes; i++)
		next[hashes[i] >> 56]++;
	starts[0] = 0;
	for (int group = 0; group < BF_NGROUPS; group++)
	{
		starts[group + 1] = starts[group] + next[group];
		next[group] = starts[group];
	}
	for (size_t i = 0; i < nhashes; i++)
		grouped[next[hashes[i] >> 56]++] = hashes[i];
}

/* Takes whole groups, up to about what one pass of the sort can order. */
static bool
sort_next_groups(BfStream *stream)
{
	BfSortedHashes *own = (BfSortedHashes *) stream;
	uint32_t first = own->starts[own->next_group];
	BfEntry *items;

	if (own->next_group == BF_NGROUPS)
		return false;
	do
		own->sorted.length = own->starts[++own->next_group] - first;
	while (own->next_group < BF_NGROUPS && own->sorted.length < FEW_HASHES);
	items = bf_entries_reserve(&own->sorted, own->sorted.length);
	for (size_t i = 0; i < own->sorted.length; i++)
		items[i] = (BfEntry){own->grouped[first + i], own->count};
	bf_entries_sort(&own->sorted, &own->spare);
	stream->next = items;
	stream->end = items + own->sorted.length;
	return true;
}

void
bf_start_sorted(BfSortedHashes *sorted, const uint64_t *hashes, size_t nhashes,
				int64_t count)
{
	sorted->stream = (BfStream){.refill = sort_next_groups};
	sorted->sorted = sorted->spare = (BfEntries){0};
	sorted->count = count;
	sorted->grouped = bf_host.resize(NULL, (nhashes + 1) * sizeof(uint64_t));

	/* Few hashes all count as the last group. */
	sorted->next_group = nhashes < FEW_HASHES ? BF_NGROUPS - 1 : 0;
	if (nhashes >= FEW_HASHES)
		bf_group_hashes(hashes, nhashes, sorted->grouped, sorted->starts);
	else
	{
		memcpy(sorted->grouped, hashes, nhashes * sizeof(uint64_t));
		sorted->starts[BF_NGROUPS - 1] = 0;
		sorted->starts[BF_NGROUPS] = (uint32_t) nhashes;
	}
}

void
bf_end_sorted(BfSortedHashes *sorted)
{
	bf_host.release(sorted->grouped);
	bf_entries_free(&sorted->sorted);
	bf_entries_free(&sorted->spare);
}

static bool
has_more(BfStream *stream)
{
	while (stream->next == stream->end)
	{
		if (stream->refill == NULL || !stream->refill(stream))
			return false;
	}
	return true;
}

uint32_t
bf_take_part(BfStream *stream, uint32_t nparts, BfEntries *part)
{
	uint32_t number;

	bf_host.poll();
	part->length = 0;
	if (!has_more(stream))
		return nparts;
	number = (uint32_t) bf_scale(stream->next->hash, nparts);
	do
	{
		const BfEntry *stop = stream->next;
		size_t length;

		while (stop < stream->end && bf_scale(stop->hash, nparts) == number)
			stop++;
		length = (size_t) (stop - stream->next);
		memcpy(bf_entries_reserve(part, part->length + length) + part->length,
			   stream->next, length * sizeof(BfEntry));
		part->length += length;
		stream->next = stop;
	} while (stream->next == stream->end && has_more(stream));
	return number;
}
