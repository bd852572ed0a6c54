/*
 * sub_selects.h
 *	  Has a plan hold one copy of a filter, in a form that workers can read.
 *
 * The value of an uncorrelated sub-select is computed once, by the leader, and
 * goes to each worker as plain bytes.  Every partition's scan shares it.
 */
#ifndef BF_SUB_SELECTS_H
#define BF_SUB_SELECTS_H

#include "nodes/supportnodes.h"

/* Puts a sub-select in the place of a test's filter, if it is a large constant.
 */
extern void bf_hoist_constant(const SupportRequestSimplify *request);

/* The same for each ANY or ALL on one table, given the arguments of one. */
extern void bf_hoist_list_constants(PlannerInfo *root, List *args);

/* The constant that a filter was before either of those, or the filter. */
extern Node *bf_unhoisted(PlannerInfo *root, Node *filter);

/* Makes sure that no sub-select hands a test a pointer that only we can follow.
 */
extern void bf_detoast_for_workers(const SupportRequestCost *request);

#endif /* BF_SUB_SELECTS_H */
