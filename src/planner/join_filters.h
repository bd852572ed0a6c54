/*
 * join_filters.h
 *	  Gives each side of each join the best filter that it can have.
 */
#ifndef BF_JOIN_FILTERS_H
#define BF_JOIN_FILTERS_H

#include "planner/survey.h"

/* Records the decisions in the survey's sites. */
extern void bf_choose_join_filters(Survey *survey);

#endif /* BF_JOIN_FILTERS_H */
