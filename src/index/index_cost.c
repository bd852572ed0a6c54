/*
 * index_cost.c
 *	  What a scan of an index is expected to cost.
 *
 * A scan costs next to nothing, or more than a sequential scan.  The planner
 * cannot model that: from a share of the rows it would infer a scattering of
 * pages.  So we tell it that no row is fetched, and charge the index with the
 * table's cost, times the chance that the table is read.
 *
 * If the keys are known, the index itself says which it will be.  A table that
 * may have the key then gets the plan that it would have had without us.
 */
#include "postgres.h"

#include "access/genam.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "parser/parsetree.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/rls.h"
#include "utils/selfuncs.h"
#include "utils/spccache.h"

#include "index/index_cost.h"
#include "index/match.h"

/* A lossy bitmap checks the visibility of every row, even on frozen pages. */
#define LOSSY_SCAN_FACTOR 1.5

/* The key may arrive while the plan is cached. */
#define CHANCE_IF_ABSENT 0.001

static Node *
left_operand(const RestrictInfo *condition)
{
	return IsA(condition->clause, ScalarArrayOpExpr)
			   ? linitial(((ScalarArrayOpExpr *) condition->clause)->args)
			   : get_leftop(condition->clause);
}

/* Can another index go straight to the rows that satisfy this condition? */
static bool
has_exact_rival(const IndexOptInfo *index, const RestrictInfo *condition,
				int column)
{
	ListCell *cell;

	foreach(cell, index->rel->indexlist)
	{
		IndexOptInfo *other = lfirst(cell);

		if (other->amhasgettuple && (other->indpred == NIL || other->predOK) &&
			other->indexcollations[0] == index->indexcollations[column] &&
			match_index_to_operand(left_operand(condition), 0, other))
			return true;
	}
	return false;
}

/* Returns false if the condition's value is not known yet. */
static bool
make_scan_key(PlannerInfo *root, const RestrictInfo *condition, int column,
			  ScanKey key)
{
	bool is_list = IsA(condition->clause, ScalarArrayOpExpr);
	ScalarArrayOpExpr *list = (ScalarArrayOpExpr *) condition->clause;
	OpExpr *equality = (OpExpr *) condition->clause;
	Const *value = (Const *) estimate_expression_value(
		root, lsecond(is_list ? list->args : equality->args));
	Oid column_type;

	if (!IsA(value, Const))
		return false;
	*key = (ScanKeyData){
		.sk_flags = (is_list ? SK_SEARCHARRAY : 0) |
					(value->constisnull ? SK_ISNULL : 0),
		.sk_attno = (AttrNumber) (column + 1),
		.sk_argument = value->constvalue,
	};
	op_input_types(is_list ? list->opno : equality->opno, &column_type,
				   &key->sk_subtype);
	return true;
}

static bool
index_says_maybe(const IndexOptInfo *info, const ScanKeyData *keys, int nkeys)
{
	MemoryContext scratch = AllocSetContextCreate(
		CurrentMemoryContext, "bloomfilter estimate", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	Relation index = index_open(info->indexoid, NoLock);
	bool may_match = bf_index_may_match(index, keys, nkeys);

	index_close(index, NoLock);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
	return may_match;
}

/*
 * A key that is not known is taken to exist.  Of a table in parts, it is taken
 * to be in as many of them as it has rows in one.
 */
static double
chance_of_unknown_key(PlannerInfo *root, const RelOptInfo *table,
					  List *conditions)
{
	double nrows;
	int nparts;
	ListCell *cell;

	if (table->reloptkind != RELOPT_OTHER_MEMBER_REL)
		return 1;

	/* The planner takes an unknown list to have ten keys, but it may have any.
	 */
	foreach(cell, conditions)
	{
		if (IsA(lfirst_node(RestrictInfo, cell)->clause, ScalarArrayOpExpr))
			return 1;
	}
	nrows = table->tuples * clauselist_selectivity(root, conditions,
												   (int) table->relid,
												   JOIN_INNER, NULL);
	nparts = find_base_rel(
				 root, (int) root->append_rel_array[table->relid]->parent_relid)
				 ->nparts;
	if (nparts <= 0)
		nparts = list_length(root->append_rel_list);
	return Min(clamp_row_est(nrows) / nparts, 1);
}

/* The plan must not tell of rows that a policy or a view hides from the user.
 */
static bool
may_know_of_all_rows(PlannerInfo *root, Index range_index)
{
	Oid table;

	/* Only the rights on the table that the query names count. */
	while (root->append_rel_array != NULL &&
		   root->append_rel_array[range_index] != NULL &&
		   OidIsValid(root->append_rel_array[range_index]->parent_reloid))
		range_index = root->append_rel_array[range_index]->parent_relid;
	table = planner_rt_fetch(range_index, root)->relid;
	return pg_class_aclcheck(table, GetUserId(), ACL_SELECT) == ACLCHECK_OK &&
		   check_enable_rls(table, InvalidOid, true) != RLS_ENABLED;
}

static double
chance_of_reading(PlannerInfo *root, const IndexPath *path)
{
	const IndexOptInfo *index = path->indexinfo;
	List *conditions = get_quals_from_indexclauses(path->indexclauses);
	ScanKey keys = palloc(list_length(conditions) * sizeof(ScanKeyData));
	Bitmapset *columns = NULL;
	int nknown = 0;
	ListCell *cell;

	foreach(cell, path->indexclauses)
	{
		IndexClause *clause = lfirst(cell);
		ListCell *inner;

		columns = bms_add_member(columns, clause->indexcol);
		foreach(inner, clause->indexquals)
		{
			if (has_exact_rival(index, lfirst(inner), clause->indexcol))
				return 1;
			nknown += make_scan_key(root, lfirst(inner), clause->indexcol,
									&keys[nknown]);
		}
	}
	if (bms_num_members(columns) < index->nkeycolumns)
		return 1;

	if (nknown < list_length(conditions) || index->hypothetical ||
		!may_know_of_all_rows(root, index->rel->relid))
		return chance_of_unknown_key(root, index->rel, conditions);
	return index_says_maybe(index, keys, nknown) ? 1 : CHANCE_IF_ABSENT;
}

void
bf_index_cost(PlannerInfo *root, IndexPath *path, double loop_count,
			  Cost *startup_cost, Cost *total_cost, Selectivity *selectivity,
			  double *correlation, double *npages)
{
	const RelOptInfo *table = path->indexinfo->rel;
	double random_cost;
	double sequential_cost;
	Cost table_cost;

	/* A join is expected to find its keys, and a wrong guess would multiply. */
	double chance = loop_count > 1 ? 1 : chance_of_reading(root, path);

	get_tablespace_page_costs(table->reltablespace, &random_cost,
							  &sequential_cost);
	table_cost = table->pages * sequential_cost +
				 table->tuples * (cpu_tuple_cost + cpu_operator_cost +
								  table->baserestrictcost.per_tuple);

	/* An absent key nearly always ends at its first page. */
	*npages = 1;
	*startup_cost = *total_cost =
		random_cost + chance * LOSSY_SCAN_FACTOR * table_cost;
	*selectivity = 1 / Max(table->tuples, 1);
	*correlation = 0;
}
