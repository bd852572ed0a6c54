/*
 * key_class.h
 *	  Names and compares the classes of keys.
 */
#ifndef BF_KEY_CLASS_H
#define BF_KEY_CLASS_H

#include "filter/signature.h"

/* The class in words, such as "(number, text)". */
extern char *bf_key_class_name(BfSignature signature);

extern void bf_report_unlike_keys(BfSignature held, BfSignature given)
	__attribute__((noreturn));

/* Can a key of the given class meet those held? */
static inline bool
bf_takes_key_class(BfSignature held, BfSignature given)
{
	return likely(bf_signature_equal(held, given)) ||
		   !bf_signature_has_keys(held);
}

/* Raises an error if it cannot. */
static inline void
bf_check_key_class(BfSignature held, BfSignature given)
{
	if (!bf_takes_key_class(held, given))
		bf_report_unlike_keys(held, given);
}

/* Sets *held to a copy of the given class if it has none, or else checks it. */
extern void bf_adopt_key_class(BfSignature *held, BfSignature given,
							   MemoryContext context);

#endif /* BF_KEY_CLASS_H */
