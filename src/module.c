/*
 * module.c
 *	  Start-up and settings.
 */
#include "postgres.h"

#include <limits.h>

#include "fmgr.h"
#include "utils/guc.h"

#include "activation.h"
#include "compat.h"
#include "filter/kernels.h"
#include "join/link.h"
#include "join/statistics.h"
#include "planner/costing.h"
#include "planner/planner.h"
#include "settings.h"
#include "type/handoff.h"

BF_MODULE_MAGIC;

PGDLLEXPORT void _PG_init(void); /* NOLINT: fmgr.h declares it from 16 on */

/* Below this, setting a filter up costs more than it can save. */
#define DEFAULT_MIN_PROBE_ROWS 2000

bool bf_enable_join_filters;
bool bf_enable_batch_scan = true;
bool bf_enable_key_scans = true;
bool bf_enable_gates = true;
bool bf_enable_join_costing = true;
bool bf_explain_decisions;
int bf_min_probe_rows = DEFAULT_MIN_PROBE_ROWS;
int bf_last_mechanism = MECHANISM_DEFERRED_JIT;
static bool enable_simd = true;

static const struct config_enum_entry mechanism_names[] = {
	{"page_path", MECHANISM_PAGE_PATH, false},
	{"batched_quals", MECHANISM_BATCHED_QUALS, false},
	{"buffer_guesses", MECHANISM_BUFFER_GUESSES, false},
	{"prefetching", MECHANISM_PREFETCHING, false},
	{"deferred_jit", MECHANISM_DEFERRED_JIT, false},
	{NULL, 0, false},
};

static void
assign_enable_simd(bool value, void *extra)
{
	bf_allow_simd(value);
}

void
_PG_init(void)
{
	DefineCustomBoolVariable(
		BF_JOIN_FILTERS_SETTING, "Filters the scans that feed joins.",
		"On by default if the library was preloaded, or loaded with LOAD.",
		&bf_enable_join_filters, bf_is_loaded_on_purpose(), PGC_USERSET,
		GUC_EXPLAIN, NULL, NULL, NULL);
	DefineCustomBoolVariable("bloomfilter.enable_batch_scan",
							 "Applies filters to a heap page at a time.", NULL,
							 &bf_enable_batch_scan, true, PGC_USERSET,
							 GUC_EXPLAIN, NULL, NULL, NULL);
	DefineCustomBoolVariable(
		"bloomfilter.enable_key_scans",
		"Reads a small table a second time, to filter the other side of its join.",
		NULL, &bf_enable_key_scans, true, PGC_USERSET, GUC_EXPLAIN, NULL, NULL,
		NULL);
	DefineCustomBoolVariable(
		"bloomfilter.enable_gates",
		"Skips the repeated look-ups that could find nothing.", NULL,
		&bf_enable_gates, true, PGC_USERSET, GUC_EXPLAIN, NULL, NULL, NULL);
	DefineCustomBoolVariable(
		"bloomfilter.enable_join_costing",
		"Lets the planner choose a hash join for its filter's sake.", NULL,
		&bf_enable_join_costing, true, PGC_USERSET, GUC_EXPLAIN, NULL, NULL,
		NULL);
	DefineCustomBoolVariable(
		"bloomfilter.explain_decisions",
		"Reports the filters that each join gets, or why it gets none.", NULL,
		&bf_explain_decisions, false, PGC_USERSET, 0, NULL, NULL, NULL);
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
	DefineCustomEnumVariable(
		"bloomfilter.debug_last_mechanism",
		"Turns off the page path's mechanisms after this one.", NULL,
		&bf_last_mechanism, MECHANISM_DEFERRED_JIT, mechanism_names,
		PGC_USERSET, GUC_NOT_IN_SAMPLE | GUC_NO_SHOW_ALL, NULL, NULL, NULL);
	MarkGUCPrefixReserved("bloomfilter");

	bf_install_activation();
	bf_install_planner_hook();
	bf_install_costing_hook();
	bf_install_executor_hook();
	bf_install_handoff_hooks();
	bf_install_statistics();
}
