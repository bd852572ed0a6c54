/*
 * index_scan.h
 *	  A bitmap scan that gives every page of the table, or none.
 */
#ifndef BF_INDEX_SCAN_H
#define BF_INDEX_SCAN_H

#include "access/genam.h"

/* The access method's ambeginscan, amrescan, amgetbitmap and amendscan. */
extern IndexScanDesc bf_index_begin_scan(Relation index, int nkeys,
										 int norderings);
extern void bf_index_rescan(IndexScanDesc scan, ScanKey keys, int nkeys,
							ScanKey orderings, int norderings);
extern int64 bf_index_get_bitmap(IndexScanDesc scan, TIDBitmap *bitmap);
extern void bf_index_end_scan(IndexScanDesc scan);

#endif /* BF_INDEX_SCAN_H */
