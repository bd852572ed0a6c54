/*
 * key_scalar.c
 *	  The canonical bytes of each scalar key class.
 *
 * All of this is part of the stored format; see doc/format.md.
 */
#include "postgres.h"

#include <math.h>
#include <sys/socket.h>

#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/date.h"
#include "utils/inet.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"
#include "utils/uuid.h"

#include "filter/hash.h"
#include "type/cut_names.h"
#include "type/key_atoms.h"
#include "type/key_jsonb.h"
#include "type/key_scalar.h"

#define CANONICAL_NAN UINT64CONST(0x7FF8000000000000)

static uint64
hash_int2(KeyHasher *hasher, Datum value)
{
	return bf_hash_word(DatumGetInt16(value));
}

static uint64
hash_int4(KeyHasher *hasher, Datum value)
{
	return bf_hash_word(DatumGetInt32(value));
}

static uint64
hash_int8(KeyHasher *hasher, Datum value)
{
	return bf_hash_word(DatumGetInt64(value));
}

static uint64
hash_oid(KeyHasher *hasher, Datum value)
{
	return bf_hash_word(DatumGetObjectId(value));
}

static uint64
hash_boolean(KeyHasher *hasher, Datum value)
{
	return bf_hash_word(DatumGetBool(value));
}

static uint64
hash_numeric_key(KeyHasher *hasher, Datum value)
{
	return bf_hash_numeric(value);
}

static uint64
hash_double(double value)
{
	uint64 bits = isnan(value) ? CANONICAL_NAN : 0;

	if (!isnan(value) && value != 0)
		memcpy(&bits, &value, sizeof(bits));
	return bf_hash_word(bits);
}

static uint64
hash_float4(KeyHasher *hasher, Datum value)
{
	return hash_double(DatumGetFloat4(value));
}

static uint64
hash_float8(KeyHasher *hasher, Datum value)
{
	return hash_double(DatumGetFloat8(value));
}

/* char(n) ignores trailing blanks, and can be compared with the others. */
static uint64
hash_trimmed(KeyHasher *hasher, const char *string, size_t length)
{
	return bf_hash_string(string, bf_trimmed_length(string, length),
						  hasher->is_lenient ? &hasher->has_failed : NULL);
}

static uint64
hash_text(KeyHasher *hasher, Datum value)
{
	text *string = DatumGetTextPP(value);

	return hash_trimmed(hasher, VARDATA_ANY(string), VARSIZE_ANY_EXHDR(string));
}

/* A literal that was never given a type. */
static uint64
hash_unknown(KeyHasher *hasher, Datum value)
{
	return hash_trimmed(hasher, DatumGetCString(value),
						strlen(DatumGetCString(value)));
}

static uint64
hash_name(KeyHasher *hasher, Datum value)
{
	const char *name = NameStr(*DatumGetName(value));
	size_t length = strlen(name);

	hasher->may_be_cut = bf_name_may_be_cut(length);
	return hash_trimmed(hasher, name, length);
}

static uint64
hash_date(KeyHasher *hasher, Datum value)
{
	int overflow;
	Timestamp midnight =
		date2timestamp_opt_overflow(DatumGetDateADT(value), &overflow);

	/* Dates go on long after the last timestamp. */
	if (overflow != 0)
		return bf_hash_fold(0, bf_hash_word(DatumGetDateADT(value)));
	return bf_hash_word(midnight);
}

/* Intervals compare as spans, with 30 days to a month and 24 hours to a day. */
static uint64
hash_interval(KeyHasher *hasher, Datum value)
{
	Interval *interval = DatumGetIntervalP(value);
	int64 days = (int64) interval->month * DAYS_PER_MONTH + interval->day +
				 interval->time / USECS_PER_DAY;
	int64 microseconds = interval->time % USECS_PER_DAY;

	if (microseconds < 0)
	{
		microseconds += USECS_PER_DAY;
		days--;
	}
	return bf_hash_fold(days, microseconds);
}

