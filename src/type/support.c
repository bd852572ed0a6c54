/*
 * support.c
 *	  The functions through which the planner asks about a membership test.
 */
#include "postgres.h"

#include "utils/lsyscache.h"
#include "utils/selfuncs.h"

#include "type/leader_detoast.h"
#include "type/selectivity.h"

PG_FUNCTION_INFO_V1(bloomfilter_selectivity);
Datum
bloomfilter_selectivity(PG_FUNCTION_ARGS)
{
	PG_RETURN_FLOAT8(bf_membership_selectivity(
		(PlannerInfo *) PG_GETARG_POINTER(0), get_opcode(PG_GETARG_OID(1)),
		(List *) PG_GETARG_POINTER(2), PG_GETARG_INT32(3)));
}

PG_FUNCTION_INFO_V1(bloomfilter_support);
Datum
bloomfilter_support(PG_FUNCTION_ARGS)
{
	Node *request = (Node *) PG_GETARG_POINTER(0);

	if (IsA(request, SupportRequestSimplify))
		bf_prepare_for_workers((SupportRequestSimplify *) request);
	else if (IsA(request, SupportRequestSelectivity))
	{
		SupportRequestSelectivity *ask = (SupportRequestSelectivity *) request;

		ask->selectivity =
			ask->is_join ? DEFAULT_MATCHING_SEL
						 : bf_membership_selectivity(ask->root, ask->funcid,
													 ask->args, ask->varRelid);
		PG_RETURN_POINTER(ask);
	}
	PG_RETURN_POINTER(NULL);
}
