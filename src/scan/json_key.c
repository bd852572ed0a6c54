/*
 * json_key.c
 *	  The shortcut to doc ->> 'field', as text or cast to an integer.
 *
 * The server prints a number and parses it again, and fails if it is not an
 * integer.  We read it as it is, and leave anything unusual to the server.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/jsonb.h"
#include "utils/numeric.h"

#include "scan/key_shortcut.h"
#include "scan/plan_nodes.h"

/* So many digits fit in an integer of four bytes. */
#define MAX_DIGITS 9

/* The ->> in the expression, beneath any cast. */
static Node *
extraction_in(Node *expression)
{
	CoerceViaIO *cast = (CoerceViaIO *) expression;

	return IsA(cast, CoerceViaIO) &&
				   (cast->resulttype == INT4OID || cast->resulttype == INT8OID)
			   ? (Node *) cast->arg
			   : expression;
}

static Var *
json_match(Node *expression)
{
	OpExpr *extraction = (OpExpr *) extraction_in(expression);
	Const *field;

	if (!IsA(extraction, OpExpr) ||
		extraction->opfuncid != F_JSONB_OBJECT_FIELD_TEXT)
		return NULL;
	field = lsecond(extraction->args);
	return IsA(field, Const) && !field->constisnull
			   ? bf_as_column(linitial(extraction->args))
			   : NULL;
}

static bool
read_integer(const JsonbValue *item, int32 *result)
{
	bool overflows = false;

	if (item->type == jbvNumeric)
	{
		/*
		 * A fraction is rounded.  The server would fail on it, if it got
		 * there.
		 */
		*result = numeric_int4_opt_error(item->val.numeric, &overflows);
		return !overflows;
	}
	if (item->type != jbvString || item->val.string.len == 0 ||
		item->val.string.len > MAX_DIGITS)
		return false;
	*result = 0;
	for (int i = 0; i < item->val.string.len; i++)
	{
		char digit = item->val.string.val[i];

		if (digit < '0' || digit > '9')
			return false;
		*result = *result * 10 + (digit - '0');
	}
	return true;
}

static KeyState
json_convert(KeyExpression *key, Batch *batch, OffsetNumber row, Datum *value)
{
	OpExpr *extraction = (OpExpr *) extraction_in(key->expression);
	text *field =
		DatumGetTextPP(lsecond_node(Const, extraction->args)->constvalue);
	Jsonb *document;
	JsonbValue item;
	int32 integer;

	if (bf_is_toasted(*value))
		return KEY_UNKNOWN;
	document = DatumGetJsonbP(*value);
	if (!JB_ROOT_IS_OBJECT(document) ||
		getKeyJsonValueFromContainer(&document->root, VARDATA_ANY(field),
									 VARSIZE_ANY_EXHDR(field), &item) == NULL ||
		item.type == jbvNull)
		return KEY_NULL;

	if ((Node *) extraction == key->expression)
	{
		if (item.type != jbvString)
			return bf_compute_key(key, batch, row, value);
		*value = PointerGetDatum(
			cstring_to_text_with_len(item.val.string.val, item.val.string.len));
		return KEY_KNOWN;
	}
	if (!read_integer(&item, &integer))
		return KEY_UNKNOWN;
	if (((CoerceViaIO *) key->expression)->resulttype == INT4OID)
		*value = Int32GetDatum(integer);
	else
		*value = Int64GetDatum((int64) integer);
	return KEY_KNOWN;
}

const KeyShortcut bf_json_shortcut = {json_match, json_convert, 60};
