/*
 * row_scan.h
 *	  BloomScan's row path: on top of another scan, with only the late stage.
 */
#ifndef BF_ROW_SCAN_H
#define BF_ROW_SCAN_H

#include "nodes/nodes.h"

extern Node *bf_create_row_scan(void);

#endif /* BF_ROW_SCAN_H */
