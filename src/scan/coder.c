/*
 * coder.c
 *	  Chooses how a key column is coded.
 *
 * The choice goes by the operator's function and never by the column's type:
 * only the function says which values are equal.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "scan/coder.h"
#include "type/key_scalar.h"

Coder
bf_stored_coder(Oid type)
{
	KeyHasher *hasher = bf_scalar_hasher(type, InvalidOid);

	if (hasher->integer_length != 0)
		return (Coder){NULL, hasher->integer_length, INTEGER_COST};
	return (Coder){hasher, 0, BYTES_COST};
}
