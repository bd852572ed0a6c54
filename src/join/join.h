/*
 * join.h
 *	  What the planner's and the executor's halves of join filters share.
 *
 * README.md in this folder explains the design.
 */
#ifndef BF_JOIN_H
#define BF_JOIN_H

#include "nodes/extensible.h"

#include "scan/plan_nodes.h"

/*
 * A filter covers some of its join's hash keys, given as a mask.  Keys past
 * the width of the mask are left to the join.
 */
#define BF_MAX_JOIN_KEYS 30

/* BloomBuild's custom_private is an integer list. */
enum BuildField
{
	BUILD_BEFORE_PROBING, /* keep the join from fetching a probe row first */
	BUILD_FIRST_MASK	  /* then the mask of each filter */
};

/* BloomScan's is a list with one integer list for each join filter. */
enum ProbeField
{
	PROBE_BUILD_ID, /* plan_node_id of the BloomBuild */
	PROBE_KEY_MASK,
	PROBE_FIRST_COLUMN /* then the column of each key in the mask */
};

#endif /* BF_JOIN_H */
