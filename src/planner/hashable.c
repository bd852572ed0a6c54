/*
 * hashable.c
 *	  Finds the join keys that can be hashed whatever their value.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_language.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
#include "utils/typcache.h"

#include "planner/hashable.h"

static bool function_hashes_any_value(Oid function, Oid type);

static bool
type_hashes_any_value(Oid type)
{
	Oid function = lookup_type_cache(type, TYPECACHE_HASH_PROC)->hash_proc;

	return OidIsValid(function) && function_hashes_any_value(function, type);
}

static bool
fields_hash_any_value(Oid type)
{
	TupleDesc fields = lookup_rowtype_tupdesc(type, -1);
	bool result = true;

	for (int i = 0; result && i < fields->natts; i++)
		result = TupleDescAttr(fields, i)->attisdropped ||
				 type_hashes_any_value(TupleDescAttr(fields, i)->atttypid);
	ReleaseTupleDesc(fields);
	return result;
}

/* One written in SQL may be partial, and would be too slow to gain anyway. */
static bool
function_hashes_any_value(Oid function, Oid type)
{
	HeapTuple tuple;
	Oid language;

	check_stack_depth();
	type = getBaseType(type);
	switch (function)
	{
		case F_HASH_ARRAY:
			return type_hashes_any_value(get_element_type(type));
		case F_HASH_RANGE:
			return type_hashes_any_value(get_range_subtype(type));
		case F_HASH_MULTIRANGE:
			return type_hashes_any_value(get_multirange_range(type));
		case F_HASH_RECORD:
			return type != RECORDOID && fields_hash_any_value(type);
		default:
			break;
	}
	tuple = SearchSysCache1(PROCOID, ObjectIdGetDatum(function));
	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for function %u", function);
	language = ((Form_pg_proc) GETSTRUCT(tuple))->prolang;
	ReleaseSysCache(tuple);
	return language == INTERNALlanguageId || language == ClanguageId;
}

bool
bf_hashes_any_value(Oid opno, Oid type, Oid collation)
{
	Oid function;

	/* A conflict of collations is reported only when a value is hashed. */
	if (type_is_collatable(type) && !OidIsValid(collation))
		return false;
	return get_op_hash_functions(opno, &function, NULL) &&
		   function_hashes_any_value(function, type);
}
