/*
 * key.h
 *	  Turns SQL values into the hashes and the class that a filter stores.
 *
 * Values that are equal by SQL's = get the same hash, on every server.
 */
#ifndef BF_KEY_H
#define BF_KEY_H

#include "fmgr.h"

#include "type/hasher.h"
#include "type/key_class.h"

/* Allocates in the current context.  Raises an error if the type is no key. */
extern KeyHasher *bf_key_hasher(Oid type, Oid collation);

/* The same for one argument of a call, allocated to last as long as flinfo. */
extern KeyHasher *bf_argument_hasher(FunctionCallInfo fcinfo, int argno);

/* The same for a row whose parts come as separate values: bf_hash_parts(). */
extern KeyHasher *bf_parts_hasher(int nparts, const Oid *types,
								  const Oid *collations);

/*
 * For one value, or the row of several.  A string that has no UTF-8 form gets
 * some fixed hash and no error, unless it is inside one of the values.
 */
extern KeyHasher *bf_lenient_hasher(int nvalues, const Oid *types,
									const Oid *collations);

#endif /* BF_KEY_H */
