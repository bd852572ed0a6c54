/*
 * page_scan.h
 *	  BloomScan, a page at a time.
 */
#ifndef BF_PAGE_SCAN_H
#define BF_PAGE_SCAN_H

#include "nodes/nodes.h"

extern Node *bf_create_page_scan(void);

#endif /* BF_PAGE_SCAN_H */
