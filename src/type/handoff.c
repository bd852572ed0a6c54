/*
 * handoff.c
 *	  Temporary files that outlive the parallel worker that wrote them.
 *
 * A SharedFileSet would do this, but it lives in the query's shared memory,
 * where an aggregate cannot get a place.  So the files go in a directory that
 * is named after the leader.  The leader removes it when a parallel query ends
 * or fails, by which time the workers have exited.  After a crash the server
 * removes it, as it does all temporary files.
 */
#include "postgres.h"

#include <fcntl.h>

#include "access/parallel.h"
#include "access/xact.h"
#include "commands/tablespace.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "storage/proc.h"

#include "compat.h"
#include "type/handoff.h"

typedef struct Directory
{
	char parent[MAXPGPATH];
	char path[MAXPGPATH];
} Directory;

static ExecutorRun_hook_type next_executor_run;

/* Of the query that this backend leads.  An abort cannot read the catalogs. */
static Directory led_directory;

static void
find_directory(Directory *directory)
{
	PGPROC *leader = IsParallelWorker() ? MyProc->lockGroupLeader : MyProc;
	Oid tablespace = InvalidOid;

	PrepareTempTablespaces();
	GetTempTablespaces(&tablespace, 1);
	TempTablespacePath(directory->parent, OidIsValid(tablespace)
											  ? tablespace
											  : MyDatabaseTableSpace);
	snprintf(directory->path, MAXPGPATH, "%s/%s%d.bloomfilter",
			 directory->parent, PG_TEMP_FILE_PREFIX, leader->pid);
}

static char *
path_of(const Directory *directory, HandoffName name)
{
	return psprintf("%s/%d.%u", directory->path, name.pid, name.number);
}

bool
bf_can_hand_off(const EState *estate)
{
	return IsParallelWorker() ? estate->es_query_dsa != NULL
							  : estate->es_use_parallel_mode;
}

File
bf_create_handoff_file(HandoffName *name)
{
	static uint32 ncreated;
	Directory directory;

	*name = (HandoffName){MyProcPid, ncreated++};
	find_directory(&directory);
	PathNameCreateTemporaryDir(directory.parent, directory.path);
	return PathNameCreateTemporaryFile(path_of(&directory, *name), true);
}

File
bf_open_handoff_file(HandoffName name)
{
	Directory directory;
	char *path;
	File file;

	find_directory(&directory);
	path = path_of(&directory, name);
	file = PathNameOpenTemporaryFile(path, O_RDONLY);
	if (file <= 0)
		ereport(ERROR,
				(errcode_for_file_access(),
				 errmsg("could not open temporary file \"%s\": %m", path)));
	return file;
}

/* A query that runs inside a parallel one shares its directory. */
static void
remove_led_directory(void)
{
	if (led_directory.path[0] == '\0' || IsInParallelMode())
		return;
	PathNameDeleteTemporaryDir(led_directory.path);
	led_directory.path[0] = '\0';
}

/* A plan that gets workers is run to its end in one call. */
static void
run_and_remove_files(QueryDesc *query, BF_RUN_PARAMETERS)
{
	if (query->plannedstmt->parallelModeNeeded && !IsInParallelMode())
		find_directory(&led_directory);
	(next_executor_run ? next_executor_run
					   : standard_ExecutorRun)(query, BF_RUN_ARGUMENTS);
	remove_led_directory();
}

static void
remove_files_at_abort(XactEvent event, void *unused)
{
	if (event == XACT_EVENT_ABORT)
		remove_led_directory();
}

static void
remove_files_at_subabort(SubXactEvent event, SubTransactionId own,
						 SubTransactionId parent, void *unused)
{
	if (event == SUBXACT_EVENT_ABORT_SUB)
		remove_led_directory();
}

void
bf_install_handoff_hooks(void)
{
	next_executor_run = ExecutorRun_hook;
	ExecutorRun_hook = run_and_remove_files;
	RegisterXactCallback(remove_files_at_abort, NULL);
	RegisterSubXactCallback(remove_files_at_subabort, NULL);
}
