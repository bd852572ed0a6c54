/*
 * key_compound.h
 *	  Hashes rows and arrays by folding the hashes of their parts.
 */
#ifndef BF_KEY_COMPOUND_H
#define BF_KEY_COMPOUND_H

#include "type/hasher.h"

/* Makes the hasher of a part.  Depth counts the rows and arrays around it. */
typedef KeyHasher *(*HasherMaker)(Oid type, Oid collation, int depth);

extern KeyHasher *bf_row_hasher(Oid type, int depth, HasherMaker make_part);
extern KeyHasher *bf_array_hasher(Oid element_type, Oid collation, int depth,
								  HasherMaker make_part);

/* For a row whose parts come as separate values, to bf_hash_parts(). */
extern KeyHasher *bf_separate_row_hasher(int nparts, const Oid *types,
										 const Oid *collations,
										 HasherMaker make_part);
extern uint64 bf_hash_parts(KeyHasher *hasher, const Datum *values,
							const bool *isnull);

#endif /* BF_KEY_COMPOUND_H */
