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
#include "nodes/nodeFuncs.h"
#include "utils/date.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "join/join_coder.h"
#include "join/join_plan.h"
#include "join/key_set.h"
#include "scan/operators.h"
#include "scan/plan_nodes.h"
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
function_hasher(Oid opno, Oid collation, KeySide side)
{
	FunctionHasher *hasher = palloc0(sizeof(FunctionHasher));
	Oid functions[2];

	if (!get_op_hash_functions(opno, &functions[CONSUMER_SIDE],
							   &functions[SOURCE_SIDE]))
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
function_coder(Oid opno, Oid collation, KeySide side)
{
	Coder coder = {.hasher = function_hasher(opno, collation, side), .cost = 8};
	Oid types[2];

	op_input_types(opno, &types[CONSUMER_SIDE], &types[SOURCE_SIDE]);
	coder.type_length = get_typlen(types[side]);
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

/*
 * These code a time as the type with which the operator compares it.  One that
 * overflows equals nothing, so its code does not matter.
 */
static uint64
hash_time(KeyHasher *hasher, Datum value)
{
	return bf_hash_word(DatumGetTimestamp(value));
}

static uint64
hash_date_as_timestamp(KeyHasher *hasher, Datum value)
{
	int overflow;

	return bf_hash_word(
		date2timestamp_opt_overflow(DatumGetDateADT(value), &overflow));
}

static uint64
hash_date_as_timestamptz(KeyHasher *hasher, Datum value)
{
	int overflow;

	return bf_hash_word(
		date2timestamptz_opt_overflow(DatumGetDateADT(value), &overflow));
}

static uint64
hash_timestamp_as_timestamptz(KeyHasher *hasher, Datum value)
{
	int overflow;

	return bf_hash_word(timestamp2timestamptz_opt_overflow(
		DatumGetTimestamp(value), &overflow));
}

/* For one side of an equality between two types of time. */
static Coder
time_coder(Oid type, Oid other_type)
{
	static KeyHasher as_it_is = {.hash = hash_time};
	static KeyHasher date_in_utc = {.hash = hash_date_as_timestamp};
	static KeyHasher date_in_zone = {.hash = hash_date_as_timestamptz};
	static KeyHasher time_in_zone = {.hash = hash_timestamp_as_timestamptz};
	Coder coder = {&as_it_is, get_typlen(type), .cost = 4};

	if (other_type == TIMESTAMPTZOID)
	{
		coder.hasher = type == DATEOID ? &date_in_zone : &time_in_zone;
		coder.cost = 100;
	}
	else if (type == DATEOID)
		coder.hasher = &date_in_utc;
	return coder;
}

/* Returns false if only the operator's hash function will do. */
static bool
find_own_coder(List *equality, KeySide side, Coder *coder)
{
	static KeyHasher padded = {.hash = hash_padded};
	Oid opno = list_nth_oid(equality, EQUALITY_OPERATOR);
	Oid collation = list_nth_oid(equality, EQUALITY_COLLATION);
	Oid types[2];

	op_input_types(opno, &types[CONSUMER_SIDE], &types[SOURCE_SIDE]);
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
		case F_CASH_EQ:
		case F_DATE_EQ:
		case F_TIME_EQ:
		case F_TIMESTAMP_EQ:
		case F_TIMESTAMPTZ_EQ:
			*coder = (Coder){.type_length = get_typlen(types[side])};
			return true;
		case F_DATE_EQ_TIMESTAMP:
		case F_DATE_EQ_TIMESTAMPTZ:
		case F_TIMESTAMP_EQ_DATE:
		case F_TIMESTAMP_EQ_TIMESTAMPTZ:
		case F_TIMESTAMPTZ_EQ_DATE:
		case F_TIMESTAMPTZ_EQ_TIMESTAMP:
			*coder = time_coder(types[side], types[!side]);
			return true;
		case F_UUID_EQ:
			*coder = bf_stored_coder(UUIDOID);
			return true;
		case F_BITEQ:
		case F_VARBITEQ:
		case F_BYTEAEQ:
			*coder = bf_stored_coder(BYTEAOID);
			return true;
		case F_TEXTEQ:
			*coder = bf_stored_coder(BYTEAOID);
			return bf_collation_is_bytewise(collation);
		case F_BPCHAREQ:
			*coder = bf_stored_coder(BYTEAOID);
			coder->hasher = &padded;
			return bf_collation_is_bytewise(collation);
		default:
			return false;
	}
}

bool
bf_has_own_coder(List *equality)
{
	Coder coder;

	return find_own_coder(equality, CONSUMER_SIDE, &coder);
}

Coder
bf_join_coder(List *equality, KeySide side)
{
	Coder coder;

	if (find_own_coder(equality, side, &coder))
		return coder;
	return function_coder(list_nth_oid(equality, EQUALITY_OPERATOR),
						  list_nth_oid(equality, EQUALITY_COLLATION), side);
}

bool
bf_codes_are_integers(List *equalities)
{
	return list_length(equalities) == 1 &&
		   bf_join_coder(linitial(equalities), SOURCE_SIDE).hasher == NULL;
}

double
bf_hashing_cost(List *equalities, List *keys, KeySide side)
{
	double cost = 0;
	ListCell *equality;
	ListCell *cell;

	forboth(equality, equalities, cell, keys)
	{
		Node *key = lfirst(cell);
		Coder coder = bf_join_coder(lfirst(equality), side);

		cost += bf_code_cost(
			&coder, coder.size_cost == 0
						? 0
						: get_typavgwidth(exprType(key), exprTypmod(key)));
	}
	return cost;
}

double
bf_coding_cost(List *equalities, List *keys, KeySide side)
{
	double cost = bf_hashing_cost(equalities, keys, side);
	ListCell *cell;

	foreach(cell, keys)
		cost += bf_key_cost(lfirst(cell));
	return cost;
}

static int
look_up_in_key_set(const void *set, uint64 *codes, int ncodes, uint16 *hits)
{
	return bf_key_set_look_up(set, codes, ncodes, hits);
}

KeyTest
bf_join_key_test(List *equalities, List *keys, KeySide side, RowLayout *layout,
				 ExprContext *expression_context)
{
	int nparts = list_length(keys);
	KeyPart *parts = palloc0(nparts * sizeof(KeyPart));

	Assert(nparts > 0 && nparts == list_length(equalities));
	for (int i = 0; i < nparts; i++)
	{
		Node *key = list_nth(keys, i);
		Var *column = bf_as_column(key);

		if (column != NULL)
			parts[i].column = bf_column(layout, column->varattno);
		else
			parts[i].expression =
				bf_key_expression(key, layout, expression_context);
		parts[i].coder = bf_join_coder(list_nth(equalities, i), side);
	}
	return (KeyTest){.nparts = nparts,
					 .parts = parts,
					 .is_row = nparts > 1,
					 .look_up = look_up_in_key_set};
}
