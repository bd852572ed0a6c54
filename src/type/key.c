/*
 * key.c
 *	  Finds the hasher for a type, and explains why a key is refused.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "type/catalog.h"
#include "type/key.h"
#include "type/key_bloomkey.h"
#include "type/key_compound.h"
#include "type/key_scalar.h"

/*
 * An expression that is the same for equal values in every session, or NULL.
 * Most types' text is not: it depends on settings, or on how a value was typed.
 */
static const char *
suggested_key(Oid type)
{
	switch (type)
	{
		case JSONOID:
			return "key::jsonb";
		case MONEYOID:
			return "cash_send(key)";
		case BITOID:
		case CHAROID:
		case MACADDR8OID:
		case PG_LSNOID:
		case TIDOID:
		case TIMETZOID:
		case VARBITOID:
		case XID8OID:
			return "key::text";
		case DATERANGEOID:
		case INT4RANGEOID:
		case INT8RANGEOID:
		case NUMRANGEOID:
		case TSRANGEOID:
		case TSTZRANGEOID:
			return "bloom_key(lower(key), upper(key), lower_inc(key), upper_inc(key))";
		default:
			break;
	}
	if (type_is_enum(type))
		return "key::text";
	if (get_typlen(type) == -1 && bf_type_is_named(type, "citext"))
		return "lower(key::text COLLATE \"default\")";
	return NULL;
}

static int
hint_at_key(Oid type)
{
	if (suggested_key(type) == NULL)
		return 0;
	return errhint(
		type_is_enum(type)
			? "Use %s instead, both to build and to probe, and build the filter again if a label is renamed."
			: "Use %s instead, both to build and to probe.",
		suggested_key(type));
}

static void __attribute__((noreturn)) report_not_a_key(Oid type)
{
	if (bf_is_filter_type(type))
		ereport(
			ERROR,
			(errcode(ERRCODE_DATATYPE_MISMATCH),
			 errmsg("a bloom filter cannot be a key"),
			 errhint(
				 "Combine filters with bloom_union(), bloom_union_agg() or bloom_intersection().")));
	ereport(
		ERROR,
		(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
		 errmsg("type %s cannot be a bloom filter key", format_type_be(type)),
		 errdetail(
			 "A stored filter needs an equality that no label, locale or code can change."),
		 hint_at_key(type)));
}

static KeyHasher *
make_hasher(Oid type, Oid collation, int depth)
{
	KeyHasher *scalar;

	CHECK_FOR_INTERRUPTS();
	type = getBaseType(type);
	scalar = bf_scalar_hasher(type, collation);
	if (scalar != NULL)
		return scalar;
	if (type_is_rowtype(type))
		return bf_row_hasher(type, depth, make_hasher);
	if (type_is_array(type))
		return bf_array_hasher(get_element_type(type), collation, depth,
							   make_hasher);
	if (bf_is_untyped_type(type))
		return bf_scalar_hasher(TEXTOID, collation);
	if (bf_is_bloomkey_type(type))
		return bf_bloomkey_hasher();
	report_not_a_key(type);
}

KeyHasher *
bf_key_hasher(Oid type, Oid collation)
{
	return make_hasher(type, collation, 0);
}

KeyHasher *
bf_parts_hasher(int nparts, const Oid *types, const Oid *collations)
{
	return bf_separate_row_hasher(nparts, types, collations, make_hasher);
}

static KeyHasher *
make_lenient_hasher(Oid type, Oid collation, int depth)
{
	KeyHasher *hasher = make_hasher(type, collation, depth);

	hasher->is_lenient = true;
	return hasher;
}

KeyHasher *
bf_lenient_hasher(int nvalues, const Oid *types, const Oid *collations)
{
	return nvalues == 1 ? make_lenient_hasher(types[0], collations[0], 0)
						: bf_separate_row_hasher(nvalues, types, collations,
												 make_lenient_hasher);
}

KeyHasher *
bf_argument_hasher(FunctionCallInfo fcinfo, int argno)
{
	Oid type = bf_argument_type(fcinfo, argno);
	MemoryContext caller = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);
	KeyHasher *hasher = bf_key_hasher(type, PG_GET_COLLATION());

	MemoryContextSwitchTo(caller);
	return hasher;
}
