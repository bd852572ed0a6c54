/*
 * join.h
 *	  What the planner's and the executor's halves of join filters share.
 *
 * README.md in this folder explains the design.
 */
#ifndef BF_JOIN_H
#define BF_JOIN_H

#include "nodes/extensible.h"

#include "compat.h"

extern bool bf_enable_join_filters;
extern bool bf_enable_batch_scan;
extern int bf_min_probe_rows;

extern void bf_install_planner_hook(void);
extern void bf_install_executor_hook(void);

extern const CustomScanMethods bf_build_methods;
extern const CustomScanMethods bf_scan_methods;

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

static inline bool
bf_plan_is(const Plan *plan, const CustomScanMethods *methods)
{
	return plan != NULL && IsA(plan, CustomScan) &&
		   ((const CustomScan *) plan)->methods == methods;
}

#endif /* BF_JOIN_H */
