/*
 * join_plan.h
 *	  What the planner writes into a plan about its join filters.
 */
#ifndef BF_JOIN_PLAN_H
#define BF_JOIN_PLAN_H

#include "nodes/pg_list.h"

/*
 * A key set covers some of its join's hash keys, given as a mask.  Keys past
 * the width of the mask are left to the join.
 */
#define BF_MAX_JOIN_KEYS 30

/* The mask of the keys that are in any of these masks. */
static inline uint32
bf_keys_in_masks(const List *masks)
{
	uint32 keys = 0;
	ListCell *cell;

	foreach(cell, masks)
		keys |= lfirst_int(cell);
	return keys;
}

/*
 * BloomBuild's custom_exprs are the hash keys, up to the last that a set uses.
 * Its custom_private is a list of these integer lists.
 */
enum BuildPrivate
{
	/* The mask of each key set. */
	BUILD_MASKS,

	/*
	 * For each key, -1 if it is a column.  Otherwise the PARAM_EXEC parameter
	 * that has taken its place in the Hash node, and that BloomBuild must set.
	 */
	BUILD_KEY_PARAMETERS,

	/* See below. */
	BUILD_OPTIONS
};

enum BuildOption
{
	/* Whether the join may be run more than once. */
	BUILD_IS_RESCANNED,

	/* Whether it keeps the build rows that have a NULL key, to emit them. */
	BUILD_KEEPS_NULLS,

	/* With more build rows than this, a process gives up collecting. */
	BUILD_MAX_KEYS
};

/* BloomScan's SCAN_HINTS has one such integer list for each key set it uses. */
enum HintField
{
	HINT_BUILD_ID, /* the plan_node_id of the BloomBuild */
	HINT_KEY_MASK,
	HINT_ROW_COST, /* of a row from the scan, until the join has dropped it */
	HINT_FIRST_COLUMN /* then the scan's column for each key in the mask */
};

/* What collecting a key costs, apart from coding it.  See scan/costs.h. */
#define BF_COLLECT_COST 4

/* What a key set costs before it has any keys. */
#define BF_KEY_SET_COST 400

#endif /* BF_JOIN_PLAN_H */
