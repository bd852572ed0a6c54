/*
 * key_scalar.h
 *	  The hashers of the scalar key classes.
 */
#ifndef BF_KEY_SCALAR_H
#define BF_KEY_SCALAR_H

#include "type/hasher.h"

/* Allocates in the current context.  NULL if the type has no scalar class. */
extern KeyHasher *bf_scalar_hasher(Oid type, Oid collation);

#endif /* BF_KEY_SCALAR_H */
