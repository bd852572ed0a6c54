/*
 * bloom_scan.h
 *	  BloomScan: drops the rows that its filters rule out.
 *
 * It takes one of two forms.  scan_pages.c replaces a heap's sequential scan,
 * and scan_rows.c sits on top of any other.  scan.c has what they share.
 */
#ifndef BF_SCAN_H
#define BF_SCAN_H

#include "nodes/extensible.h"

#include "scan/scan_filter.h"

typedef struct BloomScanState
{
	CustomScanState node;
	TupleDesc descriptor;
	ExprContext *filter_context;
	int nprobes;
	ScanFilter **probes; /* in the order of their use */
	struct SharedStatistics *shared;
} BloomScanState;

extern void bf_scan_add_filter(BloomScanState *scan, ScanFilter *probe);

/* Makes the probes for rows of this descriptor. */
extern void bf_scan_begin(BloomScanState *scan, TupleDesc descriptor);

/* Parallel workers send their statistics through the start of the node's DSM.
 */
extern Size bf_scan_estimate_dsm(CustomScanState *node,
								 ParallelContext *context);
extern void bf_scan_initialize_dsm(CustomScanState *node,
								   ParallelContext *context, void *memory);
extern void bf_scan_attach(CustomScanState *node, shm_toc *toc, void *memory);
extern void bf_scan_shutdown(CustomScanState *node);

#endif /* BF_SCAN_H */
