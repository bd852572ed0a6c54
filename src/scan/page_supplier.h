/*
 * page_supplier.h
 *	  Where a page scan gets its pages.
 *
 * A supplier pins a page, prunes it and lists the rows that the query's
 * snapshot sees.  So no filter ever reads a dead tuple, and none holds a lock.
 */
#ifndef BF_PAGE_SUPPLIER_H
#define BF_PAGE_SUPPLIER_H

#include "access/parallel.h"
#include "nodes/execnodes.h"

typedef struct HeapPage
{
	Buffer buffer; /* pinned until the supplier is next called */
	BlockNumber block;
	const OffsetNumber *rows;
	int nrows;
	bool needs_recheck; /* of a bitmap scan's conditions */

	/* Where the page after it seems to be, to prefetch; or InvalidBuffer. */
	Buffer next_buffer;
} HeapPage;

/* For EXPLAIN: totals over all of a bitmap scan's loops. */
typedef struct BitmapCounts
{
	uint64 nexact_pages;
	uint64 nlossy_pages;
	uint64 nrecheck_removed; /* by the server; filters count their own */
} BitmapCounts;

typedef struct PageSupplier PageSupplier;

typedef struct PageSupplierOps
{
	/* Moves to the next page, which may have no rows.  False at the end. */
	bool (*turn)(PageSupplier *supplier, ScanDirection direction,
				 HeapPage *page);

	/* Adds to the table's statistics the rows that the scan has passed. */
	void (*count_rows)(PageSupplier *supplier, int nrows);

	void (*restart)(PageSupplier *supplier);
	void (*end)(PageSupplier *supplier);

	/* As a parallel-aware CustomScan's callbacks. */
	Size (*estimate_dsm)(PageSupplier *supplier, ParallelContext *context);
	void (*initialize_dsm)(PageSupplier *supplier, ParallelContext *context,
						   void *memory);
	void (*reinitialize_dsm)(PageSupplier *supplier, ParallelContext *context,
							 void *memory);
	void (*attach_dsm)(PageSupplier *supplier, shm_toc *toc, void *memory);
} PageSupplierOps;

struct PageSupplier
{
	const PageSupplierOps *ops;
};

#endif /* BF_PAGE_SUPPLIER_H */
