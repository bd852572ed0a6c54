/*
 * bag.c
 *	  Keeps hashes until a filter can be sized for them.
 *
 * The size must not depend on the order of the rows, so the distinct hashes are
 * counted exactly.  Sorting would cost more than reading the rows did.  Instead
 * they are grouped by their top byte, and each group goes through a table small
 * enough for the CPU's cache.  A spilled run is a buffer grouped that way.
 */
#include "postgres.h"

#include "libpq/pqformat.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "filter/bloom_layer.h"
#include "type/bag.h"
#include "type/tally.h"

/* Up to this many go through one table, without grouping. */
#define MAX_UNGROUPED 16384

/* Offsets in a run are 32 bits wide. */
#define MAX_RUN ((size_t) 1 << 30)

/* How many hashes are read or visited at a time. */
#define CHUNK 32768

/* One hash in this many is sampled to see whether thinning would pay. */
#define SAMPLE_ONE_IN 32

typedef struct Run
{
	struct Run *next;
	SpoolPlace place;
	size_t room; /* for hashes; 0 if the file is another bag's */
	uint32 starts[BF_NGROUPS + 1];
} Run;

typedef struct Spill
{
	SpoolUse *use;
	Run *runs;
	Run *spare_runs; /* whose places can be used again */
	uint64 nspilled;
} Spill;

void
bf_bag_init(HashBag *bag, size_t capacity, int max_copies, Spool *spool)
{
	*bag = (HashBag){
		.hashes = palloc_extended(capacity * sizeof(uint64), MCXT_ALLOC_HUGE),
		.capacity = capacity,
		.max_copies = max_copies,
		.spool = spool,
	};
}

/* Returns a copy of the buffer, in which group g begins at starts[g]. */
static uint64 *
group_buffer(const HashBag *bag, uint32 *starts)
{
	uint64 *grouped =
		palloc_extended(bag->count * sizeof(uint64), MCXT_ALLOC_HUGE);

	bf_group_hashes(bag->hashes, bag->count, grouped, starts);
	return grouped;
}

/* Drops needless copies from the buffer, and returns its distinct hashes. */
static uint64
thin_buffer(HashBag *bag)
{
	uint32 starts[BF_NGROUPS + 1] = {0, (uint32) bag->count};
	int ngroups = bag->count <= MAX_UNGROUPED ? 1 : BF_NGROUPS;
	uint64 *source = ngroups == 1 ? bag->hashes : group_buffer(bag, starts);
	uint64 ndistinct = 0;
	Tally tally;

	bf_tally_init(&tally, bag->count / ngroups, bag->max_copies);
	bag->count = 0;
	for (int group = 0; group < ngroups; group++)
	{
		if (group > 0)
			bf_tally_clear(&tally);
		bag->count += bf_tally_thin(&tally, source + starts[group],
									starts[group + 1] - starts[group],
									bag->hashes + bag->count);
		ndistinct += tally.ndistinct;
	}
	bf_tally_free(&tally);
	if (source != bag->hashes)
		pfree(source);
	return ndistinct;
}

static void
add_repeats(HashBag *bag, uint64 hash, int64 ncopies)
{
	MemoryContext caller =
		MemoryContextSwitchTo(GetMemoryChunkContext(bag->hashes));

	if (bag->repeats == NULL)
	{
		bag->repeats = palloc(sizeof(Tally));
		bf_tally_init(bag->repeats, 0, BF_KEEP_ALL_COPIES);
	}
	bf_tally_add(bag->repeats, hash, ncopies);
	MemoryContextSwitchTo(caller);
}

/*
 * Leaves one copy of each hash in the buffer, and counts the others apart.  The
 * counts never spill, so they are for at most a quarter as many hashes as fit
 * the buffer.
 */
