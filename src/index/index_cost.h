/*
 * index_cost.h
 *	  What a scan of an index is expected to cost.
 */
#ifndef BF_INDEX_COST_H
#define BF_INDEX_COST_H

#include "nodes/pathnodes.h"

/* The access method's amcostestimate. */
extern void bf_index_cost(PlannerInfo *root, IndexPath *path, double loop_count,
						  Cost *startup_cost, Cost *total_cost,
						  Selectivity *selectivity, double *correlation,
						  double *npages);

#endif /* BF_INDEX_COST_H */
