/*
 * leader_detoast.h
 *	  Lets parallel workers read a filter that is in a temporary table.
 */
#ifndef BF_LEADER_DETOAST_H
#define BF_LEADER_DETOAST_H

#include "nodes/supportnodes.h"

/* Changes the sub-selects among a membership test's arguments in place. */
extern void bf_prepare_for_workers(SupportRequestSimplify *request);

#endif /* BF_LEADER_DETOAST_H */
