/*
 * parameters.c
 *	  Checks sizing parameters, and tells users when a filter outgrows them.
 */
#include "postgres.h"

#include <math.h>

#include "utils/float.h"

#include "filter/estimate.h"
#include "filter/sizing.h"
#include "type/faults.h"
#include "type/parameters.h"

#define ROLL_UP_HINT                                                           \
	"Build every part with the same rate and the capacity of the whole roll-up, so that they merge into one layer."

Datum
bf_get_parameter(FunctionCallInfo fcinfo, int argno, const char *name)
{
	if (PG_ARGISNULL(argno))
		ereport(ERROR, (errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
						errmsg("bloom filter %s must not be null", name)));
	return PG_GETARG_DATUM(argno);
}

void
bf_check_rate(double rate)
{
	if (!(rate >= BF_MIN_RATE && rate <= BF_MAX_RATE))
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("bloom filter rate must be between 1e-9 and 0.5, not %s",
					float8out_internal(rate)),
			 rate > 1
				 ? errhint(
					   "A capacity goes before the rate: bloom_agg(key, capacity, rate).")
				 : 0));
}

double
bf_get_rate(FunctionCallInfo fcinfo, int argno)
{
	double rate = DatumGetFloat8(bf_get_parameter(fcinfo, argno, "rate"));

	bf_check_rate(rate);
	return rate;
}

void
bf_check_capacity(double capacity, BfKind kind, double rate)
{
	BfFilter filter;

	if (!(capacity > 0 && capacity <= PG_UINT32_MAX) ||
		bf_init_fixed(&filter, kind, (uint64) ceil(capacity), rate) != BF_OK)
		ereport(
			ERROR,
			(errcode(capacity > 0 ? ERRCODE_PROGRAM_LIMIT_EXCEEDED
								  : ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg(
				 "bloom filter capacity must be between 1 and %llu at this rate, not %s",
				 (unsigned long long) bf_max_capacity(kind, rate),
				 float8out_internal(capacity)),
			 capacity > 0 ? errdetail("A filter can take at most %d MiB.",
									  BF_MAX_MEBIBYTES)
						  : 0));
}

void
bf_get_fixed_shape(FunctionCallInfo fcinfo, int argno, BfKind kind,
				   BfFilter *filter)
{
	double capacity =
		DatumGetFloat8(bf_get_parameter(fcinfo, argno, "capacity"));
	double rate = bf_get_rate(fcinfo, argno + 1);

	bf_check_capacity(capacity, kind, rate);
	bf_check_size(bf_init_fixed(filter, kind, (uint64) ceil(capacity), rate));
}

void
bf_check_size(BfStatus status)
{
	if (status == BF_BAD_CELLS)
		bf_report_damaged(status);
	if (status == BF_TOO_MANY_LAYERS)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("bloom filter would have more than %d layers",
							   BF_MAX_LAYERS),
						errhint(ROLL_UP_HINT)));
	if (status != BF_OK)
		ereport(
			ERROR,
			(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			 errmsg("bloom filter would take more than %d MiB",
					BF_MAX_MEBIBYTES),
			 errhint(
				 "Raise the rate, or split the keys among several filters.")));
}

static bool
is_overfull(const BfFilter *filter)
{
	return filter->rate > 0 && bf_rate_exceeds(filter, 2 * filter->rate);
}

bool
bf_may_warn(const bool *has_warned, const BfFilter *input)
{
	return !*has_warned && !is_overfull(input);
}

void
bf_warn_if_overfull(bool *has_warned, const BfFilter *result,
					OverfullCause cause)
{
	if (*has_warned || !is_overfull(result))
		return;
	*has_warned = true;
	ereport(
		WARNING,
		(errmsg(
			 "bloom filter's false positive rate is now %.2g, more than twice its target of %g",
			 bf_estimate(result).rate, result->rate),
		 cause == OVERFULL_BY_UNION
			 ? errhint(ROLL_UP_HINT)
			 : errhint("Build it with a larger capacity.")));
}

bool *
bf_warning_flag(FunctionCallInfo fcinfo)
{
	FmgrInfo *site = fcinfo->flinfo;

	if (site == NULL)
		return palloc0(sizeof(bool));
	if (site->fn_extra == NULL)
		site->fn_extra = MemoryContextAllocZero(site->fn_mcxt, sizeof(bool));
	return site->fn_extra;
}
