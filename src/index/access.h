/*
 * access.h
 *	  Decides whether an index may be read without a plan's help.
 *
 * A planned scan gets these checks from the planner and the executor.
 */
#ifndef BF_ACCESS_H
#define BF_ACCESS_H

#include "utils/rel.h"
#include "utils/snapshot.h"

/* Is it one of ours?  It may be partitioned. */
extern bool bf_is_filter_index(Relation index);

/* Why it may lack a row that the transaction sees, as a sentence; or NULL. */
extern const char *bf_why_incomplete(Relation index);

/*
 * Returns the OIDs of the index, or of its leaves if it is partitioned, locked
 * for the rest of the transaction.  Raises an error unless the user may read
 * them, and they cover every row.  Under SERIALIZABLE, their tables count as
 * read.
 */
extern List *bf_acquire_index(Oid index, Snapshot snapshot);

#endif /* BF_ACCESS_H */
