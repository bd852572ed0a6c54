/*
 * index_key.c
 *	  Hashes an index's columns as one key.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "filter/hash.h"
#include "index/index_key.h"
#include "type/key.h"
#include "type/key_compound.h"

KeyHasher *
bf_index_hasher(Relation index, const Oid *types)
{
	TupleDesc columns = RelationGetDescr(index);
	Oid chosen[INDEX_MAX_KEYS] = {InvalidOid};

	for (int i = 0; i < columns->natts; i++)
	{
		bool is_given = types != NULL && OidIsValid(types[i]) &&
						get_typtype(types[i]) != TYPTYPE_PSEUDO;

		chosen[i] = is_given ? types[i] : TupleDescAttr(columns, i)->atttypid;
	}
	return bf_lenient_hasher(columns->natts, chosen, index->rd_indcollation);
}

bool
bf_hash_columns(KeyHasher *hasher, int ncolumns, const Datum *values,
				const bool *isnull, uint64 *hash)
{
	if (ncolumns == 1 && isnull[0])
		return false;
	*hash = ncolumns == 1 ? bf_key_hash(hasher, values[0])
						  : bf_hash_parts(hasher, values, isnull);
	return true;
}

/* A dropped attribute keeps its place, so no state of a type comes twice. */
static uint64
fold_layout(uint64 layout, Oid type)
{
	TupleDesc attributes;

	type = getBaseType(type);
	if (type_is_array(type))
		return fold_layout(layout, get_element_type(type));
	if (!type_is_rowtype(type))
		return layout;
	attributes = lookup_rowtype_tupdesc(type, -1);
	layout = bf_hash_fold(layout, attributes->natts);
	for (int i = 0; i < attributes->natts; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(attributes, i);

		layout = attribute->attisdropped
					 ? bf_hash_fold(layout, ~(uint64) i)
					 : fold_layout(layout, attribute->atttypid);
	}
	ReleaseTupleDesc(attributes);
	return layout;
}

uint64
bf_type_layout(Relation index)
{
	TupleDesc columns = RelationGetDescr(index);
	uint64 layout = 0;

	for (int i = 0; i < columns->natts; i++)
		layout = fold_layout(layout, TupleDescAttr(columns, i)->atttypid);
	return layout;
}
