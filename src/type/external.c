/*
 * external.c
 *	  Reads and writes the text and binary forms.
 */
#include "postgres.h"

#include "libpq/pqformat.h"
#include "parser/scansup.h"
#include "utils/builtins.h"

#include "compat.h"
#include "filter/format.h"
#include "type/external.h"

#define HEX_PREFIX_LENGTH 2

static Datum
report_fault(Node *escontext, const ExternalType *type, int sqlstate,
			 const InputFault *fault)
{
	ereturn(escontext, (Datum) 0,
			(errcode(fault->sqlstate ? fault->sqlstate : sqlstate),
			 errmsg("invalid value for type %s", type->name),
			 errdetail_internal("%s", fault->detail),
			 fault->hint ? errhint("%s", fault->hint) : 0));
}

Datum
bf_input_text(FunctionCallInfo fcinfo, const ExternalType *type)
{
	static const InputFault no_prefix = {
		0, "The text form is \\x followed by hexadecimal digits.", NULL};
	const char *string = PG_GETARG_CSTRING(0);
	const InputFault *fault = &no_prefix;
	bytea *value = NULL;
	size_t size = 0;

	while (scanner_isspace(*string))
		string++;
	if (pg_strncasecmp(string, "\\x", HEX_PREFIX_LENGTH) == 0)
	{
		size_t length = strlen(string += HEX_PREFIX_LENGTH);

		value = palloc(VARHDRSZ + length / 2);
		size = hex_decode_safe(string, length, VARDATA(value), fcinfo->context);
		if (SOFT_ERROR_OCCURRED(fcinfo->context))
			return (Datum) 0;
		fault = type->check((uint8 *) VARDATA(value), size);
	}
	if (fault != NULL)
		return report_fault(fcinfo->context, type,
							ERRCODE_INVALID_TEXT_REPRESENTATION, fault);
	SET_VARSIZE(value, VARHDRSZ + size - BF_CHECKSUM_SIZE);
	PG_RETURN_BYTEA_P(value);
}

static Datum
input_binary(const char *bytes, size_t size, const ExternalType *type)
{
	const InputFault *fault = type->check((const uint8 *) bytes, size);

	if (fault != NULL)
		return report_fault(NULL, type, ERRCODE_INVALID_BINARY_REPRESENTATION,
							fault);
	PG_RETURN_POINTER(
		cstring_to_text_with_len(bytes, (int) (size - BF_CHECKSUM_SIZE)));
}

Datum
bf_input_message(FunctionCallInfo fcinfo, const ExternalType *type)
{
	StringInfo message = (StringInfo) PG_GETARG_POINTER(0);
	int size = message->len - message->cursor;

	return input_binary(pq_getmsgbytes(message, size), size, type);
}

Datum
bf_input_bytea(FunctionCallInfo fcinfo, const ExternalType *type)
{
	bytea *bytes = PG_GETARG_BYTEA_PP(0);

	return input_binary(VARDATA_ANY(bytes), VARSIZE_ANY_EXHDR(bytes), type);
}

PG_FUNCTION_INFO_V1(bloomfilter_send);
Datum
bloomfilter_send(PG_FUNCTION_ARGS)
{
	bytea *value = PG_GETARG_BYTEA_P_COPY(0);
	size_t size = VARSIZE(value) - VARHDRSZ;

	value = repalloc(value, VARHDRSZ + size + BF_CHECKSUM_SIZE);
	SET_VARSIZE(value, VARHDRSZ + size + BF_CHECKSUM_SIZE);
	bf_append_checksum((uint8 *) VARDATA(value), size);
	PG_RETURN_BYTEA_P(value);
}

/* Not byteaout(), whose result depends on bytea_output. */
PG_FUNCTION_INFO_V1(bloomfilter_out);
Datum
bloomfilter_out(PG_FUNCTION_ARGS)
{
	bytea *sealed = DatumGetByteaP(bloomfilter_send(fcinfo));
	size_t size = VARSIZE(sealed) - VARHDRSZ;
	char *string = palloc(HEX_PREFIX_LENGTH + 2 * size + 1);
	char *digits = string + strlcpy(string, "\\x", HEX_PREFIX_LENGTH + 1);

	digits[hex_encode(VARDATA(sealed), size, digits)] = '\0';
	pfree(sealed);
	PG_RETURN_CSTRING(string);
}
