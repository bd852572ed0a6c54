/*
 * ctes.h
 *	  Takes filters into a CTE, if each of its readers has one.
 */
#ifndef BF_CTES_H
#define BF_CTES_H

#include "planner/pushdown.h"
#include "planner/survey.h"

/*
 * Notes that a join's keys reach those of the search's targets that read CTEs.
 */
extern void bf_offer_to_ctes(const Survey *survey, JoinSite *join, int side,
							 const JoinKeys *keys, const KeySearch *search);

/* Once all the offers are in, records key scans for the scans inside CTEs. */
extern void bf_choose_cte_filters(Survey *survey);

#endif /* BF_CTES_H */
