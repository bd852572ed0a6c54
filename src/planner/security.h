/*
 * security.h
 *	  Finds the scans that see rows which their user may not.
 */
#ifndef BF_SECURITY_H
#define BF_SECURITY_H

#include "nodes/pathnodes.h"

/*
 * EXPLAIN and the statistics count what a filter drops, so no filter may see a
 * hidden row, and no key scan may read one.
 */
typedef enum Exposure
{
	EXPOSURE_OPEN,

	/* The scan's own quals hide rows, so a filter may only follow them. */
	EXPOSURE_GUARDED,

	/* Even the rows that it returns may be hidden, by the nodes above it. */
	EXPOSURE_HIDDEN
} Exposure;

/*
 * The exposure of each entry of the finished plan's range table, counting from
 * 1; or NULL if all are open.  "root" is that of the statement's top level.
 */
extern Exposure *bf_find_exposures(PlannerInfo *root);

/* For a level that is still being planned.  It errs toward yes. */
extern bool bf_level_may_hide_rows(const PlannerInfo *level);

#endif /* BF_SECURITY_H */
