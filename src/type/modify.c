/*
 * modify.c
 *	  Adds keys to a filter, removes them from a counting one, and shrinks one.
 *
 * All the keys are hashed first, and then applied to a copy of the filter.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/array.h"
#include "utils/arrayaccess.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "filter/combine.h"
#include "filter/shrink.h"
#include "filter/sizing.h"
#include "type/bag.h"
#include "type/catalog.h"
#include "type/cut_names.h"
#include "type/key.h"
#include "type/parameters.h"
#include "type/value.h"

typedef struct ModifySite
{
	KeyHasher *hasher;
	int16 key_length; /* these three only for an array of keys */
	bool key_by_value;
	char key_alignment;
	bool has_warned;
} ModifySite;

typedef struct Keys
{
	BfSignature signature;
	HashBag bag;
	size_t ncut_names; /* see cut_names.h */
} Keys;

static ModifySite *
get_site(FunctionCallInfo fcinfo, bool is_array)
{
	ModifySite *site = fcinfo->flinfo->fn_extra;
	MemoryContext caller;
	Oid type;

	if (site != NULL)
		return site;
	type = bf_argument_type(fcinfo, 1);
	caller = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);
	site = palloc0(sizeof(ModifySite));
	if (is_array)
	{
		type = get_base_element_type(type);
		get_typlenbyvalalign(type, &site->key_length, &site->key_by_value,
							 &site->key_alignment);
	}
	site->hasher = bf_key_hasher(type, PG_GET_COLLATION());
	MemoryContextSwitchTo(caller);
	return fcinfo->flinfo->fn_extra = site;
}

static inline void
append_key(Keys *keys, KeyHasher *hasher, Datum key, MemoryContext context)
{
	keys->bag.hashes[keys->bag.count++] = bf_key_hash(hasher, key);
	keys->ncut_names += hasher->may_be_cut;
	if (unlikely(!bf_signature_equal(keys->signature, hasher->signature)))
		bf_adopt_key_class(&keys->signature, hasher->signature, context);
}

static void
hash_elements(const ModifySite *site, AnyArrayType *array, Keys *keys)
{
	int nelements = ArrayGetNItems(AARR_NDIM(array), AARR_DIMS(array));
	MemoryContext scratch = AllocSetContextCreate(
		CurrentMemoryContext, "bloom keys", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller;
	array_iter iterator;

	bf_bag_init(&keys->bag, nelements, 1, NULL);
	caller = MemoryContextSwitchTo(scratch);
	array_iter_setup(&iterator, array);
	for (int i = 0; i < nelements; i++)
	{
		bool isnull;
		Datum key = array_iter_next(&iterator, &isnull, i, site->key_length,
									site->key_by_value, site->key_alignment);

		if (!isnull)
			append_key(keys, site->hasher, key, caller);
		if (i % BF_BATCH == 0)
		{
			CHECK_FOR_INTERRUPTS();
			MemoryContextReset(scratch);
		}
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
}

/* Hashes the second argument.  Returns false if it holds no key. */
static bool
hash_keys(FunctionCallInfo fcinfo, bool is_array, Keys *keys)
{
	ModifySite *site = get_site(fcinfo, is_array);

	bf_require_filter(fcinfo, 0);
	if (PG_ARGISNULL(1))
		return false;
	keys->signature = bf_no_keys;
	keys->ncut_names = 0;
	if (is_array)
		hash_elements(site, PG_GETARG_ANY_ARRAY_P(1), keys);
	else
	{
		bf_bag_init(&keys->bag, 1, 1, NULL);
		append_key(keys, site->hasher, PG_GETARG_DATUM(1),
				   CurrentMemoryContext);
	}
	return keys->bag.count > 0;
}

/* They are never removed, as the name may have been added without one. */
static void
append_marks(Keys *keys)
{
	HashBag *bag = &keys->bag;

	bag->capacity = bag->count + keys->ncut_names;
	bag->hashes = repalloc_huge(bag->hashes, bag->capacity * sizeof(uint64));
	while (bag->count < bag->capacity)
		bag->hashes[bag->count++] = BF_CUT_NAME_MARK;
}

/* In a growing filter, a key that is already present must use no room. */
static void
keep_new_keys(const BfFilter *filter, HashBag *bag)
{
	size_t nkept = 0;

	for (size_t done = 0; done < bag->count; done += BF_BATCH)
	{
		const uint64 *batch = bag->hashes + done;
		int length = bf_batch_length(bag->count - done);
		uint16 hits[BF_BATCH];
		int nhits = bf_probe(filter, batch, length, hits);

		CHECK_FOR_INTERRUPTS();
		for (int i = 0, hit = 0; i < length; i++)
		{
			if (hit < nhits && hits[hit] == i)
				hit++;
			else
				bag->hashes[nkept++] = batch[i];
		}
	}
	bag->count = nkept;
	bf_bag_visit_distinct(bag, NULL, NULL);
}

static Datum
add_keys(FunctionCallInfo fcinfo, bool is_array)
{
	ModifySite *site = get_site(fcinfo, is_array);
	BfFilter filter;
	bytea *value;
	Keys keys;
	bool may_warn;

	if (!hash_keys(fcinfo, is_array, &keys))
		return PG_GETARG_DATUM(0);
	if (keys.ncut_names > 0)
		append_marks(&keys);
	value = bf_value_open_copy(PG_GETARG_DATUM(0), &filter);
	if (!bf_has_shape(&filter))
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("cannot add to a bloom filter that has no shape"),
			 errdetail("It comes from an aggregate that saw no key."),
			 errhint("Give it one with %sbloom_empty(capacity, rate) | filter.",
					 filter.is_counting ? "counting_" : "")));
	bf_check_key_class(filter.signature, keys.signature);
	filter.signature = keys.signature;
	may_warn = !bf_grows(&filter) && bf_may_warn(&site->has_warned, &filter);
	if (bf_grows(&filter))
	{
		keep_new_keys(&filter, &keys.bag);
		bf_check_size(bf_reserve(&filter, keys.bag.count));
		value = bf_value_update(value, &filter);
	}
	bf_check_size(bf_add(&filter, keys.bag.hashes, keys.bag.count));
	bf_sort_layers(&filter);
	value = bf_value_update(value, &filter);
	if (may_warn)
		bf_warn_if_overfull(&site->has_warned, &filter, OVERFULL_BY_KEYS);
	PG_RETURN_BYTEA_P(value);
}

