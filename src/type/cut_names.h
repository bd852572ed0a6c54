/*
 * cut_names.h
 *	  Finds a name by a literal that is too long to be one.
 *
 * Compared with a name, an untyped literal or parameter is cut to a name's
 * length.  As a key it is text, and whole.  Probing for both forms would double
 * the rate of every long key.  So a name that may have been cut also adds a
 * mark to its filter, and only a filter that has the mark is asked twice.
 */
#ifndef BF_CUT_NAMES_H
#define BF_CUT_NAMES_H

#include "fmgr.h"

/* The hash that is added as the mark.  It is part of the stored format. */
#define BF_CUT_NAME_MARK UINT64CONST(0xB7E151628AED2A6B)

/* Could a name of so many bytes be what is left of a longer string? */
extern bool bf_name_may_be_cut(size_t length);

/* Is the argument text that may have been written without a type? */
extern bool bf_argument_may_equal_name(FunctionCallInfo fcinfo, int argno);

/* Hashes such text as the name that it would be, unless it is short enough. */
extern bool bf_hash_as_cut_name(Datum value, uint64 *hash);

#endif /* BF_CUT_NAMES_H */
