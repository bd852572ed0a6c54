/*
 * catalog.h
 *	  Recognises the extension's own SQL objects.
 *
 * They are known by the C functions behind them, so no OID is cached, and it
 * does not matter which schema they are in, or whether they exist at all.
 */
#ifndef BF_CATALOG_H
#define BF_CATALOG_H

#include "fmgr.h"

extern PGDLLEXPORT Datum bloomfilter_in(PG_FUNCTION_ARGS);
extern PGDLLEXPORT Datum bloomfilter_counting_in(PG_FUNCTION_ARGS);
extern PGDLLEXPORT Datum bloomfilter_key_in(PG_FUNCTION_ARGS);
extern PGDLLEXPORT Datum bloomfilter_untyped_in(PG_FUNCTION_ARGS);
extern PGDLLEXPORT Datum bloomfilter_key(PG_FUNCTION_ARGS);
extern PGDLLEXPORT Datum bloomfilter_contains(PG_FUNCTION_ARGS);
extern PGDLLEXPORT Datum bloomfilter_contained(PG_FUNCTION_ARGS);

extern bool bf_function_is(Oid function, PGFunction address);
extern bool bf_is_filter_type(Oid type);
extern bool bf_is_bloomkey_type(Oid type);
extern bool bf_is_untyped_type(Oid type);
extern bool bf_type_is_named(Oid type, const char *name);

/* Raises an error if the caller gave no expression to tell the type from. */
extern Oid bf_argument_type(FunctionCallInfo fcinfo, int argno);

/* Picks the operands out of a membership test, or returns false. */
extern bool bf_match_membership(Oid function, struct List *args,
								struct Node **key, struct Node **filter);

#endif /* BF_CATALOG_H */
