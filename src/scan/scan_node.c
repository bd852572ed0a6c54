/*
 * scan_node.c
 *	  The entry to BloomScan, on either path.
 */
#include "postgres.h"

#include "scan/page_scan.h"
#include "scan/plan_version.h"
#include "scan/row_scan.h"
#include "scan/scan_node.h"

static Node *
create_scan_state(CustomScan *plan)
{
	bf_check_plan_stamp(plan);
	return plan->scan.scanrelid != 0 ? bf_create_page_scan()
									 : bf_create_row_scan();
}

const CustomScanMethods bf_scan_methods = {"BloomScan", create_scan_state};
