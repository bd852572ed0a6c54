/*
 * text_key.c
 *	  The shortcut to an integer or a uuid that is cast to text.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/uuid.h"

#include "scan/key_shortcut.h"
#include "scan/plan_nodes.h"

#define UUID_TEXT_LENGTH 36

static Var *
text_match(Node *expression)
{
	CoerceViaIO *cast = (CoerceViaIO *) expression;
	Var *column;
	Oid type;

	if (!IsA(cast, CoerceViaIO) ||
		(cast->resulttype != TEXTOID && cast->resulttype != VARCHAROID))
		return NULL;
	column = bf_as_column((Node *) cast->arg);
	type = getBaseType(exprType((Node *) cast->arg));
	if (column == NULL || getBaseType(column->vartype) != type)
		return NULL;
	return type == INT2OID || type == INT4OID || type == INT8OID ||
				   type == UUIDOID
			   ? column
			   : NULL;
}

static int
print_uuid(const pg_uuid_t *uuid, char *text)
{
	static const uint8 places[UUID_LEN] = {0,  2,  4,  6,  9,  11, 14, 16,
										   19, 21, 24, 26, 28, 30, 32, 34};
	static const char digits[] = "0123456789abcdef";

	text[8] = text[13] = text[18] = text[23] = '-';
	for (int i = 0; i < UUID_LEN; i++)
	{
		text[places[i]] = digits[uuid->data[i] >> 4];
		text[places[i] + 1] = digits[uuid->data[i] & 15];
	}
	return UUID_TEXT_LENGTH;
}

static KeyState
text_convert(KeyExpression *key, Batch *batch, OffsetNumber row, Datum *value)
{
	Oid type = key->column_type;
	text *result = palloc(VARHDRSZ + UUID_TEXT_LENGTH);
	int length = type == UUIDOID
					 ? print_uuid(DatumGetUUIDP(*value), VARDATA(result))
					 : pg_lltoa(type == INT8OID	  ? DatumGetInt64(*value)
								: type == INT4OID ? DatumGetInt32(*value)
												  : DatumGetInt16(*value),
								VARDATA(result));

	SET_VARSIZE(result, VARHDRSZ + length);
	*value = PointerGetDatum(result);
	return KEY_KNOWN;
}

const KeyShortcut bf_text_shortcut = {text_match, text_convert, 20};
