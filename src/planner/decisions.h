/*
 * decisions.h
 *	  Tells the user which filters each join has got, or why it has none.
 */
#ifndef BF_DECISIONS_H
#define BF_DECISIONS_H

#include "planner/survey.h"

/*
 * Before the plan is rewritten.  "obstacle" is NULL, or else what keeps every
 * filter out of the statement.
 */
extern void bf_report_decisions(const Survey *survey, const char *obstacle);

#endif /* BF_DECISIONS_H */
