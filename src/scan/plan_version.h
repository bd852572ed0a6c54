/*
 * plan_version.h
 *	  Keeps a parallel worker from running a plan of another release.
 *
 * A worker loads the library from disk.  After an upgrade that may not be the
 * one that its leader planned with, and it would misread custom_private.
 */
#ifndef BF_PLAN_VERSION_H
#define BF_PLAN_VERSION_H

#include "nodes/plannodes.h"

/*
 * Raise this whenever a release changes what our nodes hold or share.  It is
 * kept in the top byte of CustomScan.flags, which the server does not use.
 */
#define BF_PLAN_VERSION 1
#define BF_PLAN_VERSION_SHIFT 24

static inline void
bf_stamp_plan(CustomScan *plan)
{
	plan->flags |= (uint32) BF_PLAN_VERSION << BF_PLAN_VERSION_SHIFT;
}

static inline void
bf_check_plan_stamp(const CustomScan *plan)
{
	if (plan->flags >> BF_PLAN_VERSION_SHIFT != BF_PLAN_VERSION)
		ereport(
			ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg(
				"the bloomfilter library was replaced after this session loaded it"),
			errhint("Reconnect, and run the query again."));
}

#endif /* BF_PLAN_VERSION_H */