static void
count_repeats(HashBag *bag)
{
	BfEntries entries = {0};
	Tally tally;

	bf_tally_init(&tally, bag->count / 4, BF_KEEP_ALL_COPIES);
	bf_tally_thin(&tally, bag->hashes, bag->count, bag->hashes);
	bf_tally_list(&tally, &entries);
	bf_tally_free(&tally);
	bag->count = 0;
	for (size_t i = 0; i < entries.length; i++)
	{
		BfEntry entry = entries.items[i];

		if (entry.count > 1 && (bag->repeats == NULL ||
								bag->repeats->ndistinct < bag->capacity / 4 ||
								bf_tally_copies(bag->repeats, entry.hash) > 0))
		{
			add_repeats(bag, entry.hash, entry.count - 1);
			entry.count = 1;
		}
		while (entry.count-- > 0)
			bag->hashes[bag->count++] = entry.hash;
	}
	bf_entries_free(&entries);
}

void
bf_bag_send_repeats(const HashBag *bag, StringInfo message)
{
	BfEntries entries = {0};

	bf_tally_list(bag->repeats, &entries);
	pq_sendint64(message, entries.length);
	for (size_t i = 0; i < entries.length; i++)
	{
		pq_sendint64(message, entries.items[i].hash);
		pq_sendint32(message, entries.items[i].count);
	}
	bf_entries_free(&entries);
}

void
bf_bag_receive_repeats(HashBag *bag, StringInfo message)
{
	for (int64 left = pq_getmsgint64(message); left > 0; left--)
	{
		uint64 hash = pq_getmsgint64(message);

		add_repeats(bag, hash, pq_getmsgint(message, 4));
	}
}

/* Samples by hash, so that all the copies of one are in or out together. */
static bool
thinning_would_pay(const HashBag *bag)
{
	uint64 sample[BF_MIN_RUN / 4];
	size_t nkept = 0;
	Tally tally;

	if (bag->count < BF_MIN_RUN)
		return true;
	bf_tally_init(&tally, bag->count / SAMPLE_ONE_IN,
				  bag->max_copies == BF_KEEP_ALL_COPIES ? 1 : bag->max_copies);
	for (size_t done = 0; done < bag->count; done += lengthof(sample))
	{
		size_t end = Min(bag->count, done + lengthof(sample));
		size_t nsampled = 0;

		for (size_t i = done; i < end; i++)
		{
			sample[nsampled] = bag->hashes[i];
			nsampled += bag->hashes[i] <= PG_UINT64_MAX / SAMPLE_ONE_IN;
		}
		nkept += bf_tally_thin(&tally, sample, nsampled, sample);
	}
	bf_tally_free(&tally);
	return nkept * SAMPLE_ONE_IN < bag->count * 2 / 3;
}

SpoolUse *
bf_bag_spool_use(HashBag *bag)
{
	if (bag->spill == NULL)
	{
		MemoryContext context = GetMemoryChunkContext(bag->hashes);

		bag->spill = MemoryContextAllocZero(context, sizeof(Spill));
		bag->spill->use = bf_spool_join(bag->spool, context);
	}
	return bag->spill->use;
}

/* Buffers get half of the budget, as grouping one takes as much again. */
static bool
may_double(HashBag *bag)
{
	Spool *spool = bag->spool;
	SpoolUse *use;
	size_t increase;

	if (spool == NULL || bag->capacity < BF_MIN_RUN)
		return true;
	use = bf_bag_spool_use(bag);
	increase = 2 * bag->capacity * sizeof(uint64) - use->hash_bytes;
	if (bag->capacity >= MAX_RUN ||
		spool->hash_bytes + increase > spool->budget / 2)
		return false;
	use->hash_bytes += increase;
	spool->hash_bytes += increase;
	return true;
}

static Run *
new_run(HashBag *bag)
{
	bf_bag_spool_use(bag);
	return MemoryContextAllocZero(GetMemoryChunkContext(bag->hashes),
								  sizeof(Run));
}

static void
add_run(Spill *spill, Run *run)
{
	run->next = spill->runs;
	spill->runs = run;
	spill->nspilled += run->starts[BF_NGROUPS];
}

/* A run that has a place for the buffer. */
static Run *
find_room(HashBag *bag)
{
	Run *run;

	for (Run **link = &bag->spill->spare_runs; (run = *link) != NULL;
		 link = &run->next)
	{
		if (run->room >= bag->count)
		{
			*link = run->next;
			return run;
		}
	}
	run = new_run(bag);
	run->room = bag->count;
	run->place = bf_spool_reserve(bag->spool, run->room * sizeof(uint64));
	return run;
}

