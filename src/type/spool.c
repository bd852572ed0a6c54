/*
 * spool.c
 *	  The temporary file behind aggregates that outgrow their memory.
 *
 * It is not a BufFile, whose 8 kB transfers would cost more than the hashing.
 */
#include "postgres.h"

#include "commands/tablespace.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/wait_event.h"

#include "type/spool.h"

#define MAX_TRANSFER ((size_t) 64 * 1024 * 1024)

typedef struct ReceivedFile
{
	HandoffName name;
	File file;
} ReceivedFile;

Spool *
bf_spool_create(EState *estate, int budget_kilobytes)
{
	Spool *spool = MemoryContextAllocZero(estate->es_query_cxt, sizeof(Spool));

	spool->estate = estate;
	spool->budget = (size_t) budget_kilobytes * 1024;
	spool->file = -1;
	return spool;
}

static void
leave_spool(void *arg)
{
	SpoolUse *use = arg;
	Spool *spool = use->spool;

	spool->hash_bytes -= use->hash_bytes;
	spool->filter_bytes -= use->filter_bytes;
	if (--spool->nusers == 0 && !spool->is_shared)
		spool->end = 0;
}

SpoolUse *
bf_spool_join(Spool *spool, MemoryContext context)
{
	SpoolUse *use = MemoryContextAlloc(context, sizeof(SpoolUse));

	*use = (SpoolUse){{leave_spool, use}, spool};
	MemoryContextRegisterResetCallback(context, &use->callback);
	spool->nusers++;
	return use;
}

static void
close_file(Datum file)
{
	FileClose(DatumGetInt32(file));
}

/*
 * AggRegisterCallback() would refuse a window, so a file hangs on an expression
 * context of its own.  After an error its resource owner closes it.
 */
static File
close_with_query(Spool *spool, File file)
{
	RegisterExprContextCallback(CreateExprContext(spool->estate), close_file,
								Int32GetDatum(file));
	return file;
}

SpoolPlace
bf_spool_reserve(Spool *spool, size_t size)
{
	off_t start = spool->end;

	Assert(spool->nusers > 0);
	if (spool->file < 0)
	{
		PrepareTempTablespaces();
		spool->file = close_with_query(
			spool, spool->is_shared ? bf_create_handoff_file(&spool->name)
									: OpenTemporaryFile(false));
	}
	spool->end += (off_t) size;
	return (SpoolPlace){spool->file, start};
}

File
bf_spool_receive(Spool *spool, HandoffName name)
{
	MemoryContext caller;
	ReceivedFile *received;
	ListCell *cell;

	foreach(cell, spool->received)
	{
		received = lfirst(cell);
		if (received->name.pid == name.pid &&
			received->name.number == name.number)
			return received->file;
	}
	caller = MemoryContextSwitchTo(spool->estate->es_query_cxt);
	received = palloc(sizeof(ReceivedFile));
	*received = (ReceivedFile){
		name, close_with_query(spool, bf_open_handoff_file(name))};
	spool->received = lappend(spool->received, received);
	MemoryContextSwitchTo(caller);
	return received->file;
}

void
bf_spool_write(SpoolPlace place, const void *bytes, size_t size)
{
	for (size_t done = 0; done < size;)
	{
		ssize_t moved;

		CHECK_FOR_INTERRUPTS();
		moved = FileWrite(
			place.file, (char *) bytes + done, Min(size - done, MAX_TRANSFER),
			place.offset + (off_t) done, WAIT_EVENT_BUFFILE_WRITE);
		if (moved <= 0)
			ereport(ERROR, (errcode_for_file_access(),
							errmsg("could not write to file \"%s\": %m",
								   FilePathName(place.file))));
		done += moved;
	}
}

void
bf_spool_read(SpoolPlace place, size_t skip, void *bytes, size_t size)
{
	CHECK_FOR_INTERRUPTS();
	if (FileRead(place.file, bytes, size, place.offset + (off_t) skip,
				 WAIT_EVENT_BUFFILE_READ) != (ssize_t) size)
		ereport(ERROR, (errcode_for_file_access(),
						errmsg("could not read %zu bytes from file \"%s\": %m",
							   size, FilePathName(place.file))));
}
