/*
 * index_scan.c
 *	  A bitmap scan that gives every page of the table, or none.
 */
#include "postgres.h"

#include "access/relscan.h"
#include "access/table.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "storage/bufmgr.h"
#include "storage/predicate.h"
#include "utils/memutils.h"

#include "compat.h"
#include "index/index_scan.h"
#include "index/match.h"

IndexScanDesc
bf_index_begin_scan(Relation index, int nkeys, int norderings)
{
	return RelationGetIndexScan(index, nkeys, norderings);
}

void
bf_index_rescan(IndexScanDesc scan, ScanKey keys, int nkeys, ScanKey orderings,
				int norderings)
{
	if (keys != NULL && scan->numberOfKeys > 0)
		memcpy(scan->keyData, keys, scan->numberOfKeys * sizeof(ScanKeyData));
}

/* Returns the table's rows as the planner knows them, for EXPLAIN to show. */
static int64
add_all_pages(Oid table_id, TIDBitmap *bitmap)
{
	Relation table = table_open(table_id, AccessShareLock);
	BlockNumber npages = RelationGetNumberOfBlocks(table);
	int64 nrows = Max((int64) table->rd_rel->reltuples, npages);

	table_close(table, AccessShareLock);
	for (BlockNumber page = 0; page < npages; page++)
	{
		CHECK_FOR_INTERRUPTS();
		tbm_add_page(bitmap, page);
	}
	return nrows;
}

int64
bf_index_get_bitmap(IndexScanDesc scan, TIDBitmap *bitmap)
{
	Relation index = scan->indexRelation;
	MemoryContext scratch = AllocSetContextCreate(
		CurrentMemoryContext, "bloomfilter scan", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	bool may_match;

	pgstat_count_index_scan(index);
	bf_count_index_search(scan);
	PredicateLockRelation(index, scan->xs_snapshot);
	may_match = bf_index_may_match(index, scan->keyData, scan->numberOfKeys);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
	return may_match ? add_all_pages(index->rd_index->indrelid, bitmap) : 0;
}

/* A scan holds nothing between two calls. */
void
bf_index_end_scan(IndexScanDesc scan)
{
}
