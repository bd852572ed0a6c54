/*
 * module.c
 *	  Start-up and settings.
 */
#include "postgres.h"

#include <limits.h>

#include "fmgr.h"
#include "utils/guc.h"

#include "compat.h"
#include "filter/kernels.h"
#include "join/link.h"
#include "planner/planner.h"
#include "settings.h"

BF_MODULE_MAGIC;

PGDLLEXPORT void _PG_init(void); /* NOLINT: fmgr.h declares it from 16 on */

/* Below this, setting a filter up costs more than it can save. */
#define DEFAULT_MIN_PROBE_ROWS 2000

bool bf_enable_join_filters = true;
bool bf_enable_batch_scan = true;
int bf_min_probe_rows = DEFAULT_MIN_PROBE_ROWS;
static bool enable_simd = true;

static void
assign_enable_simd(bool value, void *extra)
{
	bf_allow_simd(value);
}

void
_PG_init(void)
{
	DefineCustomBoolVariable("bloomfilter.enable_join_filters",
							 "Lets hash joins filter their probe side.", NULL,
							 &bf_enable_join_filters, true, PGC_USERSET,
							 GUC_EXPLAIN, NULL, NULL, NULL);
	DefineCustomBoolVariable("bloomfilter.enable_batch_scan",
							 "Applies filters to a heap page at a time.", NULL,
							 &bf_enable_batch_scan, true, PGC_USERSET,
							 GUC_EXPLAIN, NULL, NULL, NULL);
	DefineCustomIntVariable(
		"bloomfilter.min_probe_rows",
		"Sets the estimated size below which a scan gets no filter.",
		"0 adds filters wherever they are legal.", &bf_min_probe_rows,
		DEFAULT_MIN_PROBE_ROWS, 0, INT_MAX, PGC_USERSET, GUC_EXPLAIN, NULL,
		NULL, NULL);
	DefineCustomBoolVariable("bloomfilter.enable_simd",
							 "Uses SIMD instructions where the CPU has them.",
							 NULL, &enable_simd, true, PGC_USERSET, 0, NULL,
							 assign_enable_simd, NULL);
	MarkGUCPrefixReserved("bloomfilter");

	bf_install_planner_hook();
	bf_install_executor_hook();
}
