/*
 * cut_names.c
 *	  Finds a name by a literal that is too long to be one.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "mb/pg_wchar.h"

#include "compat.h"
#include "type/cut_names.h"
#include "type/key_atoms.h"

#define MAX_NAME_LENGTH (NAMEDATALEN - 1)

/* A string is cut between two characters, in whatever encoding. */
bool
bf_name_may_be_cut(size_t length)
{
	return length + MAX_MULTIBYTE_CHAR_LEN > MAX_NAME_LENGTH;
}

bool
bf_argument_may_equal_name(FunctionCallInfo fcinfo, int argno)
{
	return get_fn_expr_argtype(fcinfo->flinfo, argno) == TEXTOID &&
		   get_fn_expr_arg_stable(fcinfo->flinfo, argno);
}

bool
bf_hash_as_cut_name(Datum value, uint64 *hash)
{
	text *string = DatumGetTextPP(value);
	const char *bytes = VARDATA_ANY(string);
	int length = (int) VARSIZE_ANY_EXHDR(string);

	if (length <= MAX_NAME_LENGTH)
		return false;
	length = pg_mbcliplen(bytes, length, MAX_NAME_LENGTH);
	*hash = bf_hash_string(bytes, bf_trimmed_length(bytes, length), NULL);
	return true;
}
