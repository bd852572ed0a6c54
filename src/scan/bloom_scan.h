/*
 * bloom_scan.h
 *	  What the two paths of BloomScan share: its filters, and their counts.
 *
 * page_scan.c takes the place of a sequential or bitmap scan of a heap.
 * row_scan.c sits on top of any other scan.
 */
#ifndef BF_BLOOM_SCAN_H
#define BF_BLOOM_SCAN_H

#include "nodes/extensible.h"

#include "scan/chain.h"
#include "scan/deferred_jit.h"
#include "scan/page_supplier.h"
#include "scan/skipping.h"

/* BloomScan's custom_private is a list of these. */
enum ScanPrivate
{
	SCAN_OPTIONS, /* an integer list; see below */
	SCAN_HINTS	  /* for whoever adds filters; a scan does not read it */
};

enum ScanOption
{
	/* For a bitmap scan, an unused plan_node_id; otherwise -1. */
	SCAN_BITMAP_ID,

	/* As in DeferredJit. */
	SCAN_JIT_FLAGS,
	SCAN_JIT_BREAK_EVEN
};

typedef struct BloomScanState
{
	CustomScanState node;
	RowLayout *layout; /* of the table, or of the child's output */
	List *filters; /* in the order of their adding, alike in all processes */
	FilterChain chain;
	DeferredJit jit;
	Skipping skipping;
	BitmapCounts bitmap_counts;

	/* The BloomScans of its Append, of which the first counts their skips. */
	List *siblings;

	/* If not NIL, the first of these scans speaks for them all in EXPLAIN. */
	List *partitions;

	/* Where workers leave their counts, and in the leader the segment of it. */
	struct SharedCounts *shared;
	dsm_segment *segment;
	MemoryContextCallback segment_guard;
} BloomScanState;

static inline int
bf_scan_option(const BloomScanState *scan, enum ScanOption option)
{
	return list_nth_int(
		list_nth(((CustomScan *) scan->node.ss.ps.plan)->custom_private,
				 SCAN_OPTIONS),
		option);
}

static inline bool
bf_scan_reads_pages(const BloomScanState *scan)
{
	return scan->node.ss.ss_currentRelation != NULL;
}

/* Sets up a scan without filters, for rows of this descriptor. */
extern void bf_scan_begin(BloomScanState *scan, TupleDesc descriptor);

/* Only before the first row, and before a parallel scan is set up. */
extern void bf_scan_add_filter(BloomScanState *scan, ScanFilter *filter);

extern void bf_add_filter_counts(FilterCounts *to, const FilterCounts *from);

/* CustomScan callbacks, by which workers send their counts to the leader. */
extern Size bf_scan_estimate_dsm(CustomScanState *node,
								 ParallelContext *context);
extern void bf_scan_initialize_dsm(CustomScanState *node,
								   ParallelContext *context, void *memory);
extern void bf_scan_reinitialize_dsm(CustomScanState *node,
									 ParallelContext *context, void *memory);
extern void bf_scan_attach_dsm(CustomScanState *node, shm_toc *toc,
							   void *memory);
extern void bf_scan_shutdown(CustomScanState *node);

#endif /* BF_BLOOM_SCAN_H */
