/*
 * coder.c
 *	  The coder of a stored filter's key.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/lsyscache.h"

#include "scan/coder.h"
#include "type/key_scalar.h"

Coder
bf_stored_coder(Oid type)
{
	KeyHasher *hasher = bf_scalar_hasher(type, InvalidOid);
	Coder coder = {.type_length = get_typlen(type)};

	Assert(hasher != NULL);
	if (hasher->integer_length != 0)
		return coder;

	coder.hasher = hasher;
	coder.cost = type == NUMERICOID || type == JSONBOID ? 20 : 4;
	coder.size_cost = type == JSONBOID ? 24 : 1;
	hasher->is_lenient = true;
	return coder;
}
