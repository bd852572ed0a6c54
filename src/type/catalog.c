/*
 * catalog.c
 *	  Recognises the extension's own SQL objects.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/transam.h"
#include "catalog/pg_type.h"
#include "nodes/pg_list.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "type/catalog.h"

bool
bf_function_is(Oid function, PGFunction address)
{
	FmgrInfo info;

	if (function < FirstNormalObjectId)
		return false;
	fmgr_info(function, &info);
	return info.fn_addr == address;
}

static bool
type_reads_with(Oid type, PGFunction address)
{
	Oid input;
	Oid parameter;

	getTypeInputInfo(type, &input, &parameter);
	return bf_function_is(input, address);
}

bool
bf_is_filter_type(Oid type)
{
	return type_reads_with(type, bloomfilter_in) ||
		   type_reads_with(type, bloomfilter_counting_in);
}

bool
bf_is_bloomkey_type(Oid type)
{
	return type_reads_with(type, bloomfilter_key_in);
}

bool
bf_is_untyped_type(Oid type)
{
	return type_reads_with(type, bloomfilter_untyped_in);
}

bool
bf_type_is_named(Oid type, const char *name)
{
	HeapTuple tuple = SearchSysCache1(TYPEOID, ObjectIdGetDatum(type));
	bool matches;

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for type %u", type);
	matches =
		strcmp(NameStr(((Form_pg_type) GETSTRUCT(tuple))->typname), name) == 0;
	ReleaseSysCache(tuple);
	return matches;
}

Oid
bf_argument_type(FunctionCallInfo fcinfo, int argno)
{
	Oid type = get_fn_expr_argtype(fcinfo->flinfo, argno);

	if (!OidIsValid(type))
		ereport(ERROR, (errcode(ERRCODE_INDETERMINATE_DATATYPE),
						errmsg("could not determine the type of the key")));
	return type;
}

bool
bf_match_membership(Oid function, List *args, Node **key, Node **filter)
{
	int key_argno;

	if (list_length(args) != 2)
		return false;
	if (bf_function_is(function, bloomfilter_contained))
		key_argno = 0;
	else if (bf_function_is(function, bloomfilter_contains))
		key_argno = 1;
	else
		return false;
	*key = list_nth(args, key_argno);
	*filter = list_nth(args, 1 - key_argno);
	return true;
}
