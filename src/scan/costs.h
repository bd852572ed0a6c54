/*
 * costs.h
 *	  What the work in a scan costs.
 *
 * The unit is about a nanosecond on a server of today.  Costs are counted and
 * never timed, so that a query makes the same choices on every run.  They only
 * have to rank filters, and to tell a clear gain from a clear loss.
 */
#ifndef BF_COSTS_H
#define BF_COSTS_H

#include "miscadmin.h"

/* Reading a column at a known offset, or stepping over one column. */
#define BF_COLUMN_COST 1

/* Calling a filter, however few rows it is given. */
#define BF_BATCH_COST 12

/* The same for one row in a slot, with the steps that lead there. */
#define BF_SINGLE_ROW_COST 24

/* Putting a row in a slot, and starting the server's quals on it. */
#define BF_ROW_COST 10

/* One operator in a qual, apart from the work inside its function. */
#define BF_OPERATOR_COST 4

/* Handing a row to a hash join that finds no match, apart from hashing. */
#define BF_JOIN_COST 25

/* More for a hash table of over so many rows, which misses the CPU's cache. */
#define BF_LARGE_TABLE_COST 40
#define BF_LARGE_TABLE_ROWS 32768

/* Running a nested loop's inner side for a row. */
#define BF_LOOP_COST 100

/* Putting a row in a hash table or a store. */
#define BF_STORE_COST 50

/* Sorting a row among many. */
#define BF_SORT_COST 150

/* A page of a sequential scan, as the server reads it. */
#define BF_SERVER_PAGE_COST 1000

/* More for a page that is not in shared buffers, if the kernel has it. */
#define BF_READ_COST 1500

/* Scans do not fill the buffers with a table of over a quarter their size. */
static inline int
bf_uncached_page_cost(double table_pages)
{
	return table_pages > NBuffers / 4.0 ? BF_READ_COST : 0;
}

/* Fetching a row from another server that is close by. */
#define BF_REMOTE_ROW_COST 1000

#endif /* BF_COSTS_H */
