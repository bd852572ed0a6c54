/*
 * spool.c
 *	  The temporary file behind self-sizing aggregates.
 *
 * It is not a BufFile, whose 8 kB transfers would cost more than the hashing.
 */
#include "postgres.h"

#include "commands/tablespace.h"
#include "executor/executor.h"
#include "utils/wait_event.h"

#include "type/spool.h"

#define MAX_TRANSFER ((size_t) 64 * 1024 * 1024)

Spool *
bf_spool_create(EState *estate)
{
	Spool *spool = MemoryContextAllocZero(estate->es_query_cxt, sizeof(Spool));

	spool->estate = estate;
	spool->file = -1;
	return spool;
}

static void
close_file(Datum spool)
{
	FileClose(((Spool *) DatumGetPointer(spool))->file);
}

/*
 * AggRegisterCallback() would refuse a window, so the file hangs on an
 * expression context of its own.  After an error its resource owner closes it.
 */
static void
open_file(Spool *spool)
{
	PrepareTempTablespaces();
	spool->file = OpenTemporaryFile(false);
	RegisterExprContextCallback(CreateExprContext(spool->estate), close_file,
								PointerGetDatum(spool));
}

off_t
bf_spool_write(Spool *spool, void *bytes, size_t size)
{
	off_t start = spool->end;

	if (spool->file < 0)
		open_file(spool);
	for (size_t done = 0; done < size;)
	{
		ssize_t moved = FileWrite(spool->file, (char *) bytes + done,
								  Min(size - done, MAX_TRANSFER), spool->end,
								  WAIT_EVENT_BUFFILE_WRITE);

		if (moved <= 0)
			ereport(ERROR, (errcode_for_file_access(),
							errmsg("could not write to file \"%s\": %m",
								   FilePathName(spool->file))));
		done += moved;
		spool->end += moved;
	}
	return start;
}

void
bf_spool_read(Spool *spool, off_t offset, void *bytes, size_t size)
{
	if (FileRead(spool->file, bytes, size, offset, WAIT_EVENT_BUFFILE_READ) !=
		(ssize_t) size)
		ereport(ERROR, (errcode_for_file_access(),
						errmsg("could not read %zu bytes from file \"%s\": %m",
							   size, FilePathName(spool->file))));
}
