/*
 * handoff.c
 *	  Temporary files that outlive the parallel worker that wrote them.
 *
 * A SharedFileSet would do this, but it lives in the query's shared memory,
 * where an aggregate cannot get a place.  So the files go in a directory that
 * is named after the leader.  When a parallel query ends or fails, the workers
 * have exited, and the leader removes that directory from every tablespace.
 * After a crash the server removes it, as it does all temporary files.
 */
#include "postgres.h"

#include <fcntl.h>

#include "access/parallel.h"
#include "access/xact.h"
#include "catalog/pg_tablespace.h"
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

/* This backend has begun a parallel query since it last removed its files. */
static bool may_have_files;

static void
find_directory(Directory *directory, Oid tablespace)
{
	PGPROC *leader = IsParallelWorker() ? MyProc->lockGroupLeader : MyProc;

	TempTablespacePath(directory->parent, tablespace);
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

	PrepareTempTablespaces();
	*name = (HandoffName){GetNextTempTableSpace(), MyProcPid, ncreated++};
	if (!OidIsValid(name->tablespace))
		name->tablespace = MyDatabaseTableSpace;
	find_directory(&directory, name->tablespace);
	PathNameCreateTemporaryDir(directory.parent, directory.path);
	return PathNameCreateTemporaryFile(path_of(&directory, *name), true);
}

File
bf_open_handoff_file(HandoffName name)
{
	Directory directory;
	char *path;
	File file;

	find_directory(&directory, name.tablespace);
	path = path_of(&directory, name);
	file = PathNameOpenTemporaryFile(path, O_RDONLY);
	if (file <= 0)
		ereport(ERROR,
				(errcode_for_file_access(),
				 errmsg("could not open temporary file \"%s\": %m", path)));
	return file;
}

static void
remove_directory(Oid tablespace)
{
	Directory directory;

	find_directory(&directory, tablespace);
	PathNameDeleteTemporaryDir(directory.path);
}

/*
 * A query that runs inside a parallel one shares its directories.  The
 * tablespaces are listed from disk, as an abort cannot read the catalogs.
 */
static void
remove_files(void)
{
	DIR *tablespaces;
	struct dirent *entry;

	if (!may_have_files || IsInParallelMode())
		return;
	may_have_files = false;
	remove_directory(DEFAULTTABLESPACE_OID);
	tablespaces = AllocateDir("pg_tblspc");
	while ((entry = ReadDirExtended(tablespaces, "pg_tblspc", LOG)) != NULL)
	{
		if (OidIsValid(atooid(entry->d_name)))
			remove_directory(atooid(entry->d_name));
	}
	FreeDir(tablespaces);
}

/* A plan that gets workers is run to its end in one call. */
static void
run_and_remove_files(QueryDesc *query, BF_RUN_PARAMETERS)
{
	may_have_files |= query->plannedstmt->parallelModeNeeded;
	(next_executor_run ? next_executor_run
					   : standard_ExecutorRun)(query, BF_RUN_ARGUMENTS);
	remove_files();
}

static void
remove_files_at_abort(XactEvent event, void *unused)
{
	if (event == XACT_EVENT_ABORT)
		remove_files();
}

static void
remove_files_at_subabort(SubXactEvent event, SubTransactionId own,
						 SubTransactionId parent, void *unused)
{
	if (event == SUBXACT_EVENT_ABORT_SUB)
		remove_files();
}

void
bf_install_handoff_hooks(void)
{
	next_executor_run = ExecutorRun_hook;
	ExecutorRun_hook = run_and_remove_files;
	RegisterXactCallback(remove_files_at_abort, NULL);
	RegisterSubXactCallback(remove_files_at_subabort, NULL);
}
