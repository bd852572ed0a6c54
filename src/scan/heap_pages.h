/*
 * heap_pages.h
 *	  Gets a heap scan to its next page with as little waiting as possible.
 */
#ifndef BF_HEAP_PAGES_H
#define BF_HEAP_PAGES_H

#include "access/heapam.h"

/* The buffer that seems to hold the next page, as a hint, or InvalidBuffer. */
extern Buffer bf_guess_next_buffer(HeapScanDesc heap);

/*
 * Starts the hinted page on its way to the CPU's cache.  That is more than the
 * CPU can have in flight and it drops the rest, so ask again after some work.
 */
extern void bf_prefetch_page(HeapScanDesc heap, Buffer hint);

/*
 * Moves a forward scan in page mode to just before the visible tuples of its
 * next page.  Returns false if that is left to the scan itself.
 */
extern bool bf_step_to_next_page(HeapScanDesc heap, Buffer hint);

#endif /* BF_HEAP_PAGES_H */
