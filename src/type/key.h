/*
 * key.h
 *	  Turns SQL values into the hashes and the class that a filter stores.
 *
 * Values that are equal by SQL's = get the same hash, on every server.
 */
#ifndef BF_KEY_H
#define BF_KEY_H

#include "fmgr.h"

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

/* Allocates in the current context.  Raises an error if the type is no key. */
extern KeyHasher *bf_key_hasher(Oid type, Oid collation);

/* The same for one argument of a call, allocated to last as long as flinfo. */
extern KeyHasher *bf_argument_hasher(FunctionCallInfo fcinfo, int argno);

/* The value is not NULL.  May leak into the current context. */
static inline uint64
bf_key_hash(KeyHasher *hasher, Datum value)
{
	return hasher->hash(hasher, value);
}

/* The class in words, such as "(number, text)". */
extern char *bf_key_class_name(BfSignature signature);

extern void bf_report_unlike_keys(BfSignature held, BfSignature given)
	__attribute__((noreturn));

/* Raises an error unless a key of this class can meet those held. */
static inline void
bf_check_key_class(BfSignature held, BfSignature given)
{
	if (unlikely(!bf_signature_equal(held, given)) &&
		bf_signature_has_keys(held))
		bf_report_unlike_keys(held, given);
}

/* Sets *held to a copy of the given class if it has none, or else checks it. */
extern void bf_adopt_key_class(BfSignature *held, BfSignature given,
							   MemoryContext context);

/* key_scalar.c: NULL if the type is not one of the scalar classes. */
extern KeyHasher *bf_scalar_hasher(Oid type, Oid collation);
extern bool bf_text_needs_conversion(void);
extern uint64 bf_hash_numeric(Datum value);
extern uint64 bf_hash_string(const char *string, size_t length);

/* key_jsonb.c */
extern uint64 bf_hash_jsonb(KeyHasher *hasher, Datum value);

/* key_compound.c.  Depth counts the rows and arrays around the value. */
extern KeyHasher *bf_nested_hasher(Oid type, Oid collation, int depth);
extern KeyHasher *bf_row_hasher(Oid type, int depth);
extern KeyHasher *bf_array_hasher(Oid element_type, Oid collation, int depth);

/* A row whose parts come as separate values, for bf_hash_parts(). */
extern KeyHasher *bf_parts_hasher(int nparts, const Oid *types,
								  const Oid *collations);
extern uint64 bf_hash_parts(KeyHasher *hasher, const Datum *values,
							const bool *isnull);

/* bloomkey.c */
extern KeyHasher *bf_bloomkey_hasher(void);

#endif /* BF_KEY_H */
