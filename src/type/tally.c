/*
 * tally.c
 *	  A set of hashes that drops repeats from a stream.
 *
 * The keys are their own hashes and nothing is deleted, so this is several
 * times faster than simplehash.h, on the path of every self-sized key.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "port/pg_bitutils.h"

#include "type/tally.h"

/* Half of a typical L2 cache.  The table grows if the hashes need more. */
#define MAX_INITIAL_SLOTS 65536

#define CHUNK 4096

static void
allocate(Tally *tally, size_t nslots)
{
	size_t slot_size =
		sizeof(uint64) + (tally->max_copies > 1) * sizeof(uint32);

	tally->nslots = nslots;
	tally->slots = palloc_extended((nslots + 1) * slot_size,
								   MCXT_ALLOC_HUGE | MCXT_ALLOC_ZERO);
	tally->copies =
		tally->max_copies > 1 ? (uint32 *) (tally->slots + nslots + 1) : NULL;
}

void
bf_tally_init(Tally *tally, size_t nexpected, int max_copies)
{
	tally->ndistinct = 0;
	tally->max_copies = max_copies;
	allocate(tally,
			 pg_nextpower2_64(Min(4 * nexpected + 1, MAX_INITIAL_SLOTS)));
}

void
bf_tally_clear(Tally *tally)
{
	tally->ndistinct = 0;
	memset(tally->slots, 0, (tally->nslots + 1) * sizeof(uint64));
}

void
bf_tally_free(Tally *tally)
{
	pfree(tally->slots);
}

/* The hash's slot, or the free one that it would take. */
static inline size_t
find_slot(const uint64 *slots, size_t nslots, uint64 hash)
{
	size_t slot = hash & (nslots - 1);

	if (unlikely(hash == 0))
		return nslots;
	while (unlikely(slots[slot] != 0 && slots[slot] != hash))
		slot = (slot + 1) & (nslots - 1);
	return slot;
}

/* Returns the hash's slot, and says whether it had to be claimed. */
static inline size_t
claim_slot(uint64 *slots, size_t nslots, uint64 hash, bool *is_new)
{
	size_t slot = find_slot(slots, nslots, hash);

	*is_new = slots[slot] == 0;
	slots[slot] = hash | (hash == 0);
	return slot;
}

static void
grow(Tally *tally)
{
	Tally old = *tally;

	allocate(tally, 2 * old.nslots);
	for (size_t from = 0; from <= old.nslots; from++)
	{
		bool is_new;
		size_t to;

		if (old.slots[from] == 0)
			continue;
		to = claim_slot(tally->slots, tally->nslots,
						from == old.nslots ? 0 : old.slots[from], &is_new);
		if (old.copies != NULL && tally->copies != NULL)
			tally->copies[to] = old.copies[from];
	}
	bf_tally_free(&old);
}

static size_t
thin_chunk(Tally *tally, const uint64 *hashes, size_t nhashes, uint64 *kept)
{
	Tally local = *tally; /* so that stores to kept[] cannot alias it */
	size_t nkept = 0;

	for (size_t i = 0; i < nhashes; i++)
	{
		uint64 hash = hashes[i];
		bool keep;
		size_t slot = claim_slot(local.slots, local.nslots, hash, &keep);

		local.ndistinct += keep;
		if (local.copies != NULL)
		{
			int seen = keep ? 0 : (int) local.copies[slot];

			keep = seen < local.max_copies;
			local.copies[slot] = seen + keep;
		}
		kept[nkept] = hash;
		nkept += keep;
	}
	tally->ndistinct = local.ndistinct;
	return nkept;
}

size_t
bf_tally_thin(Tally *tally, const uint64 *hashes, size_t nhashes, uint64 *kept)
{
	size_t nkept = 0;

	for (size_t done = 0; done < nhashes; done += CHUNK)
	{
		size_t length = Min(nhashes - done, CHUNK);

		CHECK_FOR_INTERRUPTS();
		while (2 * (tally->ndistinct + length) > tally->nslots)
			grow(tally);
		nkept += thin_chunk(tally, hashes + done, length, kept + nkept);
	}
	return nkept;
}

void
bf_tally_add(Tally *tally, uint64 hash, int64 ncopies)
{
	bool is_new;
	size_t slot;

	while (2 * (tally->ndistinct + 1) > tally->nslots)
		grow(tally);
	if (tally->copies == NULL)
		elog(ERROR, "tally does not count copies");
	slot = claim_slot(tally->slots, tally->nslots, hash, &is_new);
	tally->ndistinct += is_new;
	ncopies += is_new ? 0 : tally->copies[slot];
	tally->copies[slot] = (uint32) Min(ncopies, tally->max_copies);
}

int64
bf_tally_copies(const Tally *tally, uint64 hash)
{
	size_t slot = find_slot(tally->slots, tally->nslots, hash);

	return tally->slots[slot] == 0 ? 0 : tally->copies[slot];
}

void
bf_tally_list(const Tally *tally, BfEntries *entries)
{
	BfEntry *items = bf_entries_reserve(entries, tally->ndistinct + 1);
	size_t length = 0;

	for (size_t slot = 0; slot <= tally->nslots; slot++)
	{
		items[length] =
			(BfEntry){slot == tally->nslots ? 0 : tally->slots[slot],
					  tally->copies != NULL ? tally->copies[slot] : 1};
		length += tally->slots[slot] != 0;
	}
	entries->length = length;
}
