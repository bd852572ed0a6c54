/*
 * statistics.c
 *	  The totals behind the view bloom_join_stats.
 *
 * Each process adds what it has counted to the totals when its transaction
 * ends, in whatever way, and before it reads them.  A leader waits for that in
 * its workers, so the totals hold every query that the connection has finished.
 *
 * Under shared_preload_libraries the totals are the server's, in fixed shared
 * memory.  Otherwise they are the connection's.  They then start in private
 * memory, and move to a dynamic segment before the first parallel query.  Its
 * handle is kept in a hidden setting, as the workers get a copy of those.
 */
#include "postgres.h"

#include <limits.h>

#include "access/htup_details.h"
#include "access/parallel.h"
#include "access/xact.h"
#include "executor/executor.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "port/atomics.h"
#include "storage/dsm.h"
#include "storage/ipc.h"
#include "storage/lwlock.h"
#include "storage/shmem.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/timestamp.h"

#include "compat.h"
#include "join/statistics.h"

#define SEGMENT_SETTING "bloomfilter.statistics_segment"

/* The view's columns after the counters. */
enum
{
	COLUMN_SCOPE = NSTATISTICS,
	COLUMN_STATS_RESET,
	NCOLUMNS
};

typedef struct Totals
{
	pg_atomic_uint64 counts[NSTATISTICS];
	pg_atomic_uint64 reset_time; /* a TimestampTz */
} Totals;

uint64 bf_pending_statistics[NSTATISTICS];

static bool is_server_wide;
static Totals private_totals;
static Totals *totals = &private_totals;
static int segment_handle; /* the bits of a dsm_handle */

static ExecutorStart_hook_type next_executor_start;
static shmem_startup_hook_type next_shmem_startup;

/* Cannot fail, so it is safe during a commit or an abort. */
static void
add_pending_to_totals(void)
{
	for (int i = 0; i < NSTATISTICS; i++)
	{
		if (bf_pending_statistics[i] == 0)
			continue;
		pg_atomic_fetch_add_u64(&totals->counts[i],
								(int64) bf_pending_statistics[i]);
		bf_pending_statistics[i] = 0;
	}
}

static void
add_pending_at_transaction_end(XactEvent event, void *argument)
{
	add_pending_to_totals();
}

/* Carries the totals over to memory that no other process uses yet. */
static void
move_totals(Totals *target)
{
	for (int i = 0; i < NSTATISTICS; i++)
		pg_atomic_init_u64(&target->counts[i],
						   pg_atomic_read_u64(&totals->counts[i]));
	pg_atomic_init_u64(&target->reset_time,
					   pg_atomic_read_u64(&totals->reset_time));
	totals = target;
}

static void
start_totals(Totals *target)
{
	for (int i = 0; i < NSTATISTICS; i++)
		pg_atomic_init_u64(&target->counts[i], 0);
	pg_atomic_init_u64(&target->reset_time, GetCurrentTimestamp());
}

#ifdef BF_HAS_SHMEM_REQUEST_HOOK
static shmem_request_hook_type next_shmem_request;

static void
request_server_totals(void)
{
	if (next_shmem_request)
		next_shmem_request();
	RequestAddinShmemSpace(sizeof(Totals));
}
#endif

static void
attach_server_totals(void)
{
	bool exists;

	if (next_shmem_startup)
		next_shmem_startup();
	LWLockAcquire(AddinShmemInitLock, LW_EXCLUSIVE);
	totals = ShmemInitStruct("bloom_join_stats", sizeof(Totals), &exists);
	if (!exists)
		start_totals(totals);
	LWLockRelease(AddinShmemInitLock);
}

static void
install_server_totals(void)
{
#ifdef BF_HAS_SHMEM_REQUEST_HOOK
	next_shmem_request = shmem_request_hook;
	shmem_request_hook = request_server_totals;
#else
	RequestAddinShmemSpace(sizeof(Totals));
#endif
	next_shmem_startup = shmem_startup_hook;
	shmem_startup_hook = attach_server_totals;
}

/* Workers write to the segment, so no user may name it.  None can override. */
static bool
check_segment_handle(int *value, void **extra, GucSource source)
{
	return source == PGC_S_DEFAULT || source == PGC_S_OVERRIDE;
}

