/*
 * qual_filters.c
 *	  Turns a page scan's own quals into filters.
 */
#include "postgres.h"

#include "optimizer/cost.h"
#include "optimizer/optimizer.h"

#include "scan/costs.h"
#include "scan/predicate.h"
#include "scan/qual_filters.h"
#include "scan/user_filter.h"

bool
bf_has_predicate(List *quals)
{
	ListCell *cell;

	foreach(cell, quals)
	{
		if (bf_is_predicate(lfirst(cell)))
			return true;
	}
	return false;
}

bool
bf_has_user_filter(List *quals)
{
	MembershipShape shape;
	ListCell *cell;

	foreach(cell, quals)
	{
		if (bf_match_membership_qual(lfirst(cell), &shape))
			return true;
	}
	return false;
}

/* Notes a qual that is left to the server. */
static void
note_unbatched_qual(FilterChain *chain, Node *qual, FilterRole role)
{
	QualCost cost;

	/*
	 * The planner's unit is one operator.  Only the first qual sees
	 * every row.
	 */
	if (role == ROLE_QUAL && !(chain->unbatched_roles & role) &&
		cpu_operator_cost > 0)
	{
		cost_qual_eval_node(&cost, qual, NULL);
		chain->unbatched_cost =
			cost.per_tuple / cpu_operator_cost * BF_OPERATOR_COST;
	}
	chain->unbatched_roles |= role;
}

void
bf_add_qual_filters(BloomScanState *scan, List *recheck_quals)
{
	ExprContext *context = scan->node.ss.ps.ps_ExprContext;
	List *quals = list_concat_copy(recheck_quals, scan->node.ss.ps.plan->qual);
	List *filters = NIL;
	ListCell *cell;

	foreach(cell, quals)
	{
		Node *qual = lfirst(cell);
		int position = foreach_current_index(cell);
		FilterRole role =
			position < list_length(recheck_quals) ? ROLE_RECHECK : ROLE_QUAL;
		List *earlier = list_truncate(list_copy(quals), position);
		int nfilters = list_length(filters);
		MembershipShape shape;

		if (bf_is_predicate(qual))
			filters = bf_add_predicate(filters, qual, role, scan->layout,
									   earlier, context);
		else if (role == ROLE_QUAL && bf_match_membership_qual(qual, &shape))
			filters = lappend(filters, bf_user_filter(&shape, scan->layout,
													  earlier, context));
		else
			note_unbatched_qual(&scan->chain, qual, role);
		if (list_length(filters) > nfilters)
			((ScanFilter *) llast(filters))->follows_unbatched =
				scan->chain.unbatched_roles != 0;
	}
	foreach(cell, filters)
		bf_scan_add_filter(scan, lfirst(cell));
}
