/*
 * toast_cache.c
 *	  What one query has read of toasted filters, shared by all that probe them.
 *
 * A toasted filter is known by all the bytes of its datum, never by its
 * address, which successive rows reuse.  The cache is found by its memory
 * context, which is the same for every expression of a query, in whatever
 * partition or subplan.
 *
 * What was read stays until the budget is spent.  Nothing is evicted: a nested
 * loop goes round its filters, so the oldest is always the next to be needed.
 * Beyond the budget, a filter stays only while someone holds it.
 */
#include "postgres.h"

#include "access/detoast.h"
#include "lib/ilist.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "filter/bloom_cells.h"
#include "type/toast_cache.h"

typedef struct ToastedSlot
{
	uint64 datum_hash;
	ToastedFilter *toasted;
	char status;
} ToastedSlot;

#define SH_PREFIX toasted_table
#define SH_ELEMENT_TYPE ToastedSlot
#define SH_KEY_TYPE uint64
#define SH_KEY datum_hash
#define SH_HASH_KEY(table, key) ((uint32) (key))
#define SH_EQUAL(table, a, b) ((a) == (b))
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

struct ToastCache
{
	MemoryContext context;
	toasted_table_hash *table;
	size_t budget; /* what is left of it */
	dlist_node link;
	MemoryContextCallback unlink;
};

/* One for each query that is running and has probed a toasted filter. */
static dlist_head live_caches = DLIST_STATIC_INIT(live_caches);

static void
unlink_cache(void *cache)
{
	dlist_delete(&((ToastCache *) cache)->link);
}

ToastCache *
bf_toast_cache(MemoryContext context)
{
	ToastCache *cache;
	dlist_iter live;

	dlist_foreach(live, &live_caches)
	{
		cache = dlist_container(ToastCache, link, live.cur);
		if (cache->context == context)
			return cache;
	}
	cache = MemoryContextAllocZero(context, sizeof(ToastCache));
	cache->context = context;
	cache->budget = get_hash_memory_limit();
	cache->table = toasted_table_create(context, 16, NULL);
	cache->unlink = (MemoryContextCallback){unlink_cache, cache};
	MemoryContextRegisterResetCallback(context, &cache->unlink);
	dlist_push_head(&live_caches, &cache->link);
	return cache;
}

static bool
charge_budget(ToastCache *cache, size_t size)
{
	if (size > cache->budget)
		return false;
	cache->budget -= size;
	return true;
}

ToastedFilter *
bf_hold_toasted(ToastCache *cache, const bytea *datum)
{
	size_t datum_size = VARSIZE_ANY(datum);
	size_t entry_size = offsetof(ToastedFilter, datum) + datum_size;
	uint64 datum_hash = bf_hash_bytes(datum, datum_size);
	ToastedSlot *slot = toasted_table_lookup(cache->table, datum_hash);
	ToastedFilter *toasted;
	bool found;

	if (slot != NULL && bf_is_toasted_of(slot->toasted, datum))
	{
		slot->toasted->nholders++;
		return slot->toasted;
	}

	toasted = MemoryContextAllocZero(cache->context, entry_size);
	toasted->size = toast_raw_datum_size(PointerGetDatum(datum)) - VARHDRSZ;
	toasted->nholders = 1;
	toasted->datum_hash = datum_hash;
	toasted->datum_size = datum_size;
	memcpy(toasted->datum, datum, datum_size);

	/* If another datum has the same hash, this one is not shared. */
	if (slot != NULL)
		return toasted;
	toasted_table_insert(cache->table, datum_hash, &found)->toasted = toasted;
	toasted->is_listed = true;

	/* The factor covers the table, the filter's header and allocation slack. */
	toasted->is_kept = charge_budget(cache, 2 * (entry_size + BF_BLOCK_BYTES));
	return toasted;
}

void
bf_release_toasted(ToastCache *cache, ToastedFilter *toasted)
{
	Assert(toasted->nholders > 0);
	if (--toasted->nholders > 0 || toasted->whole_is_kept)
		return;
	if (toasted->whole != NULL)
		pfree(toasted->whole);
	toasted->whole = NULL;
	if (toasted->is_kept)
	{
		/* If it cannot be kept whole, only a long run of probes repays that. */
		if (toasted->size > cache->budget)
			toasted->slice_cost = 0;
		return;
	}
	if (toasted->is_listed)
		toasted_table_delete(cache->table, toasted->datum_hash);
	if (toasted->header != NULL)
		pfree(toasted->header);
	pfree(toasted);
}

void
bf_read_toasted_whole(ToastCache *cache, ToastedFilter *toasted, bytea *datum)
{
	MemoryContext caller = MemoryContextSwitchTo(cache->context);

	Assert(toasted->nholders > 0 && toasted->whole == NULL);
	toasted->whole = detoast_attr(datum);
	MemoryContextSwitchTo(caller);
	toasted->whole_is_kept =
		toasted->is_kept &&
		charge_budget(cache, GetMemoryChunkSpace(toasted->whole));
}
