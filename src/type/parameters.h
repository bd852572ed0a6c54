/*
 * parameters.h
 *	  Checks sizing parameters, and tells users when a filter passes a limit.
 */
#ifndef BF_PARAMETERS_H
#define BF_PARAMETERS_H

#include "fmgr.h"

#include "filter/filter.h"

#define BF_DEFAULT_RATE 0.01

/* These raise an error for NULL, or for a value out of range. */
extern Datum bf_get_parameter(FunctionCallInfo fcinfo, int argno,
							  const char *name);
extern double bf_get_rate(FunctionCallInfo fcinfo, int argno);

/* Lays out the fixed filter that (capacity, rate) from argno on ask for. */
extern void bf_get_fixed_shape(FunctionCallInfo fcinfo, int argno, BfKind kind,
							   BfFilter *filter);

/* Raises the error for BF_TOO_LARGE or BF_TOO_MANY_LAYERS; passes BF_OK. */
extern void bf_check_size(BfStatus status);

/* Is its rate more than twice what was asked? */
extern bool bf_is_overfull(const BfFilter *filter);

typedef enum OverfullCause
{
	OVERFULL_BY_KEYS,
	OVERFULL_BY_UNION
} OverfullCause;

extern void bf_warn_overfull(const BfFilter *filter, OverfullCause cause);

/* The warning, if it is due and this call site has not given it yet. */
extern void bf_warn_overfull_once(FmgrInfo *site, const BfFilter *filter,
								  OverfullCause cause);

#endif /* BF_PARAMETERS_H */
