/*
 * support.c
 *	  The functions through which the planner asks about a membership test.
 */
#include "postgres.h"

#include "utils/lsyscache.h"
#include "utils/selfuncs.h"

#include "type/selectivity.h"
#include "type/sub_selects.h"

PG_FUNCTION_INFO_V1(bloomfilter_selectivity);
Datum
bloomfilter_selectivity(PG_FUNCTION_ARGS)
{
	PlannerInfo *root = (PlannerInfo *) PG_GETARG_POINTER(0);
	List *args = (List *) PG_GETARG_POINTER(2);
	Selectivity selectivity = bf_membership_selectivity(
		root, get_opcode(PG_GETARG_OID(1)), args, PG_GETARG_INT32(3));

	/* An ANY or ALL is never simplified, so this is the only call for it. */
	bf_hoist_list_constants(root, args);
	PG_RETURN_FLOAT8(selectivity);
}

PG_FUNCTION_INFO_V1(bloomfilter_support);
Datum
bloomfilter_support(PG_FUNCTION_ARGS)
{
	Node *request = (Node *) PG_GETARG_POINTER(0);

	if (IsA(request, SupportRequestSimplify))
		bf_hoist_constant((SupportRequestSimplify *) request);
	else if (IsA(request, SupportRequestCost))
		bf_detoast_for_workers((SupportRequestCost *) request);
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
