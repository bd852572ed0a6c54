/*
 * page_scan.h
 *	  BloomScan's page path: in place of a sequential or bitmap scan of a heap.
 */
#ifndef BF_PAGE_SCAN_H
#define BF_PAGE_SCAN_H

#include "nodes/nodes.h"

extern Node *bf_create_page_scan(void);

#endif /* BF_PAGE_SCAN_H */