void
bf_bag_spill(HashBag *bag)
{
	uint64 *grouped;
	Run *run;

	if (bag->count == 0)
		return;
	bf_bag_spool_use(bag);
	run = find_room(bag);
	grouped = group_buffer(bag, run->starts);
	bf_spool_write(run->place, grouped, bag->count * sizeof(uint64));
	add_run(bag->spill, run);
	bag->count = 0;
	pfree(grouped);
}

void
bf_bag_send_runs(const HashBag *bag, StringInfo message)
{
	for (const Run *run = bag->spill->runs; run != NULL; run = run->next)
	{
		Assert(run->place.file == bag->spool->file);
		pq_sendint64(message, run->place.offset);
		pq_sendbytes(message, (const char *) run->starts, sizeof(run->starts));
	}
}

void
bf_bag_receive_runs(HashBag *bag, File file, StringInfo message)
{
	while (message->cursor < message->len)
	{
		Run *run = new_run(bag);

		run->place = (SpoolPlace){file, pq_getmsgint64(message)};
		pq_copymsgbytes(message, (char *) run->starts, sizeof(run->starts));
		add_run(bag->spill, run);
	}
}

uint64
bf_bag_length(const HashBag *bag)
{
	return bag->count + (bag->spill != NULL ? bag->spill->nspilled : 0);
}

void
bf_bag_clear(HashBag *bag, size_t capacity)
{
	Spill *spill = bag->spill;

	bag->count = 0;
	if (bag->capacity > capacity)
	{
		bag->capacity = capacity;
		bag->hashes = repalloc(bag->hashes, capacity * sizeof(uint64));
	}
	if (spill == NULL)
		return;
	bag->spool->hash_bytes -= spill->use->hash_bytes;
	spill->use->hash_bytes = 0;
	spill->nspilled = 0;
	while (spill->runs != NULL)
	{
		Run *run = spill->runs;

		spill->runs = run->next;
		run->next = spill->spare_runs;
		spill->spare_runs = run;
	}
}

void
bf_bag_make_room(HashBag *bag)
{
	if (thinning_would_pay(bag))
	{
		if (bag->max_copies == BF_KEEP_ALL_COPIES)
			count_repeats(bag);
		else
			thin_buffer(bag);
	}
	if (bag->count <= bag->capacity / 2)
		return;
	if (may_double(bag))
	{
		bag->capacity *= 2;
		bag->hashes =
			repalloc_huge(bag->hashes, bag->capacity * sizeof(uint64));
	}
	else
		bf_bag_spill(bag);
}

static void
visit_buffer(const HashBag *bag, HashVisitor visit, void *target)
{
	for (size_t done = 0; done < bag->count; done += CHUNK)
	{
		CHECK_FOR_INTERRUPTS();
		visit(target, bag->hashes + done, Min(bag->count - done, CHUNK));
	}
}

/* Visits groups "from" up to "to" of every run, through a tally if given. */
static void
visit_runs(const HashBag *bag, int from, int to, Tally *tally,
		   HashVisitor visit, void *target)
{
	uint64 *chunk = palloc(CHUNK * sizeof(uint64));

	for (const Run *run = bag->spill->runs; run != NULL; run = run->next)
	{
		for (size_t at = run->starts[from]; at < run->starts[to]; at += CHUNK)
		{
			size_t length = Min(run->starts[to] - at, CHUNK);

			bf_spool_read(run->place, at * sizeof(uint64), chunk,
						  length * sizeof(uint64));
			if (tally != NULL)
				length = bf_tally_thin(tally, chunk, length, chunk);
			if (visit != NULL)
				visit(target, chunk, length);
		}
	}
	pfree(chunk);
}

static bool
has_spilled(const HashBag *bag)
{
	return bag->spill != NULL && bag->spill->runs != NULL;
}

/* Goes through all of a bag's hashes, a few groups at a time. */
typedef struct GroupWalk
{
	const HashBag *bag;
	uint64 *buffered; /* a window comes for each row, and must not spill each
						 time */
	uint32 starts[BF_NGROUPS + 1];
	int next_group;
	int stride;
	Tally tally; /* of the groups in hand */
} GroupWalk;

