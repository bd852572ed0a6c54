/*
 * key_bloomkey.c
 *	  A bloomkey as a key.  It is the hash of a row, followed by its class.
 */
#include "postgres.h"

#include "fmgr.h"

#include "type/key_bloomkey.h"

static uint64
hash_bloomkey(KeyHasher *hasher, Datum value)
{
	bytea *key = DatumGetByteaPP(value);
	const uint8 *bytes = (const uint8 *) VARDATA_ANY(key);

	hasher->signature = bf_bloomkey_class(bytes, VARSIZE_ANY_EXHDR(key));
	return bf_load(bytes, BF_BLOOMKEY_HASH_SIZE);
}

KeyHasher *
bf_bloomkey_hasher(void)
{
	KeyHasher *hasher = palloc(sizeof(KeyHasher));

	*hasher = (KeyHasher){.hash = hash_bloomkey,
						  .signature = bf_no_keys,
						  .varies = true,
						  .anonymous = true};
	return hasher;
}
