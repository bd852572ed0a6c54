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

/*
 * Only text is told to be cast, since it is nearly always a literal.  Any other
 * cast can round, or depend on the time zone, and so change which key it is.
 */
static const char *
advice_for(BfSignature held, BfSignature given)
{
	if (given.bytes[0] == BF_CLASS_ARRAY && held.bytes[0] != BF_CLASS_ARRAY)
		return "To test each element of an array, write filter @> ANY (keys). To add each, use bloom_add_all().";
	if (given.bytes[0] == BF_CLASS_TEXT)
		return "A literal or parameter without a type is text. Cast it to the type that the filter was built from.";
	if (given.bytes[0] == BF_CLASS_ROW && held.bytes[0] == BF_CLASS_ROW)
		return "Use the same types for the parts of the key, both to build and to probe.";
	return "Use one type both to build and to probe: that in which = compares the two.";
}

void
bf_report_unlike_keys(BfSignature held, BfSignature given)
{
	ereport(ERROR, (errcode(ERRCODE_DATATYPE_MISMATCH),
					errmsg("bloom filter holds %s keys, not %s keys",
						   bf_key_class_name(held), bf_key_class_name(given)),
					errhint("%s", advice_for(held, given))));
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
