/*
 * parameters.h
 *	  Checks sizing parameters, and tells users when a filter passes a limit.
 */
#ifndef BF_PARAMETERS_H
#define BF_PARAMETERS_H

#include "fmgr.h"

#include "filter/filter.h"

#define BF_DEFAULT_RATE 0.01

/* These raise an error for a value out of range. */
extern void bf_check_rate(double rate);
extern void bf_check_capacity(double capacity, BfKind kind, double rate);

/* And these for NULL too. */
extern Datum bf_get_parameter(FunctionCallInfo fcinfo, int argno,
							  const char *name);
extern double bf_get_rate(FunctionCallInfo fcinfo, int argno);

/* Lays out the fixed filter that (capacity, rate) from argno on ask for. */
extern void bf_get_fixed_shape(FunctionCallInfo fcinfo, int argno, BfKind kind,
							   BfFilter *filter);

/* Raises the error for a limit that was passed, or for damage; passes BF_OK. */
extern void bf_check_size(BfStatus status);

typedef enum OverfullCause
{
	OVERFULL_BY_KEYS,
	OVERFULL_BY_UNION
} OverfullCause;

/*
 * A filter is overfull at twice the rate that was asked.  A call site warns of
 * that once, and not if an input was overfull already, so that a loop of calls
 * warns once too.  This tests an input, and the next the result.
 */
extern bool bf_may_warn(const bool *has_warned, const BfFilter *input);
extern void bf_warn_if_overfull(bool *has_warned, const BfFilter *result,
								OverfullCause cause);

/* The flag, for a call site that keeps nothing else. */
extern bool *bf_warning_flag(FunctionCallInfo fcinfo);

#endif /* BF_PARAMETERS_H */
