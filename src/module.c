/*
 * module.c
 *	  Start-up and settings.
 */
#include "postgres.h"

#include "fmgr.h"
#include "utils/guc.h"

#include "compat.h"
#include "filter/kernels.h"

BF_MODULE_MAGIC;

PGDLLEXPORT void _PG_init(void); /* NOLINT: fmgr.h declares it from 16 on */

static bool enable_simd = true;

static void
assign_enable_simd(bool value, void *extra)
{
	bf_allow_simd(value);
}

void
_PG_init(void)
{
	DefineCustomBoolVariable("bloomfilter.enable_simd",
							 "Uses SIMD instructions where the CPU has them.",
							 NULL, &enable_simd, true, PGC_USERSET, 0, NULL,
							 assign_enable_simd, NULL);
	MarkGUCPrefixReserved("bloomfilter");
}