__attribute__((flatten)) static uint64
hash_uuid(KeyHasher *hasher, Datum value)
{
	return bf_hash_bytes(DatumGetUUIDP(value)->data, UUID_LEN);
}

static uint64
hash_bytea(KeyHasher *hasher, Datum value)
{
	bytea *bytes = DatumGetByteaPP(value);

	return bf_hash_bytes(VARDATA_ANY(bytes), VARSIZE_ANY_EXHDR(bytes));
}

/* The address's length tells its family, whose number depends on the OS. */
static uint64
hash_inet(KeyHasher *hasher, Datum value)
{
	inet *network = DatumGetInetPP(value);

	return bf_hash_fold(ip_bits(network),
						bf_hash_bytes(ip_addr(network), ip_addrsize(network)));
}

static uint64
hash_macaddr(KeyHasher *hasher, Datum value)
{
	return bf_hash_bytes(DatumGetMacaddrP(value), 6);
}

static const struct ScalarType
{
	Oid type;
	uint8 key_class;
	KeyHashFunction hash;
} scalar_types[] = {
	{INT2OID, BF_CLASS_NUMBER, hash_int2},
	{INT4OID, BF_CLASS_NUMBER, hash_int4},
	{INT8OID, BF_CLASS_NUMBER, hash_int8},
	{NUMERICOID, BF_CLASS_NUMBER, hash_numeric_key},
	{FLOAT4OID, BF_CLASS_FLOAT, hash_float4},
	{FLOAT8OID, BF_CLASS_FLOAT, hash_float8},
	{TEXTOID, BF_CLASS_TEXT, hash_text},
	{VARCHAROID, BF_CLASS_TEXT, hash_text},
	{BPCHAROID, BF_CLASS_TEXT, hash_text},
	{NAMEOID, BF_CLASS_TEXT, hash_name},
	{UNKNOWNOID, BF_CLASS_TEXT, hash_unknown},
	{DATEOID, BF_CLASS_TIMESTAMP, hash_date},
	{TIMESTAMPOID, BF_CLASS_TIMESTAMP, hash_int8},
	{TIMESTAMPTZOID, BF_CLASS_TIMESTAMPTZ, hash_int8},
	{TIMEOID, BF_CLASS_TIME, hash_int8},
	{INTERVALOID, BF_CLASS_INTERVAL, hash_interval},
	{UUIDOID, BF_CLASS_UUID, hash_uuid},
	{BYTEAOID, BF_CLASS_BYTEA, hash_bytea},
	{BOOLOID, BF_CLASS_BOOLEAN, hash_boolean},
	{INETOID, BF_CLASS_INET, hash_inet},
	{CIDROID, BF_CLASS_INET, hash_inet},
	{MACADDROID, BF_CLASS_MACADDR, hash_macaddr},
	{OIDOID, BF_CLASS_OID, hash_oid},
	{JSONBOID, BF_CLASS_JSONB, bf_hash_jsonb},
};

static void
check_collation(Oid collation)
{
	if (OidIsValid(collation) && !get_collation_isdeterministic(collation))
		ereport(
			ERROR,
			(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			 errmsg(
				 "bloom filter keys cannot have nondeterministic collation \"%s\"",
				 get_collation_name(collation)),
			 errdetail(
				 "Its equal strings can differ in their bytes, and a filter would deny them.")));
}

KeyHasher *
bf_scalar_hasher(Oid type, Oid collation)
{
	for (size_t i = 0; i < lengthof(scalar_types); i++)
	{
		const struct ScalarType *scalar = &scalar_types[i];
		KeyHasher *hasher;

		if (scalar->type != type)
			continue;
		if (scalar->key_class == BF_CLASS_TEXT)
			check_collation(collation);
		hasher = palloc0(sizeof(KeyHasher));
		hasher->hash = scalar->hash;
		if (scalar->hash == hash_int2 || scalar->hash == hash_int4 ||
			scalar->hash == hash_int8)
			hasher->integer_length = get_typlen(type);
		hasher->signature = (BfSignature){&scalar->key_class, 1};
		return hasher;
	}
	return NULL;
}
