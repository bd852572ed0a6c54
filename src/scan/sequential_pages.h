/*
 * sequential_pages.h
 *	  The pages of a sequential scan, serial or parallel.
 */
#ifndef BF_SEQUENTIAL_PAGES_H
#define BF_SEQUENTIAL_PAGES_H

#include "scan/page_supplier.h"

/* The node's table is a heap.  Nothing is read until the first page is. */
extern PageSupplier *bf_sequential_pages(ScanState *node);

#endif /* BF_SEQUENTIAL_PAGES_H */
