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

#include "join/join_coder.h"
#include "join/join_plan.h"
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
bf_codes_any_values(List *equality, Oid consumer_type, Oid source_type)
{
	Oid left;
	Oid right;

	/* A conflict of collations is reported only when a value is hashed. */
	if (type_is_collatable(consumer_type) &&
		!OidIsValid(list_nth_oid(equality, EQUALITY_COLLATION)))
		return false;
	return bf_has_own_coder(equality) ||
		   (get_op_hash_functions(list_nth_oid(equality, EQUALITY_OPERATOR),
								  &left, &right) &&
			function_hashes_any_value(left, consumer_type) &&
			function_hashes_any_value(right, source_type));
}

bool
bf_workers_can_code(List *equalities)
{
	ListCell *cell;

	foreach(cell, equalities)
	{
		Oid left;
		Oid right;

		if (get_op_hash_functions(list_nth_oid(lfirst(cell), EQUALITY_OPERATOR),
								  &left, &right) &&
			(func_parallel(left) != PROPARALLEL_SAFE ||
			 func_parallel(right) != PROPARALLEL_SAFE))
			return false;
	}
	return true;
}
