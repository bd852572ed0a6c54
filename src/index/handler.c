/*
 * handler.c
 *	  The access method "bloomfilter".  README.md in this folder explains it.
 */
#include "postgres.h"

#include "access/amapi.h"
#include "access/htup_details.h"
#include "catalog/pg_amop.h"
#include "commands/vacuum.h"
#include "storage/bufmgr.h"
#include "utils/catcache.h"
#include "utils/lsyscache.h"
#include "utils/regproc.h"
#include "utils/syscache.h"

#include "index/index_build.h"
#include "index/index_cost.h"
#include "index/index_scan.h"
#include "index/insert.h"
#include "index/match.h"
#include "index/options.h"

/*
 * The index knows no row, so it has none to delete, and reports none.  The
 * last pass of a concurrent build therefore inserts every row again.
 */
static IndexBulkDeleteResult *
delete_rows(IndexVacuumInfo *info, IndexBulkDeleteResult *statistics,
			IndexBulkDeleteCallback is_dead, void *state)
{
	return statistics != NULL ? statistics
							  : palloc0(sizeof(IndexBulkDeleteResult));
}

static IndexBulkDeleteResult *
finish_vacuum(IndexVacuumInfo *info, IndexBulkDeleteResult *statistics)
{
	if (info->analyze_only)
		return statistics;
	if (statistics == NULL)
		statistics = palloc0(sizeof(IndexBulkDeleteResult));
	statistics->num_pages = RelationGetNumberOfBlocks(info->index);
	statistics->num_index_tuples = info->num_heap_tuples;
	statistics->estimated_count = info->estimated_count;
	return statistics;
}

/* Keys are hashed by their types, so a family needs only its equalities. */
static bool
validate_class(Oid operator_class)
{
	CatCList *members = SearchSysCacheList1(
		AMOPSTRATEGY, ObjectIdGetDatum(get_opclass_family(operator_class)));
	bool is_valid = true;

	for (int i = 0; i < members->n_members; i++)
	{
		Form_pg_amop member =
			(Form_pg_amop) GETSTRUCT(&members->members[i]->tuple);

		if (member->amoppurpose == AMOP_SEARCH &&
			get_mergejoin_opfamilies(member->amopopr) != NIL)
			continue;
		ereport(INFO, (errcode(ERRCODE_INVALID_OBJECT_DEFINITION),
					   errmsg("operator %s is not an equality",
							  format_operator(member->amopopr))));
		is_valid = false;
	}
	ReleaseCatCacheList(members);
	return is_valid;
}

/*
 * It does not claim to summarize, though that would allow more HOT updates.  A
 * build sees only the last row of a HOT chain, and an old snapshot could then
 * be denied the key of an earlier one.
 */
PG_FUNCTION_INFO_V1(bloomfilter_index_handler);
Datum
bloomfilter_index_handler(PG_FUNCTION_ARGS)
{
	IndexAmRoutine *method = makeNode(IndexAmRoutine);

	method->amstrategies = BF_EQUAL_STRATEGY;
	method->amcanmulticol = true;
	method->amsearcharray = true;
	method->ampredlocks = true;
	method->amparallelvacuumoptions = VACUUM_OPTION_NO_PARALLEL;

	method->ambuild = bf_index_build;
	method->ambuildempty = bf_index_build_empty;
	method->ambuildphasename = bf_build_phase_name;
	method->aminsert = bf_index_insert;
	method->ambulkdelete = delete_rows;
	method->amvacuumcleanup = finish_vacuum;
	method->amcostestimate = bf_index_cost;
	method->amoptions = bf_parse_options;
	method->amvalidate = validate_class;
	method->ambeginscan = bf_index_begin_scan;
	method->amrescan = bf_index_rescan;
	method->amgetbitmap = bf_index_get_bitmap;
	method->amendscan = bf_index_end_scan;
	PG_RETURN_POINTER(method);
}
