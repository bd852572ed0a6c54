/*
 * signature.h
 *	  The class of a filter's keys, as it is stored.
 *
 * A scalar class is one byte.  An array is BF_CLASS_ARRAY and its element's
 * signature.  A row is BF_CLASS_ROW, its parts' signatures and BF_CLASS_END.
 */
#ifndef BF_SIGNATURE_H
#define BF_SIGNATURE_H

#include <stdbool.h>

#include "filter/bytes.h"

/* Enough for the widest row that PostgreSQL can form. */
#define BF_MAX_SIGNATURE 2048
#define BF_MAX_NESTING 32

/* The values are stored. */
typedef enum BfClass
{
	BF_CLASS_NONE = 0, /* the filter holds no key */
	BF_CLASS_NUMBER = 1,
	BF_CLASS_FLOAT = 2,
	BF_CLASS_TEXT = 3,
	BF_CLASS_TIMESTAMP = 4,
	BF_CLASS_TIMESTAMPTZ = 5,
	BF_CLASS_TIME = 6,
	BF_CLASS_INTERVAL = 7,
	BF_CLASS_UUID = 8,
	BF_CLASS_BYTEA = 9,
	BF_CLASS_BOOLEAN = 10,
	BF_CLASS_INET = 11,
	BF_CLASS_MACADDR = 12,
	BF_CLASS_OID = 13,
	BF_CLASS_JSONB = 14,
	BF_CLASS_ARRAY = '[',
	BF_CLASS_ROW = '(',
	BF_CLASS_END = ')'
} BfClass;

typedef struct BfSignature
{
	const uint8_t *bytes; /* not owned */
	size_t length;		  /* at least 1 */
} BfSignature;

extern const BfSignature bf_no_keys;

static inline bool
bf_signature_has_keys(BfSignature signature)
{
	return signature.bytes[0] != BF_CLASS_NONE;
}

static inline bool
bf_signature_equal(BfSignature a, BfSignature b)
{
	return a.length == b.length && a.bytes[0] == b.bytes[0] &&
		   (a.length == 1 || memcmp(a.bytes, b.bytes, a.length) == 0);
}

/* Is this the class of some key, within the limits on length and nesting? */
extern bool bf_signature_is_valid(BfSignature signature);

/* Spells out a valid signature piece by piece, as in "(number, text[])". */
typedef void (*BfAppendText)(void *target, const char *text);
extern void bf_signature_describe(BfSignature signature, BfAppendText append,
								  void *target);

#endif /* BF_SIGNATURE_H */