static void
share_totals_with_workers(void)
{
	/* With no segment to be had, the query runs too, but without workers. */
	dsm_segment *segment =
		dsm_create(sizeof(Totals), DSM_CREATE_NULL_IF_MAXSEGMENTS);

	if (segment == NULL)
		return;

	/* An override outlasts a rollback, as the pinned mapping does. */
	SetConfigOption(SEGMENT_SETTING,
					psprintf("%d", (int) dsm_segment_handle(segment)),
					PGC_BACKEND, PGC_S_OVERRIDE);
	dsm_pin_mapping(segment);
	move_totals(dsm_segment_address(segment));
}

static void
attach_leader_totals(void)
{
	dsm_segment *segment = dsm_attach((dsm_handle) segment_handle);

	if (segment == NULL)
		elog(ERROR, "could not attach to the leader's join statistics");
	dsm_pin_mapping(segment);
	totals = dsm_segment_address(segment);
}

/*
 * Any parallel plan needs the segment, as a worker may meet a filter in a
 * function.  A worker attaches now, because it could not while it aborts.
 */
static void
share_totals_and_start(QueryDesc *query, int eflags)
{
	if (totals == &private_totals)
	{
		if (IsParallelWorker() && segment_handle != 0)
			attach_leader_totals();
		else if (query->plannedstmt->parallelModeNeeded && !IsInParallelMode())
			share_totals_with_workers();
	}
	(next_executor_start ? next_executor_start
						 : standard_ExecutorStart)(query, eflags);
}

static void
install_connection_totals(void)
{
	start_totals(&private_totals);
	DefineCustomIntVariable(
		SEGMENT_SETTING, "Leads parallel workers to the join statistics.", NULL,
		&segment_handle, 0, INT_MIN, INT_MAX, PGC_BACKEND,
		GUC_NO_SHOW_ALL | GUC_NOT_IN_SAMPLE | GUC_DISALLOW_IN_FILE,
		check_segment_handle, NULL, NULL);
	next_executor_start = ExecutorStart_hook;
	ExecutorStart_hook = share_totals_and_start;
}

void
bf_install_statistics(void)
{
	is_server_wide = process_shared_preload_libraries_in_progress;
	if (is_server_wide)
		install_server_totals();
	else
		install_connection_totals();
	RegisterXactCallback(add_pending_at_transaction_end, NULL);
}

PG_FUNCTION_INFO_V1(bloomfilter_join_stats);
Datum
bloomfilter_join_stats(PG_FUNCTION_ARGS)
{
	Datum values[NCOLUMNS];
	bool nulls[NCOLUMNS] = {false};
	TupleDesc columns;

	if (get_call_result_type(fcinfo, NULL, &columns) != TYPEFUNC_COMPOSITE ||
		columns->natts != NCOLUMNS)
		elog(ERROR, "bloom_join_stats does not match the library");

	add_pending_to_totals();
	for (int i = 0; i < NSTATISTICS; i++)
		values[i] =
			Int64GetDatum((int64) pg_atomic_read_u64(&totals->counts[i]));
	values[COLUMN_SCOPE] =
		CStringGetTextDatum(is_server_wide ? "server" : "connection");
	values[COLUMN_STATS_RESET] = TimestampTzGetDatum(
		(TimestampTz) pg_atomic_read_u64(&totals->reset_time));
	PG_RETURN_DATUM(HeapTupleGetDatum(
		heap_form_tuple(BlessTupleDesc(columns), values, nulls)));
}

PG_FUNCTION_INFO_V1(bloomfilter_join_stats_reset);
Datum
bloomfilter_join_stats_reset(PG_FUNCTION_ARGS)
{
	if (is_server_wide && !superuser())
		ereport(ERROR,
				(errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				 errmsg("permission denied to reset bloom_join_stats"),
				 errdetail("Only a superuser may reset the server's totals.")));

	for (int i = 0; i < NSTATISTICS; i++)
	{
		bf_pending_statistics[i] = 0;
		pg_atomic_write_u64(&totals->counts[i], 0);
	}
	pg_atomic_write_u64(&totals->reset_time, GetCurrentTimestamp());
	PG_RETURN_VOID();
}
