/*
 * join_coder.c
 *	  Chooses how a join's key is coded.
 *
 * The choice goes by the operator's function and never by the column's type:
 * only the function says which values are equal.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "fmgr.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "join/join_coder.h"
#include "scan/operators.h"
#include "type/key_atoms.h"

typedef struct FunctionHasher
{
	KeyHasher base;
	FmgrInfo function;
	Oid collation;
} FunctionHasher;

static uint64
hash_by_function(KeyHasher *hasher, Datum value)
{
	FunctionHasher *own = (FunctionHasher *) hasher;

	return bf_hash_word(DatumGetUInt32(
		FunctionCall1Coll(&own->function, own->collation, value)));
}

/* The join's own hash function, which differs by side if the types do. */
static KeyHasher *
function_hasher(Oid opno, Oid collation, JoinSide side)
{
	FunctionHasher *hasher = palloc0(sizeof(FunctionHasher));
	Oid functions[2];

	if (!get_op_hash_functions(opno, &functions[PROBE_SIDE],
							   &functions[BUILD_SIDE]))
		elog(ERROR, "could not find hash function for hash operator %u", opno);
	fmgr_info(functions[side], &hasher->function);
	hasher->base.hash = hash_by_function;
	hasher->collation = collation;
	return &hasher->base;
}

static uint64
hash_padded(KeyHasher *hasher, Datum value)
{
	BpChar *string = DatumGetBpCharPP(value);

	return bf_hash_bytes(
		VARDATA_ANY(string),
		bf_trimmed_length(VARDATA_ANY(string), VARSIZE_ANY_EXHDR(string)));
}

/* Estimates from measuring the server's hash functions. */
static Coder
function_coder(Oid opno, Oid collation, Oid type, JoinSide side)
{
	Coder coder = {.hasher = function_hasher(opno, collation, side),
				   .type_length = get_typlen(type),
				   .cost = 8};

	if (OidIsValid(collation) && !bf_collation_is_bytewise(collation))
	{
		/* It makes a sort key of the string, and hashes that. */
		coder.cost = 150;
		coder.size_cost = 128;
	}
	else if (coder.type_length == -1)
	{
		coder.cost = 20;
		coder.size_cost = 24;
	}
	return coder;
}

Coder
bf_join_coder(const HashJoin *join, int key, JoinSide side)
{
	static KeyHasher padded = {.hash = hash_padded};
	Oid opno = list_nth_oid(join->hashoperators, key);
	Oid collation = list_nth_oid(join->hashcollations, key);
	Coder bytes = bf_stored_coder(BYTEAOID);
	Oid types[2];

	op_input_types(opno, &types[PROBE_SIDE], &types[BUILD_SIDE]);
	switch (get_opcode(opno))
	{
		case F_INT2EQ:
		case F_INT24EQ:
		case F_INT28EQ:
		case F_INT42EQ:
		case F_INT4EQ:
		case F_INT48EQ:
		case F_INT82EQ:
		case F_INT84EQ:
		case F_INT8EQ:
		case F_OIDEQ:
		case F_ENUM_EQ:
		case F_DATE_EQ:
		case F_TIME_EQ:
		case F_TIMESTAMP_EQ:
		case F_TIMESTAMPTZ_EQ:
			return (Coder){.type_length = get_typlen(types[side])};
		case F_UUID_EQ:
			return bf_stored_coder(UUIDOID);
		case F_BYTEAEQ:
			return bytes;
		case F_TEXTEQ:
			if (bf_collation_is_bytewise(collation))
				return bytes;
			break;
		case F_BPCHAREQ:
			bytes.hasher = &padded;
			if (bf_collation_is_bytewise(collation))
				return bytes;
			break;
		default:
			break;
	}
	return function_coder(opno, collation, types[side], side);
}
