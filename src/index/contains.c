/*
 * contains.c
 *	  bloom_index_contains().
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "index/access.h"
#include "index/index_reader.h"
#include "index/situation.h"
#include "type/cut_names.h"
#include "type/key.h"

typedef struct ContainsSite
{
	KeyHasher *hasher;
	bool may_equal_name;

	Situation situation; /* zeroed unless the rest is valid */
	MemoryContext context;
	List *readers;
	size_t budget;
} ContainsSite;

static ContainsSite *
get_site(FunctionCallInfo fcinfo)
{
	ContainsSite *site = fcinfo->flinfo->fn_extra;

	if (likely(site != NULL))
		return site;
	site =
		MemoryContextAllocZero(fcinfo->flinfo->fn_mcxt, sizeof(ContainsSite));
	site->hasher = bf_argument_hasher(fcinfo, 1);
	site->may_equal_name = bf_argument_may_equal_name(fcinfo, 1);
	site->context = AllocSetContextCreate(
		fcinfo->flinfo->fn_mcxt, "bloomfilter probes", ALLOCSET_DEFAULT_SIZES);
	return fcinfo->flinfo->fn_extra = site;
}

static void
open_readers(ContainsSite *site, Oid index)
{
	List *leaves = bf_acquire_index(index, GetActiveSnapshot());
	MemoryContext caller;
	ListCell *cell;

	MemoryContextReset(site->context);
	caller = MemoryContextSwitchTo(site->context);
	site->readers = NIL;
	site->budget = get_hash_memory_limit();
	foreach(cell, leaves)
	{
		Relation leaf = index_open(lfirst_oid(cell), NoLock);

		site->readers =
			lappend(site->readers, bf_index_reader(leaf, &site->budget));
		index_close(leaf, NoLock);
	}
	MemoryContextSwitchTo(caller);
}

static void
bring_up_to_date(ContainsSite *site, Oid index)
{
	Situation now = bf_current_situation(index);
	bool has_same_access = bf_has_same_access(&now, &site->situation);
	ListCell *cell;

	if (likely(bf_is_same_situation(&now, &site->situation)))
		return;
	site->situation = (Situation){0};
	if (!has_same_access)
		open_readers(site, index);
	else
	{
		foreach(cell, site->readers)
			bf_refresh_reader(lfirst(cell));
	}
	site->situation = now;
}

static bool
any_reader_holds(const ContainsSite *site, uint64 hash)
{
	ListCell *cell;

	foreach(cell, site->readers)
	{
		IndexReader *reader = lfirst(cell);

		bf_check_key_class(reader->shape.filter.signature,
						   site->hasher->signature);
		if (bf_index_holds(reader, hash))
			return true;
	}
	return false;
}

PG_FUNCTION_INFO_V1(bloomfilter_index_contains);
Datum
bloomfilter_index_contains(PG_FUNCTION_ARGS)
{
	ContainsSite *site = get_site(fcinfo);
	Datum key = PG_GETARG_DATUM(1);
	uint64 hash = bf_key_hash(site->hasher, key);

	bring_up_to_date(site, PG_GETARG_OID(0));
	PG_RETURN_BOOL(any_reader_holds(site, hash) ||
				   (site->may_equal_name && bf_hash_as_cut_name(key, &hash) &&
					any_reader_holds(site, BF_CUT_NAME_MARK) &&
					any_reader_holds(site, hash)));
}
