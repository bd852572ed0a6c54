/*
 * coder.h
 *	  Turns a key's values into 64-bit codes: equal keys, equal codes.
 *
 * An integer is its own code, so that a dense range can become a bitmap.
 * Anything else is hashed.
 */
#ifndef BF_CODER_H
#define BF_CODER_H

#include "filter/hash.h"
#include "type/hasher.h"

typedef struct Coder
{
	KeyHasher *hasher; /* NULL for an integer */
	int16 type_length; /* as in pg_type */

	/* Of coding a value, and on top for each 16 bytes of a varlena. */
	int cost;
	int size_cost;
} Coder;

/* For a scalar key, as a stored filter hashes it.  Its hasher is lenient. */
extern Coder bf_stored_coder(Oid type);

/* The value is not NULL.  May leak into the current context. */
static inline uint64
bf_code(const Coder *coder, Datum value)
{
	return coder->hasher != NULL
			   ? bf_key_hash(coder->hasher, value)
			   : (uint64) bf_integer_value(coder->type_length, value);
}

static inline int64
bf_code_cost(const Coder *coder, size_t size)
{
	return coder->cost + (int64) (size * coder->size_cost / 16);
}

/*
 * Adds a part's code to that of a key of several, which starts at zero.  Such a
 * key is coded as a stored filter hashes a row.
 */
static inline uint64
bf_fold_code(uint64 row, const Coder *coder, uint64 code, bool isnull)
{
	return bf_hash_next_part(
		row, coder->hasher != NULL ? code : bf_hash_word(code), isnull);
}

#endif /* BF_CODER_H */
