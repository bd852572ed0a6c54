/*
 * heap_scan.h
 *	  The inside of a HeapScanDesc, which no other file looks into.
 */
#ifndef BF_HEAP_SCAN_H
#define BF_HEAP_SCAN_H

#include "access/relscan.h"

#include "scan/page_supplier.h"

/* What the server settled on when it began, or restarted, a sequential scan. */
typedef struct HeapExtent
{
	BlockNumber nblocks;
	BlockNumber first_block;	   /* of a serial scan, which wraps around */
	BufferAccessStrategy strategy; /* valid until the scan restarts */
	struct ParallelBlockTableScanWorkerData *worker; /* of a parallel scan */
} HeapExtent;

extern HeapExtent bf_heap_extent(TableScanDesc scan);

/* The share of its table that a sequential scan has reached; 0 if unknown. */
extern double bf_heap_progress(TableScanDesc scan);

/* Unpins the sequential scan's page, if it has one. */
extern void bf_heap_leave_page(TableScanDesc scan);

/* Can bf_heap_enter_page() take a pinned buffer in this transaction? */
extern bool bf_heap_takes_buffers(void);

/*
 * Gives the scan a page, which it prunes and whose visible rows it lists.  The
 * scan takes over the pin.  With InvalidBuffer, it reads the block itself.
 */
extern void bf_heap_enter_page(TableScanDesc scan, BlockNumber block,
							   Buffer buffer);

/*
 * Describes the page that a sequential or bitmap scan is on, but for the last
 * two fields.  The scan will not return any more of that page's rows.
 */
extern void bf_heap_take_page(TableScanDesc scan, HeapPage *page);

#endif /* BF_HEAP_SCAN_H */
