/*
 * key_atoms.c
 *	  Hashes numbers and strings, alike as keys and inside jsonb.
 *
 * All of this is part of the stored format; see doc/format.md.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "mb/pg_wchar.h"
#include "utils/numeric.h"

#include "compat.h"
#include "filter/hash.h"
#include "type/key_atoms.h"

/*
 * Reads a whole number of up to 16 digits from numeric's short form, which
 * pg_upgrade has frozen: a header with the sign and the weight, and then digits
 * of base 10000 without trailing zeros.
 */
static bool
read_whole_numeric(const struct varlena *numeric, int64 *whole)
{
	const uint16 form_mask = 0xC000;
	const uint16 short_form = 0x8000;
	const uint16 negative = 0x2000;
	const uint16 weight_mask = 0x007F; /* signed */
	uint16 words[1 + 4] = {0};
	size_t size = VARSIZE_ANY_EXHDR(numeric);
	size_t weight;

	if (size > sizeof(words))
		return false;
	memcpy(words, VARDATA_ANY(numeric), size);
	weight = words[0] & weight_mask;
	if ((words[0] & form_mask) != short_form || weight + 2 > lengthof(words) ||
		weight + 2 < size / sizeof(uint16))
		return false;
	*whole = 0;
	for (size_t i = 0; i <= weight; i++)
		*whole = *whole * 10000 + words[1 + i];
	if (words[0] & negative)
		*whole = -*whole;
	return true;
}

/* A value that a bigint can hold hashes as one, and any other as its digits. */
uint64
bf_hash_numeric(Datum value)
{
	struct varlena *numeric = PG_DETOAST_DATUM_PACKED(value);
	char *digits;
	char *end;
	int64 whole;

	if (read_whole_numeric(numeric, &whole))
		return bf_hash_word(whole);
	digits = numeric_normalize(DatumGetNumeric(PointerGetDatum(numeric)));
	errno = 0;
	whole = strtoll(digits, &end, 10);
	if (*end == '\0' && errno == 0)
		return bf_hash_word(whole);

	/* The fold keeps eight digits apart from the integer with their bytes. */
	return bf_hash_fold(0, bf_hash_bytes(digits, strlen(digits)));
}

static bool
is_ascii(const char *string, size_t length)
{
	char all = 0;

	for (size_t i = 0; i < length; i++)
		all |= string[i];
	return !IS_HIGHBIT_SET(all);
}

/* SQL_ASCII says nothing of its bytes, so they stand. */
bool
bf_text_needs_conversion(void)
{
	int encoding = GetDatabaseEncoding();

	return encoding != PG_UTF8 && encoding != PG_SQL_ASCII;
}

/* As pg_server_to_any(), but returns NULL where that would raise an error. */
static const char *
try_converting_to_utf8(const char *string, size_t length)
{
	Oid function = FindDefaultConversionProc(GetDatabaseEncoding(), PG_UTF8);
	size_t room = length * MAX_CONVERSION_GROWTH + 1;
	char *converted = palloc(room);

	if (OidIsValid(function) &&
		pg_do_encoding_conversion_buf(function, GetDatabaseEncoding(), PG_UTF8,
									  (unsigned char *) string, (int) length,
									  (unsigned char *) converted, (int) room,
									  true) == length)
		return converted;
	return NULL;
}

uint64
bf_hash_string(const char *string, size_t length, bool *has_failed)
{
	if (bf_text_needs_conversion() && !is_ascii(string, length))
	{
		string = has_failed != NULL
					 ? try_converting_to_utf8(string, length)
					 : pg_server_to_any(string, (int) length, PG_UTF8);
		if (has_failed != NULL && string == NULL)
		{
			*has_failed = true;
			return 0;
		}
		length = strlen(string);
	}
	return bf_hash_bytes(string, length);
}
