/*
 * situation.h
 *	  Tells a call site whether what it has read of an index still serves.
 *
 * In PL/pgSQL a call site outlives statements, changes of role, and the
 * subtransaction that took its locks.
 */
#ifndef BF_SITUATION_H
#define BF_SITUATION_H

#include "access/xact.h"
#include "miscadmin.h"
#include "storage/sinval.h"
#include "utils/snapmgr.h"

#include "index/insert.h"

/* What decides which rows the caller sees, and whether it may ask.  No padding.
 */
typedef struct Situation
{
	uint64 ninvalidations; /* of the catalogs, by other backends */
	Oid index;
	Oid user;
	SubTransactionId subtransaction;

	/*
	 * These tell a snapshot.  While xmax stays, the transactions that are
	 * running below it can only become fewer.
	 */
	TransactionId xmax;
	uint32 nrunning;
	uint32 nrunning_subtransactions;
	CommandId command;

	/* The session may run DDL between two fetches from a cursor. */
	CommandId latest_command;

	/* RETURNING shows rows that no snapshot does. */
	uint64 ninserts;
} Situation;

static inline Situation
bf_current_situation(Oid index)
{
	Snapshot snapshot = GetActiveSnapshot();

	return (Situation){SharedInvalidMessageCounter,
					   index,
					   GetUserId(),
					   GetCurrentSubTransactionId(),
					   snapshot->xmax,
					   snapshot->xcnt,
					   snapshot->subxcnt,
					   snapshot->curcid,
					   GetCurrentCommandId(false),
					   bf_index_inserts};
}

/* Do the checks and locks of the one still hold in the other? */
static inline bool
bf_has_same_access(const Situation *a, const Situation *b)
{
	return memcmp(a, b, offsetof(Situation, ninserts)) == 0;
}

static inline bool
bf_is_same_situation(const Situation *a, const Situation *b)
{
	return bf_has_same_access(a, b) && a->ninserts == b->ninserts;
}

#endif /* BF_SITUATION_H */
