/*
 * bloomkey.c
 *	  bloom_key(), and the input of its type.
 */
#include "postgres.h"

#include "nodes/nodeFuncs.h"
#include "utils/array.h"
#include "utils/lsyscache.h"

#include "filter/format.h"
#include "type/catalog.h"
#include "type/external.h"
#include "type/key.h"
#include "type/key_bloomkey.h"
#include "type/key_compound.h"

static const InputFault *
check_bloomkey(const uint8 *bytes, size_t size)
{
	static const InputFault damaged = {
		0, "The value was damaged, or was not made by bloom_key().", NULL};

	if (size > BF_BLOOMKEY_HASH_SIZE + BF_CHECKSUM_SIZE &&
		bf_ends_with_checksum(bytes, size) &&
		bytes[BF_BLOOMKEY_HASH_SIZE] == BF_CLASS_ROW &&
		bf_signature_is_valid(
			bf_bloomkey_class(bytes, size - BF_CHECKSUM_SIZE)))
		return NULL;
	return &damaged;
}

static const ExternalType bloomkey_type = {"bloomkey", check_bloomkey};

PG_FUNCTION_INFO_V1(bloomfilter_key_in);
Datum
bloomfilter_key_in(PG_FUNCTION_ARGS)
{
	return bf_input_text(fcinfo, &bloomkey_type);
}

PG_FUNCTION_INFO_V1(bloomfilter_key_recv);
Datum
bloomfilter_key_recv(PG_FUNCTION_ARGS)
{
	return bf_input_message(fcinfo, &bloomkey_type);
}

static Datum
make_key(KeyHasher *row, const Datum *values, const bool *isnull)
{
	uint64 hash = bf_hash_parts(row, values, isnull);
	size_t size = VARHDRSZ + BF_BLOOMKEY_HASH_SIZE + row->signature.length;
	bytea *key = palloc(size);

	SET_VARSIZE(key, size);
	bf_store((uint8 *) VARDATA(key), BF_BLOOMKEY_HASH_SIZE, hash);
	memcpy(VARDATA(key) + BF_BLOOMKEY_HASH_SIZE, row->signature.bytes,
		   row->signature.length);
	PG_RETURN_BYTEA_P(key);
}

/* bloom_key(VARIADIC array): each element is a part. */
static Datum
key_of_elements(FunctionCallInfo fcinfo)
{
	ArrayType *array = PG_GETARG_ARRAYTYPE_P(0);
	int nparts = ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array));
	Oid types[BF_MAX_SIGNATURE];
	Oid collations[BF_MAX_SIGNATURE];
	KeyHasher *row;
	Datum *values;
	bool *isnull;
	int16 length;
	bool by_value;
	char alignment;

	/* So many parts are already too many, and the hasher says so. */
	nparts = Min(nparts, BF_MAX_SIGNATURE);
	for (int i = 0; i < nparts; i++)
	{
		types[i] = ARR_ELEMTYPE(array);
		collations[i] = PG_GET_COLLATION();
	}
	row = bf_parts_hasher(nparts, types, collations);
	get_typlenbyvalalign(ARR_ELEMTYPE(array), &length, &by_value, &alignment);
	deconstruct_array(array, ARR_ELEMTYPE(array), length, by_value, alignment,
					  &values, &isnull, &nparts);
	return make_key(row, values, isnull);
}

/* Each argument has its own collation, where the call has only one. */
static KeyHasher *
arguments_hasher(FunctionCallInfo fcinfo)
{
	Oid types[FUNC_MAX_ARGS];
	Oid collations[FUNC_MAX_ARGS];
	MemoryContext caller;
	KeyHasher *row;

	for (int i = 0; i < PG_NARGS(); i++)
	{
		Node *call;

		types[i] = bf_argument_type(fcinfo, i);
		call = fcinfo->flinfo->fn_expr;
		collations[i] =
			IsA(call, FuncExpr)
				? exprCollation(list_nth(((FuncExpr *) call)->args, i))
				: PG_GET_COLLATION();
	}
	caller = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);
	row = bf_parts_hasher(PG_NARGS(), types, collations);
	MemoryContextSwitchTo(caller);
	return row;
}

PG_FUNCTION_INFO_V1(bloomfilter_key);
Datum
bloomfilter_key(PG_FUNCTION_ARGS)
{
	KeyHasher *row = fcinfo->flinfo->fn_extra;
	Datum values[FUNC_MAX_ARGS];
	bool isnull[FUNC_MAX_ARGS];

	if (row == NULL)
	{
		if (get_fn_expr_variadic(fcinfo->flinfo))
		{
			if (PG_ARGISNULL(0))
				PG_RETURN_NULL();
			return key_of_elements(fcinfo);
		}
		row = arguments_hasher(fcinfo);
		fcinfo->flinfo->fn_extra = row;
	}
	for (int i = 0; i < PG_NARGS(); i++)
	{
		values[i] = PG_GETARG_DATUM(i);
		isnull[i] = PG_ARGISNULL(i);
	}
	return make_key(row, values, isnull);
}