/* Small groups are taken several at a time, up to about so many hashes. */
static void
start_walk(GroupWalk *walk, const HashBag *bag, uint64 nhashes)
{
	uint64 length = bf_bag_length(bag);

	walk->bag = bag;
	walk->buffered = group_buffer(bag, walk->starts);
	walk->next_group = 0;
	walk->stride = BF_NGROUPS;
	while (walk->stride > 1 && length * walk->stride / BF_NGROUPS > nhashes)
		walk->stride /= 2;
	bf_tally_init(&walk->tally, length * walk->stride / BF_NGROUPS,
				  bag->max_copies);
}

static bool
tally_next_groups(GroupWalk *walk, HashVisitor visit, void *target)
{
	int group = walk->next_group;
	uint64 *part = walk->buffered + walk->starts[group];
	size_t length;

	if (group == BF_NGROUPS)
		return false;
	if (group > 0)
		bf_tally_clear(&walk->tally);
	walk->next_group += walk->stride;
	length = bf_tally_thin(&walk->tally, part,
						   walk->starts[walk->next_group] - walk->starts[group],
						   part);
	if (visit != NULL)
		visit(target, part, length);
	if (has_spilled(walk->bag))
		visit_runs(walk->bag, group, walk->next_group, &walk->tally, visit,
				   target);
	return true;
}

static void
end_walk(GroupWalk *walk)
{
	bf_tally_free(&walk->tally);
	pfree(walk->buffered);
}

uint64
bf_bag_visit_distinct(HashBag *bag, HashVisitor visit, void *target)
{
	uint64 ndistinct = 0;
	GroupWalk walk;

	if (!has_spilled(bag))
	{
		ndistinct = thin_buffer(bag);
		if (visit != NULL)
			visit_buffer(bag, visit, target);
		return ndistinct;
	}
	start_walk(&walk, bag, MAX_UNGROUPED);
	while (tally_next_groups(&walk, visit, target))
		ndistinct += walk.tally.ndistinct;
	end_walk(&walk);
	return ndistinct;
}

typedef struct SortedWalk
{
	BfStream stream;
	GroupWalk groups;
	BfEntries sorted;
	BfEntries spare;
} SortedWalk;

static bool
refill_from_bag(BfStream *stream)
{
	SortedWalk *walk = (SortedWalk *) stream;
	const Tally *repeats = walk->groups.bag->repeats;

	if (!tally_next_groups(&walk->groups, NULL, NULL))
		return false;
	bf_tally_list(&walk->groups.tally, &walk->sorted);
	for (size_t i = 0; i < walk->sorted.length && repeats != NULL; i++)
		walk->sorted.items[i].count +=
			bf_tally_copies(repeats, walk->sorted.items[i].hash);
	bf_entries_sort(&walk->sorted, &walk->spare);
	stream->next = walk->sorted.items;
	stream->end = stream->next + walk->sorted.length;
	return true;
}

BfStatus
bf_bag_fill_layer(const HashBag *bag, BfLayer *layer)
{
	SortedWalk walk = {.stream.refill = refill_from_bag};
	BfStatus status;

	start_walk(&walk.groups, bag, BF_MIN_RUN);
	status = bf_ops(layer)->fill(layer, &walk.stream);
	end_walk(&walk.groups);
	bf_entries_free(&walk.sorted);
	bf_entries_free(&walk.spare);
	return status;
}

void
bf_bag_visit_all(HashBag *bag, HashVisitor visit, void *target)
{
	visit_buffer(bag, visit, target);
	if (has_spilled(bag))
		visit_runs(bag, 0, BF_NGROUPS, NULL, visit, target);
}

static void
add_to_layer(void *layer, const uint64 *hashes, size_t nhashes)
{
	bf_bloom_add(layer, hashes, nhashes);
}

void
bf_bag_add_to_layer(HashBag *bag, const BfLayer *layer)
{
	bf_bag_visit_all(bag, add_to_layer, (void *) layer);
}
