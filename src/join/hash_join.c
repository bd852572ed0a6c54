/*
 * hash_join.c
 *	  Questions about a running hash join.  No other file touches its fields.
 */
#include "postgres.h"

#include "executor/hashjoin.h"

#include "join/hash_join.h"

bool
bf_join_has_table(const HashJoinState *join)
{
	return join->hj_HashTable != NULL;
}

bool
bf_join_is_shared(const HashJoinState *join)
{
	return castNode(HashState, innerPlanState(join))->parallel_state != NULL;
}

double
bf_join_table_rows(const HashJoinState *join)
{
	Assert(bf_join_has_table(join));
	return join->hj_HashTable->totalTuples;
}

/* A private table of one batch never says so, since a rescan may reuse it. */
bool
bf_join_is_done_probing(const HashJoinState *join)
{
	const HashJoinTableData *table = join->hj_HashTable;

	if (table == NULL)
		return false;
	return bf_join_is_shared(join) ? table->parallel_state == NULL
								   : table->curbatch > 0;
}