static Datum
remove_keys(FunctionCallInfo fcinfo, bool is_array)
{
	BfFilter filter;
	bytea *value;
	Keys keys;
	BfStatus status;

	if (!hash_keys(fcinfo, is_array, &keys))
		return PG_GETARG_DATUM(0);
	value = bf_value_open_copy(PG_GETARG_DATUM(0), &filter);
	bf_check_key_class(filter.signature, keys.signature);
	status = bf_remove(&filter, keys.bag.hashes, keys.bag.count);
	if (status == BF_KEY_IS_ABSENT)
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("cannot remove a key that is not in the bloom filter"),
			 errhint(
				 "Remove a key only as often as it was added. Removing a false positive would erase other keys.")));
	bf_check_size(status);
	PG_RETURN_BYTEA_P(bf_value_update(value, &filter));
}

PG_FUNCTION_INFO_V1(bloomfilter_add);
Datum
bloomfilter_add(PG_FUNCTION_ARGS)
{
	return add_keys(fcinfo, false);
}

PG_FUNCTION_INFO_V1(bloomfilter_add_all);
Datum
bloomfilter_add_all(PG_FUNCTION_ARGS)
{
	return add_keys(fcinfo, true);
}

PG_FUNCTION_INFO_V1(bloomfilter_remove);
Datum
bloomfilter_remove(PG_FUNCTION_ARGS)
{
	return remove_keys(fcinfo, false);
}

PG_FUNCTION_INFO_V1(bloomfilter_remove_all);
Datum
bloomfilter_remove_all(PG_FUNCTION_ARGS)
{
	return remove_keys(fcinfo, true);
}

PG_FUNCTION_INFO_V1(bloomfilter_shrink);
Datum
bloomfilter_shrink(PG_FUNCTION_ARGS)
{
	BfFilter filter;
	double rate;

	bf_require_filter(fcinfo, 0);
	bf_value_open(PG_GETARG_DATUM(0), &filter);
	rate = PG_NARGS() == 2 ? bf_get_rate(fcinfo, 1) : filter.rate;
	if (rate == 0 && filter.nlayers > 0)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("cannot shrink a bloom filter that has no rate"),
				 errhint("Give one, as in bloom_shrink(filter, rate).")));
	if (bf_shrink(&filter, rate) == BF_UNFIT_KIND)
		ereport(
			ERROR,
			(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			 errmsg("cannot shrink a ribbon or quotient filter"),
			 errhint(
				 "Build it again from its keys, without a capacity or with a higher rate.")));
	PG_RETURN_BYTEA_P(bf_value_create(&filter));
}
