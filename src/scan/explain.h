/*
 * explain.h
 *	  What EXPLAIN shows for BloomScan.
 */
#ifndef BF_EXPLAIN_H
#define BF_EXPLAIN_H

#include "commands/explain.h"

/* Prints a key of one part as it is, and one of several as a row. */
extern char *bf_deparse_key(List *parts, Plan *plan, List *ancestors,
							struct ExplainState *es);

extern void bf_explain_scan(CustomScanState *node, List *ancestors,
							struct ExplainState *es);

/*
 * Has the first of an Append's BloomScans give the partitions that were
 * skipped, and speak for the rest altogether if they are many.
 */
extern void bf_explain_together(List *scans);

#endif /* BF_EXPLAIN_H */
