/*
 * match.c
 *	  Asks an index whether any row may satisfy some equalities.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/array.h"
#include "utils/lsyscache.h"

#include "index/index_key.h"
#include "index/index_reader.h"
#include "index/match.h"
#include "type/key_class.h"

/* Lists for several columns multiply.  Past this many keys, we give up. */
#define MAX_COMBINATIONS 100000

/* The values that one column is compared with.  None is NULL. */
typedef struct Choices
{
	Datum *values;
	int count;
} Choices;

static Choices
choices_of(const ScanKeyData *key)
{
	Choices choices = {(Datum *) &key->sk_argument, 1};
	ArrayType *array;
	bool *isnull;
	int nelements;
	int16 length;
	bool by_value;
	char alignment;

	if (key->sk_flags & SK_ISNULL)
		return (Choices){NULL, 0};
	if (!(key->sk_flags & SK_SEARCHARRAY))
		return choices;

	array = DatumGetArrayTypeP(key->sk_argument);
	get_typlenbyvalalign(ARR_ELEMTYPE(array), &length, &by_value, &alignment);
	deconstruct_array(array, ARR_ELEMTYPE(array), length, by_value, alignment,
					  &choices.values, &isnull, &nelements);
	choices.count = 0;
	for (int i = 0; i < nelements; i++)
	{
		if (!isnull[i])
			choices.values[choices.count++] = choices.values[i];
	}
	return choices;
}

static bool
holds_a_combination(Relation index, const Oid *types, const Choices *choices,
					int ncolumns, int ncombinations)
{
	IndexReader *reader = bf_index_reader(index, NULL);
	Datum values[INDEX_MAX_KEYS] = {0};
	bool isnull[INDEX_MAX_KEYS] = {0};
	KeyHasher *hasher;

	if (bf_is_outdated(index, &reader->shape))
		return true;
	hasher = bf_index_hasher(index, types);
	for (int combination = 0; combination < ncombinations; combination++)
	{
		uint64 hash;

		CHECK_FOR_INTERRUPTS();
		for (int i = 0, rest = combination; i < ncolumns; i++)
		{
			values[i] = choices[i].values[rest % choices[i].count];
			rest /= choices[i].count;
		}
		bf_hash_columns(hasher, ncolumns, values, isnull, &hash);

		/* A binary cast, as from integer to oid, can change the class. */
		if (!bf_takes_key_class(reader->shape.filter.signature,
								hasher->signature) ||
			bf_index_holds(reader, hash))
			return true;
	}

	/* Hashing may just have learned of an altered type. */
	return bf_is_outdated(index, &reader->shape);
}

bool
bf_index_may_match(Relation index, const ScanKeyData *keys, int nkeys)
{
	Choices choices[INDEX_MAX_KEYS] = {0};
	Oid types[INDEX_MAX_KEYS] = {InvalidOid};
	int ncolumns = RelationGetDescr(index)->natts;
	double ncombinations = 1;

	/* Of several conditions on one column, the narrowest will do. */
	for (int i = 0; i < nkeys; i++)
	{
		int column = keys[i].sk_attno - 1;
		Choices own = choices_of(&keys[i]);

		if (own.count == 0)
			return false;
		if (choices[column].count == 0 || own.count < choices[column].count)
		{
			choices[column] = own;
			types[column] = keys[i].sk_subtype;
		}
	}
	for (int i = 0; i < ncolumns; i++)
	{
		if (choices[i].count == 0)
			return true;
		ncombinations *= choices[i].count;
	}
	return ncombinations > MAX_COMBINATIONS ||
		   holds_a_combination(index, types, choices, ncolumns,
							   (int) ncombinations);
}
