/*
 * index_key.h
 *	  Hashes an index's columns as one key.
 *
 * One column is a key by itself, and several are the row of them.
 */
#ifndef BF_INDEX_KEY_H
#define BF_INDEX_KEY_H

#include "index/pages.h"
#include "type/hasher.h"

/*
 * For values that are compared with the columns, and have these types.  With
 * NULL or InvalidOid, or for a pseudo-type, it takes the column's own.  Raises
 * an error for a type that is no key.
 */
extern KeyHasher *bf_index_hasher(Relation index, const Oid *types);

/* Returns false if there is no key, as the only column is NULL. */
extern bool bf_hash_columns(KeyHasher *hasher, int ncolumns,
							const Datum *values, const bool *isnull,
							uint64 *hash);

/* Tells apart every state of the columns' composite types; 0 without any. */
extern uint64 bf_type_layout(Relation index);

/*
 * ALTER TYPE can change the hashes of stored values, and rebuilds no index.
 * One that it has outdated can rule nothing out, and never will again.
 */
static inline bool
bf_is_outdated(Relation index, const IndexShape *shape)
{
	return shape->type_layout != 0 &&
		   shape->type_layout != bf_type_layout(index);
}

#endif /* BF_INDEX_KEY_H */
