/*
 * skips.c
 *	  Finds the partitions and indexes by which a scan could read less.
 */
#include "postgres.h"

#include <limits.h>

#include "access/genam.h"
#include "access/table.h"
#include "catalog/pg_am.h"
#include "parser/parsetree.h"
#include "utils/rel.h"

#include "index/access.h"
#include "join/index_skip.h"
#include "join/join_plan.h"
#include "join/partition_skip.h"
#include "planner/keys.h"
#include "planner/skips.h"

/* In a smaller table, opening an index costs too much of what it could save. */
#define MIN_PAGES_FOR_INDEX 128

/* Keeping bounds in each of their forms may add this share to the work. */
#define AFFORDABLE_SHARE 0.02

/* Enough for a list of the days of a month, in any case. */
#define MIN_BUDGET 4000

/* What a source may spend on the bounds of each of its keys. */
typedef struct BoundsRequest
{
	int source_id;
	int nkeys;
	double budgets[BF_MAX_JOIN_KEYS];
} BoundsRequest;

static const AppendRelInfo *
link_to_parent(Survey *survey, Index child)
{
	PlannedStmt *statement = survey->statement;
	ListCell *cell;

	if (statement->appendRelations == NIL)
		return NULL;
	if (survey->parent_links == NULL)
	{
		survey->parent_links = palloc0((list_length(statement->rtable) + 1) *
									   sizeof(AppendRelInfo *));
		foreach(cell, statement->appendRelations)
			survey
				->parent_links[lfirst_node(AppendRelInfo, cell)->child_relid] =
				lfirst(cell);
	}
	return survey->parent_links[child];
}

/* Returns the SKIP_KEYED_ANCESTORS, and sets the SKIP_ANCESTRY to match. */
static List *
find_keyed_ancestors(Survey *survey, Index index, AttrNumber column,
					 const SpanOperators *operators, List **ancestry)
{
	List *range_table = survey->statement->rtable;
	List *all = list_make1_oid(rt_fetch(index, range_table)->relid);
	List *keyed = NIL;
	const AppendRelInfo *link;

	while ((link = link_to_parent(survey, index)) != NULL)
	{
		RangeTblEntry *entry = rt_fetch(link->parent_relid, range_table);
		Relation parent;

		if (entry->rtekind != RTE_RELATION ||
			entry->relkind != RELKIND_PARTITIONED_TABLE)
			break;
		index = link->parent_relid;
		column = link->parent_colnos[column - 1];
		all = lappend_oid(all, entry->relid);

		/* The planner has locked it. */
		parent = table_open(entry->relid, NoLock);
		if (bf_can_skip_partitions(parent, column, operators))
			keyed = lappend_oid(keyed, entry->relid);
		table_close(parent, NoLock);
	}
	*ancestry = keyed != NIL ? all : NIL;
	return keyed;
}

/*
 * Does it list every row that the query can see?  If it is too new for that,
 * the planner has seen so too, and will make the plan again when it is not.
 */
static bool
index_is_whole(Relation index)
{
	return bf_why_incomplete(index) == NULL &&
		   RelationGetIndexPredicate(index) == NIL;
}

/* A BRIN index is preferred, as its search does not grow with the matches. */
static Oid
find_index(Oid table_id, AttrNumber column, const SpanOperators *operators)
{
	Relation table = table_open(table_id, NoLock);
	Oid best = InvalidOid;
	ListCell *cell;

	foreach(cell, RelationGetIndexList(table))
	{
		Relation index = index_open(lfirst_oid(cell), AccessShareLock);

		if ((!OidIsValid(best) || index->rd_rel->relam == BRIN_AM_OID) &&
			bf_searchable_column(index, column, operators) != 0 &&
			index_is_whole(index))
			best = lfirst_oid(cell);
		index_close(index, NoLock);
	}
	table_close(table, NoLock);
	return best;
}

static List *
find_skip(Survey *survey, const ScanSite *site, Node *key, List *equality,
		  bool may_use_index)
{
	Index index = ((Scan *) *site->link)->scanrelid;
	Var *column = key != NULL ? bf_spanned_column(key) : NULL;
	List *ancestry = NIL;
	List *keyed = NIL;
	Oid index_id = InvalidOid;
	SpanOperators operators;

	if (column == NULL ||
		!bf_find_span_operators(equality, bf_time_type_of_key(key), &operators))
		return NIL;
	if (enable_partition_pruning)
		keyed = find_keyed_ancestors(survey, index, column->varattno,
									 &operators, &ancestry);
	if (may_use_index)
		index_id = find_index(rt_fetch(index, survey->statement->rtable)->relid,
							  column->varattno, &operators);
	if (keyed == NIL && !OidIsValid(index_id))
		return NIL;

	/* In the order of SkipField and SkipObject. */
	return list_make3(list_make2_oid(bf_time_type_of_key(key), index_id),
					  ancestry, keyed);
}

List *
bf_find_skips(Survey *survey, const ScanSite *site, List *keys,
			  List *equalities)
{
	Scan *scan = (Scan *) *site->link;
	bool may_use_index =
		enable_bitmapscan && site->reads_pages && IsA(scan, SeqScan) &&
		site->has_index &&
		(site->table_pages >= MIN_PAGES_FOR_INDEX || bf_is_forced());
	List *skips = NIL;
	ListCell *key;
	ListCell *equality;

	if (!bf_is_table_scan(&scan->plan) ||
		(!may_use_index && link_to_parent(survey, scan->scanrelid) == NULL))
		return NIL;
	forboth(key, bf_keys_in_table(keys, scan), equality, equalities)
		skips = lappend(skips, find_skip(survey, site, lfirst(key),
										 lfirst(equality), may_use_index));
	return skips;
}

static BoundsRequest *
find_request(const Survey *survey, int source_id)
{
	ListCell *cell;

	foreach(cell, survey->bounds_requests)
	{
		if (((BoundsRequest *) lfirst(cell))->source_id == source_id)
			return lfirst(cell);
	}
	return NULL;
}

void
bf_ask_for_bounds(Survey *survey, int source_id, int key, double work)
{
	BoundsRequest *request = find_request(survey, source_id);

	if (request == NULL)
	{
		request = palloc0(sizeof(BoundsRequest));
		request->source_id = source_id;
		survey->bounds_requests = lcons(request, survey->bounds_requests);
	}
	request->nkeys = Max(request->nkeys, key + 1);
	request->budgets[key] =
		Max(request->budgets[key], MIN_BUDGET) + AFFORDABLE_SHARE * work;
}

List *
bf_budgets_of_source(const Survey *survey, int source_id)
{
	const BoundsRequest *request = find_request(survey, source_id);
	List *budgets = NIL;

	for (int i = 0; request != NULL && i < request->nkeys; i++)
		budgets = lappend_int(budgets, (int) Min(request->budgets[i], INT_MAX));
	return budgets;
}
