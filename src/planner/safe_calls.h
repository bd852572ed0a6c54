/*
 * safe_calls.h
 *	  Knows which of the server's functions and aggregates cannot fail.
 *
 * These judge one call, and not the expressions that are its arguments.
 */
#ifndef BF_SAFE_CALLS_H
#define BF_SAFE_CALLS_H

#include "nodes/primnodes.h"

/* Might it fail on some of a group's rows, where it would not on all? */
extern bool bf_aggref_may_fail(const Aggref *call);
extern bool bf_window_function_may_fail(const WindowFunc *call);

extern bool bf_call_cannot_fail(Oid function, List *args, Oid collation);

/*
 * Is it a date or a time that the server's own functions make of constants and
 * the clock, such as now() - interval '1 day'?  That fails always or never, and
 * the planner computes it to estimate a comparison with a column.
 */
extern bool bf_is_time_from_clock(Node *node);

#endif /* BF_SAFE_CALLS_H */
