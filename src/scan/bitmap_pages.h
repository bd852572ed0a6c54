/*
 * bitmap_pages.h
 *	  The pages of a bitmap heap scan, exact or lossy, serial or parallel.
 */
#ifndef BF_BITMAP_PAGES_H
#define BF_BITMAP_PAGES_H

#include "scan/page_supplier.h"

/*
 * The node's table is a heap, and its plan's outer child makes the bitmap. This
 * starts that child.  spare_id is a plan_node_id that no node has.
 */
extern PageSupplier *bf_bitmap_pages(ScanState *node, int spare_id, int eflags,
									 BitmapCounts *counts);

#endif /* BF_BITMAP_PAGES_H */
