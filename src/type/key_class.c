/*
 * key_class.c
 *	  Names and compares the classes of keys.
 */
#include "postgres.h"

#include "lib/stringinfo.h"

#include "type/key_class.h"

static void
append_text(void *target, const char *text)
{
	appendStringInfoString(target, text);
}

char *
bf_key_class_name(BfSignature signature)
{
	StringInfoData name;

	initStringInfo(&name);
	bf_signature_describe(signature, append_text, &name);
	return name.data;
}

void
bf_report_unlike_keys(BfSignature held, BfSignature given)
{
	char *name = bf_key_class_name(held);
	const char *type = held.bytes[0] == BF_CLASS_NUMBER ? "numeric" : name;

	ereport(
		ERROR,
		(errcode(ERRCODE_DATATYPE_MISMATCH),
		 errmsg("bloom filter holds %s keys, not %s keys", name,
				bf_key_class_name(given)),
		 held.length == 1
			 ? errhint("Cast the key to the filter's class, as in key::%s.",
					   type)
			 : errhint(
				   "Cast each part of the key to the class that the filter has for it.")));
}

void
bf_adopt_key_class(BfSignature *held, BfSignature given, MemoryContext context)
{
	if (bf_signature_has_keys(*held))
	{
		bf_check_key_class(*held, given);
		return;
	}
	held->bytes = memcpy(MemoryContextAlloc(context, given.length), given.bytes,
						 given.length);
	held->length = given.length;
}
