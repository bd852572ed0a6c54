/*
 * shards.h
 *	  Decides which joins send a filter to the shards of a foreign table.
 */
#ifndef BF_SHARDS_H
#define BF_SHARDS_H

#include "planner/pushdown.h"
#include "planner/survey.h"

/*
 * The origins are those of the source keys, and the targets are a search's
 * shards.  Notes the outcome in the join's site.
 */
extern void bf_choose_sends(Survey *survey, JoinSite *site, int side,
							const JoinKeys *keys, List *origins, List *targets);

#endif /* BF_SHARDS_H */
