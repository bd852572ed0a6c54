/*
 * shards.h
 *	  Decides which joins send a filter to the shards of a foreign table.
 */
#ifndef BF_SHARDS_H
#define BF_SHARDS_H

#include "planner/pushdown.h"
#include "planner/survey.h"

/* The targets are a search's shards.  Notes the outcome in the join's site. */
extern void bf_choose_sends(Survey *survey, JoinSite *site, int side,
							const JoinKeys *keys, List *targets);

#endif /* BF_SHARDS_H */
