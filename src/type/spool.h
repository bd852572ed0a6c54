/*
 * spool.h
 *	  The memory budget and the temporary file that an aggregate's groups share.
 *
 * Hashed aggregation never evicts a group, so a budget for each would bound
 * nothing.  One file for all also saves descriptors.
 */
#ifndef BF_SPOOL_H
#define BF_SPOOL_H

#include "type/handoff.h"

typedef struct Spool
{
	EState *estate;
	size_t budget;
	size_t hash_bytes;	 /* in its users' buffers */
	size_t filter_bytes; /* in its users' filters */
	int nusers;
	File file; /* -1 until something spills */
	off_t end;

	/* Set by its creator, if another process is to read the file. */
	bool is_shared;
	HandoffName name;

	List *received; /* the files of others that it has opened */
} Spool;

/* A group's part of the totals. */
typedef struct SpoolUse
{
	MemoryContextCallback callback;
	Spool *spool;
	size_t hash_bytes;
	size_t filter_bytes;
} SpoolUse;

typedef struct SpoolPlace
{
	File file;
	off_t offset;
} SpoolPlace;

/* Lasts as long as the query, and takes its files with it. */
extern Spool *bf_spool_create(EState *estate, int budget_kilobytes);

/* What a user holds or has written is given back when its context goes. */
extern SpoolUse *bf_spool_join(Spool *spool, MemoryContext context);

/* Sets so many bytes of the file aside, for one of the spool's users. */
extern SpoolPlace bf_spool_reserve(Spool *spool, size_t size);

/* The file that another spool has shared under this name. */
extern File bf_spool_receive(Spool *spool, HandoffName name);

extern void bf_spool_write(SpoolPlace place, const void *bytes, size_t size);
extern void bf_spool_read(SpoolPlace place, size_t skip, void *bytes,
						  size_t size);

#endif /* BF_SPOOL_H */
