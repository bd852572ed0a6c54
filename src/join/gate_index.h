/*
 * gate_index.h
 *	  Lets a gate ask a table's bloomfilter index, and so build nothing.
 */
#ifndef BF_GATE_INDEX_H
#define BF_GATE_INDEX_H

#include "nodes/execnodes.h"

typedef struct GateIndexes GateIndexes;

/*
 * For a KeyScanField list, and what a run looks up for each of its keys.
 * Returns NULL unless every table has an index on some of those keys.
 */
extern GateIndexes *bf_open_gate_indexes(List *key_scan, List *looked_up,
										 EState *estate);
extern void bf_close_gate_indexes(GateIndexes *indexes);

/* May the run find a row?  Leaks into the context's row memory. */
extern bool bf_gate_indexes_may_hold(GateIndexes *indexes,
									 ExprContext *context);

/* Of bf_gate_indexes_may_hold(), as the indexes are now; see scan/costs.h. */
extern int bf_gate_indexes_cost(const GateIndexes *indexes);

/* As in "blocked_filter and 3 more". */
extern char *bf_describe_gate_indexes(const GateIndexes *indexes);

#endif /* BF_GATE_INDEX_H */
