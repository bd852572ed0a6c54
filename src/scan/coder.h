/*
 * coder.h
 *	  Turns a key column's values into 64-bit codes: equal keys, equal codes.
 *
 * An integer is its own code, so that a dense range can become a bitmap.
 * Anything else is hashed.
 */
#ifndef BF_CODER_H
#define BF_CODER_H

#include "filter/hash.h"
#include "type/key.h"

#define INTEGER_COST 1
#define BYTES_COST 2
#define FUNCTION_COST 6

typedef struct Coder
{
	KeyHasher *hasher; /* NULL for an integer */
	int16 type_length; /* to be trusted only for an integer */
	int cost;		   /* of a probe, as a multiple of an integer's */
} Coder;

/* For a scalar key of a stored filter. */
extern Coder bf_stored_coder(Oid type);

static inline uint64
bf_code(const Coder *coder, Datum value)
{
	return coder->hasher != NULL
			   ? bf_key_hash(coder->hasher, value)
			   : (uint64) bf_integer_value(coder->type_length, value);
}

/* A key of several columns is coded as a stored filter hashes a row. */
static inline uint64
bf_fold_code(uint64 row, const Coder *coder, uint64 code)
{
	return bf_hash_fold(row, coder->hasher != NULL ? code : bf_hash_word(code));
}

#endif /* BF_CODER_H */
