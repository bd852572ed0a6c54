/*
 * rewrite.h
 *	  Puts our nodes into a finished plan.
 */
#ifndef BF_REWRITE_H
#define BF_REWRITE_H

#include "planner/survey.h"

/* Carries out the decisions that the survey's sites record. */
extern void bf_rewrite_statement(Survey *survey);

#endif /* BF_REWRITE_H */
