/*
 * builds.h
 *	  Decides which hash joins collect their keys, and for which scans.
 */
#ifndef BF_BUILDS_H
#define BF_BUILDS_H

#include "planner/consumers.h"

/* Would a set from the hash join's build reach the consumer, and in time? */
extern bool bf_build_can_serve(const JoinSite *site, const Consumer *consumer);

/* Records a build for such consumers in the sites, unless it would not pay. */
extern bool bf_choose_build(Survey *survey, JoinSite *site, List *consumers,
							List *equalities);

#endif /* BF_BUILDS_H */
