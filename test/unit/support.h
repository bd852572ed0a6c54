/*
 * support.h
 *	  What the unit tests share: TAP output, seeded numbers, and filters that
 *	  own their memory.
 */
#ifndef BF_TEST_SUPPORT_H
#define BF_TEST_SUPPORT_H

#include <stdio.h>
#include <stdlib.h>

#include "filter/combine.h"
#include "filter/estimate.h"
#include "filter/format.h"
#include "filter/kernels.h"
#include "filter/sizing.h"

#define lengthof(array) (sizeof(array) / sizeof((array)[0]))

extern void ok(bool passed, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* Prints the plan, and returns the exit status. */
extern int done_testing(void);

/* Ends the test if a step that only prepares a check fails. */
extern void must(BfStatus status);

/* The same sequence in every run. */
extern uint64_t random_word(void);
extern uint32_t random_below(uint32_t limit);
extern void random_fill(uint8_t *bytes, size_t size);

/*
 * How far a count of independent events can stray from its mean, but for a
 * chance of one in a million on either side (Bernstein's inequality).
 */
extern double sampling_error(double mean);

/* Gives the hash of the key with this number. */
typedef uint64_t (*KeySet)(uint64_t number);

extern uint64_t sequential_key(uint64_t number);

/* No test adds a key with a number this high. */
#define ABSENT (UINT64_C(1) << 23)

extern const BfSignature number_class;

/* A filter, and its external form in an allocation of just that size. */
typedef struct Value
{
	BfFilter filter;
	uint8_t *bytes;
	size_t size;
} Value;

/* Values last until they are dropped, or the test is done. */
extern Value *new_value(const BfFilter *filter);
extern Value *new_empty(BfKind kind, double rate);
extern Value *new_fixed(BfKind kind, uint64_t capacity, double rate);
extern Value *new_classic(uint64_t nbits, int nhashes);

/* Of the first so many keys, in a kind that is made from sorted hashes. */
extern Value *new_filled(BfKind kind, KeySet keys, uint64_t count, double rate);
extern void drop(Value *value);

/* Brings the bytes up to date with the filter. */
extern Value *save(Value *value);

extern bool is_valid(const Value *value);
extern bool same_bytes(const Value *a, const Value *b);

/* Adds a run of keys as numbers, making room if the filter grows, and saves. */
extern Value *add_keys(Value *value, KeySet keys, uint64_t first,
					   uint64_t count);

/* How many of a run of keys may be present? */
extern uint64_t count_hits(const Value *value, KeySet keys, uint64_t first,
						   uint64_t count);

/* Do a batch, a single count and one from slices agree on these keys? */
extern bool counts_agree(const Value *value, KeySet keys, uint64_t first,
						 uint64_t count);

/*
 * Flips each bit of the value in turn.  The checksum must catch that, and if it
 * is forged too, a probe must still stay inside the cells.
 */
extern bool forgeries_are_safe(const Value *value);

/* New values.  The operation must succeed. */
extern Value *united(const Value *a, const Value *b);
extern Value *intersected(const Value *a, const Value *b);

#endif /* BF_TEST_SUPPORT_H */
