/*
 * join_filters.h
 *	  Decides which hash joins collect their keys, and for which scans.
 */
#ifndef BF_JOIN_FILTERS_H
#define BF_JOIN_FILTERS_H

#include "planner/survey.h"

/* Records the decisions in the survey's sites. */
extern void bf_choose_join_filters(Survey *survey);

#endif /* BF_JOIN_FILTERS_H */
