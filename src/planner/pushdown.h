/*
 * pushdown.h
 *	  Finds the scans to which a hash join's filter may go.
 */
#ifndef BF_PUSHDOWN_H
#define BF_PUSHDOWN_H

#include "nodes/plannodes.h"

#include "join/join_plan.h"

typedef struct FilterTarget
{
	Plan **link;		/* to the scan */
	bool is_read_ahead; /* by a node that takes all its input at once */

	/*
	 * What the nodes up to and with the join spend on a row; see
	 * scan/costs.h.
	 */
	int row_cost;

	/* For each of the join's keys, its place in the scan's output, or 0. */
	AttrNumber columns[BF_MAX_JOIN_KEYS];
} FilterTarget;

/*
 * Returns a list of FilterTargets.  If the join may be built again with other
 * keys, they are kept from beneath nodes that replay their rows.
 */
extern List *bf_find_filter_targets(HashJoin *join, bool keys_may_change);

#endif /* BF_PUSHDOWN_H */
