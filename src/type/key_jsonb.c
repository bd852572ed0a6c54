/*
 * key_jsonb.c
 *	  Hashes a jsonb key by its meaning, whatever its storage.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/jsonb.h"

#include "filter/hash.h"
#include "type/key_atoms.h"
#include "type/key_jsonb.h"

/* Keeps values of different JSON types apart.  Part of the stored format. */
enum JsonTag
{
	TAG_NULL = 1,
	TAG_BOOLEAN = 2,
	TAG_NUMBER = 3,
	TAG_STRING = 4,
	TAG_ARRAY = 5,
	TAG_OBJECT = 6
};

static uint64 hash_container(JsonbContainer *container, bool *has_failed);

static uint64
hash_value(const JsonbValue *value, bool *has_failed)
{
	switch (value->type)
	{
		case jbvNull:
			return bf_hash_fold(TAG_NULL, 0);
		case jbvBool:
			return bf_hash_fold(TAG_BOOLEAN, value->val.boolean);
		case jbvNumeric:
			return bf_hash_fold(TAG_NUMBER, bf_hash_numeric(NumericGetDatum(
												value->val.numeric)));
		case jbvString:
			return bf_hash_fold(
				TAG_STRING, bf_hash_string(value->val.string.val,
										   value->val.string.len, has_failed));
		case jbvBinary:
			return hash_container(value->val.binary.data, has_failed);
		default:
			elog(ERROR, "unexpected jsonb value type: %d", (int) value->type);
	}
}

static uint64
hash_container(JsonbContainer *container, bool *has_failed)
{
	JsonbIterator *iterator = JsonbIteratorInit(container);
	JsonbIteratorToken token;
	JsonbValue value;
	uint64 contents = 0;
	uint64 name = 0;

	check_stack_depth();
	while ((token = JsonbIteratorNext(&iterator, &value, true)) != WJB_DONE)
	{
		CHECK_FOR_INTERRUPTS();
		if (token == WJB_ELEM && JsonContainerIsScalar(container))
			return hash_value(&value, has_failed);
		if (token == WJB_ELEM)
			contents = bf_hash_fold(contents, hash_value(&value, has_failed));
		else if (token == WJB_KEY)
			name = hash_value(&value, has_failed);
		/* Members are summed, because their order depends on the encoding. */
		else if (token == WJB_VALUE)
			contents += bf_hash_fold(name, hash_value(&value, has_failed));
	}
	return bf_hash_fold(
		JsonContainerIsObject(container) ? TAG_OBJECT : TAG_ARRAY, contents);
}

uint64
bf_hash_jsonb(KeyHasher *hasher, Datum value)
{
	return hash_container(&DatumGetJsonbP(value)->root,
						  hasher->is_lenient ? &hasher->has_failed : NULL);
}
