/*
 * hasher.h
 *	  What every kind of key has: a function that hashes it, and its class.
 */
#ifndef BF_HASHER_H
#define BF_HASHER_H

#include "compat.h"
#include "filter/signature.h"

typedef struct KeyHasher KeyHasher;
typedef uint64 (*KeyHashFunction)(KeyHasher *hasher, Datum value);

struct KeyHasher
{
	KeyHashFunction hash;

	/*
	 * The class of the value last hashed.  If it varies, as it can for rows,
	 * it holds only until the next value.
	 */
	BfSignature signature;
	bool varies;

	/* The type alone does not give the class: a record, or a bloomkey. */
	bool anonymous;

	/* If so, text with no UTF-8 form sets has_failed, and raises no error. */
	bool is_lenient;
	bool has_failed;

	/* The value last hashed needs the mark of cut_names.h beside it. */
	bool may_be_cut;

	/* If not 0, the hash is bf_hash_word() of an integer of so many bytes. */
	int16 integer_length;
};

static inline int64
bf_integer_value(int16 length, Datum value)
{
	return length == 8	 ? DatumGetInt64(value)
		   : length == 4 ? DatumGetInt32(value)
						 : DatumGetInt16(value);
}

/* The value is not NULL.  May leak into the current context. */
static inline uint64
bf_key_hash(KeyHasher *hasher, Datum value)
{
	return hasher->hash(hasher, value);
}

#endif /* BF_HASHER_H */
