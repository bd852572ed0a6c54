/*
 * test_signature.c
 *	  The grammar, the limits and the names of key classes.
 */
#include "support.h"

#define NAME_SIZE 200

static BfSignature
signature_of(const char *string)
{
	return (BfSignature){(const uint8_t *) string, strlen(string)};
}

static void
append(void *name, const char *text)
{
	size_t length = strlen(name);

	snprintf((char *) name + length, NAME_SIZE - length, "%s", text);
}

static void
check_name(const char *signature, const char *expected)
{
	char name[NAME_SIZE] = "";

	bf_signature_describe(signature_of(signature), append, name);
	ok(bf_signature_is_valid(signature_of(signature)) &&
		   strcmp(name, expected) == 0,
	   "%s is a class", expected);
}

/* Puts so many numbers inside so many brackets of one sort. */
static bool
accepts(BfClass bracket, size_t depth, size_t nparts)
{
	size_t length = depth + nparts + (bracket == BF_CLASS_ROW ? depth : 0);
	uint8_t *bytes = malloc(length);
	bool valid;

	memset(bytes, BF_CLASS_END, length);
	memset(bytes, bracket, depth);
	memset(bytes + depth, BF_CLASS_NUMBER, nparts);
	valid = bf_signature_is_valid((BfSignature){bytes, length});
	free(bytes);
	return valid;
}

int
main(void)
{
	static const char *const malformed[] = {"\17",	 "\377", "\1\1", "[",
											"[)",	 "(",	 ")",	 "(\1",
											"(\1))", "([)",	 "()\1"};

	check_name("\1", "number");
	check_name("[\3", "text[]");
	check_name("()", "()");
	check_name("([(\1[\3)\10)", "((number, text[])[], uuid)");
	check_name("(\1\2\3\4\5\6\7\10\11\12\13\14\15\16)",
			   "(number, float, text, timestamp, timestamptz, time, interval, "
			   "uuid, bytea, boolean, inet, macaddr, oid, jsonb)");

	for (size_t i = 0; i < lengthof(malformed); i++)
		ok(!bf_signature_is_valid(signature_of(malformed[i])),
		   "malformed signature %zu is refused", i);
	ok(!bf_signature_is_valid(bf_no_keys), "no key has the class of no keys");

	ok(accepts(BF_CLASS_ROW, BF_MAX_NESTING, 1) &&
		   !accepts(BF_CLASS_ROW, BF_MAX_NESTING + 1, 1),
	   "rows nest to the limit");
	ok(accepts(BF_CLASS_ARRAY, BF_MAX_NESTING, 1) &&
		   !accepts(BF_CLASS_ARRAY, BF_MAX_NESTING + 1, 1),
	   "arrays nest to the limit");
	ok(accepts(BF_CLASS_ROW, 1, BF_MAX_SIGNATURE - 2) &&
		   !accepts(BF_CLASS_ROW, 1, BF_MAX_SIGNATURE - 1),
	   "rows are as wide as the limit");

	ok(bf_signature_equal(signature_of("(\1\3)"), signature_of("(\1\3)")) &&
		   !bf_signature_equal(signature_of("(\1\3)"),
							   signature_of("(\3\1)")) &&
		   !bf_signature_equal(signature_of("(\1)"), signature_of("(\1\1)")) &&
		   !bf_signature_equal(signature_of("\1"), signature_of("\2")),
	   "classes are equal only in all their parts");
	return done_testing();
}
