/*
 * selectivity.h
 *	  Estimates the share of rows that pass a membership test.
 */
#ifndef BF_SELECTIVITY_H
#define BF_SELECTIVITY_H

#include "nodes/pathnodes.h"

/* For a call of the function; the other arguments are an estimator's. */
extern Selectivity bf_membership_selectivity(PlannerInfo *root, Oid function,
											 List *args, int varRelid);

#endif /* BF_SELECTIVITY_H */
