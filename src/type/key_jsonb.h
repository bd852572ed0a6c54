/*
 * key_jsonb.h
 *	  Hashes a jsonb key by its meaning, whatever its storage.
 */
#ifndef BF_KEY_JSONB_H
#define BF_KEY_JSONB_H

#include "type/hasher.h"

extern uint64 bf_hash_jsonb(KeyHasher *hasher, Datum value);

#endif /* BF_KEY_JSONB_H */
