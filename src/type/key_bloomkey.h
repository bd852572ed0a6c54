/*
 * key_bloomkey.h
 *	  A bloomkey as a key.  It is the hash of a row, followed by its class.
 */
#ifndef BF_KEY_BLOOMKEY_H
#define BF_KEY_BLOOMKEY_H

#include "type/hasher.h"

#define BF_BLOOMKEY_HASH_SIZE 8

static inline BfSignature
bf_bloomkey_class(const uint8 *key, size_t size)
{
	return (BfSignature){key + BF_BLOOMKEY_HASH_SIZE,
						 size - BF_BLOOMKEY_HASH_SIZE};
}

extern KeyHasher *bf_bloomkey_hasher(void);

#endif /* BF_KEY_BLOOMKEY_H */
