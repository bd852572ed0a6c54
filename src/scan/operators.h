/*
 * operators.h
 *	  Recognises the server's own comparisons, and those that cannot fail.
 */
#ifndef BF_OPERATORS_H
#define BF_OPERATORS_H

#include "access/transam.h"

/* The results of comparing two values.  The values are bits of a mask. */
enum Ordering
{
	OUTCOME_LESS = 1,
	OUTCOME_EQUAL = 2,
	OUTCOME_GREATER = 4
};

/*
 * The outcomes for which the operator is true in its type's default order: for
 * "<=", less and equal.  Returns 0 if it is no such comparison.
 */
extern int bf_operator_outcomes(Oid opno);

/* Is it sure to raise no error, on any values? */
extern bool bf_function_cannot_fail(Oid function);
extern bool bf_operator_cannot_fail(Oid opno, Oid collation);

/* Are strings of this collation equal only if their bytes are? */
extern bool bf_collation_is_bytewise(Oid collation);

static inline bool
bf_is_builtin(Oid object)
{
	return object < FirstGenbkiObjectId;
}

#endif /* BF_OPERATORS_H */
