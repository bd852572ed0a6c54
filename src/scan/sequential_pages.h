/*
 * sequential_pages.h
 *	  The pages of a sequential scan, serial or parallel.
 */
#ifndef BF_SEQUENTIAL_PAGES_H
#define BF_SEQUENTIAL_PAGES_H

#include "access/tableam.h"

#include "scan/page_set.h"
#include "scan/page_supplier.h"

/*
 * The table is a heap.  Nothing is read until the first page is.  *scan is kept
 * pointing to the server's scan, while there is one.  Going forward, it passes
 * by the pages that are not wanted.  That set may change at any turn.
 */
extern PageSupplier *bf_sequential_pages(Relation table, Snapshot snapshot,
										 TableScanDesc *scan, PageSet *wanted);

#endif /* BF_SEQUENTIAL_PAGES_H */
