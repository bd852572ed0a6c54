/*
 * signature.c
 *	  Checks and names key classes.
 */
#include "filter/signature.h"

const BfSignature bf_no_keys = {(const uint8_t[]){BF_CLASS_NONE}, 1};

static const char *const scalar_names[] = {
	[BF_CLASS_NUMBER] = "number",
	[BF_CLASS_FLOAT] = "float",
	[BF_CLASS_TEXT] = "text",
	[BF_CLASS_TIMESTAMP] = "timestamp",
	[BF_CLASS_TIMESTAMPTZ] = "timestamptz",
	[BF_CLASS_TIME] = "time",
	[BF_CLASS_INTERVAL] = "interval",
	[BF_CLASS_UUID] = "uuid",
	[BF_CLASS_BYTEA] = "bytea",
	[BF_CLASS_BOOLEAN] = "boolean",
	[BF_CLASS_INET] = "inet",
	[BF_CLASS_MACADDR] = "macaddr",
	[BF_CLASS_OID] = "oid",
	[BF_CLASS_JSONB] = "jsonb",
};

typedef struct Walk
{
	const uint8_t *next;
	const uint8_t *end;
	BfAppendText append; /* NULL if only checking */
	void *target;
} Walk;

static void
say(Walk *walk, const char *text)
{
	if (walk->append)
		walk->append(walk->target, text);
}

/* Consumes the next byte if it is this one. */
static bool
take(Walk *walk, BfClass code)
{
	if (walk->next == walk->end || *walk->next != code)
		return false;
	walk->next++;
	return true;
}

/* Consumes one class, or returns false. */
static bool
walk_class(Walk *walk, int depth)
{
	if (depth < BF_MAX_NESTING && take(walk, BF_CLASS_ARRAY))
	{
		bool valid = walk_class(walk, depth + 1);

		say(walk, "[]");
		return valid;
	}
	if (depth < BF_MAX_NESTING && take(walk, BF_CLASS_ROW))
	{
		say(walk, "(");
		for (int part = 0; !take(walk, BF_CLASS_END); part++)
		{
			say(walk, part > 0 ? ", " : "");
			if (!walk_class(walk, depth + 1))
				return false;
		}
		say(walk, ")");
		return true;
	}
	if (walk->next == walk->end || *walk->next == BF_CLASS_NONE ||
		*walk->next >= sizeof(scalar_names) / sizeof(scalar_names[0]))
		return false;
	say(walk, scalar_names[*walk->next++]);
	return true;
}

bool
bf_signature_is_valid(BfSignature signature)
{
	Walk walk = {signature.bytes, signature.bytes + signature.length, NULL,
				 NULL};

	return signature.length <= BF_MAX_SIGNATURE && walk_class(&walk, 0) &&
		   walk.next == walk.end;
}

void
bf_signature_describe(BfSignature signature, BfAppendText append, void *target)
{
	Walk walk = {signature.bytes, signature.bytes + signature.length, append,
				 target};

	walk_class(&walk, 0);
}
