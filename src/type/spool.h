/*
 * spool.h
 *	  The memory budget and the temporary file that an aggregate's groups share.
 *
 * Hashed aggregation never evicts a group, so a budget for each would bound
 * nothing.  One file for all also saves descriptors.
 */
#ifndef BF_SPOOL_H
#define BF_SPOOL_H

#include "nodes/execnodes.h"
#include "storage/fd.h"

typedef struct Spool
{
	EState *estate;
	size_t bytes_held; /* in its users' buffers */
	int nusers;
	File file; /* -1 until something spills */
	off_t end;
} Spool;

/* Lasts as long as the query, and takes its file with it. */
extern Spool *bf_spool_create(EState *estate);

/* Returns where the bytes went. */
extern off_t bf_spool_write(Spool *spool, void *bytes, size_t size);
extern void bf_spool_read(Spool *spool, off_t offset, void *bytes, size_t size);

#endif /* BF_SPOOL_H */
