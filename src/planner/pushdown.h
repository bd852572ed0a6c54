/*
 * pushdown.h
 *	  Finds the scans to which a join's filter may go.
 */
#ifndef BF_PUSHDOWN_H
#define BF_PUSHDOWN_H

#include "planner/keys.h"
#include "planner/plan_tree.h"

/* The way from a join down to some node. */
typedef struct Route
{
	List *keys; /* over that node's output; see keys.h */

	/*
	 * Keys that might fail on a row for which the query would not compute
	 * them.
	 */
	uint32 risky_keys;

	/*
	 * What the nodes up to and with the join spend on a row; see scan/costs.h.
	 */
	int row_cost;

	List *awaits; /* as in HINT_AWAITS, but of the joins themselves */
	Drain drain;  /* once those joins have their tables */

	bool is_read_ahead;	  /* by a node that takes all its input at once */
	bool is_replayed;	  /* on a rescan, from rows that were stored */
	bool is_materialized; /* by the node just above, but for an Append */
	bool crosses_gather;
	bool needs_build; /* safe only if the join's other side has been run */

	/* The rest is what the search needs to go further. */
	bool is_looked_ahead; /* by the node just above */
	bool has_conditions;  /* a node on the way may drop rows */
	bool join_may_fail;	  /* on a row that has no match */
	List *nodes;		  /* on the way */
	List *other_sides;	  /* of the joins among them */
	List *source_sides;
} Route;

typedef struct FilterTarget
{
	Plan *scan;
	Route route;
} FilterTarget;

typedef struct KeySearch
{
	List *equalities;
	List *targets;
	List *shards;		  /* targets too, but foreign scans */
	const char *obstacle; /* the first thing that stopped it, for the user */
} KeySearch;

/* The side is OUTER_VAR or INNER_VAR, and the drain is the join's own. */
extern KeySearch bf_search_side(Plan *join, int side, Drain drain,
								const JoinKeys *keys);

/* Goes on from a route that leads to this node. */
extern void bf_search_plan(KeySearch *search, Plan *plan, const Route *route);

/* Extends a route over a node, to its input of this varno. */
extern Route bf_route_below(const Route *above, Plan *plan, int varno);

#endif /* BF_PUSHDOWN_H */
