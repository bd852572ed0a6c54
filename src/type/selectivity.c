/*
 * selectivity.c
 *	  Estimates the share of rows that pass a membership test.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_statistic.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "utils/selfuncs.h"

#include "type/catalog.h"
#include "type/selectivity.h"
#include "type/sub_selects.h"

/* Too few values of a histogram say nothing about the rest. */
#define MIN_HISTOGRAM_SIZE 10

/*
 * For an element of an unknown array.  The planner assumes ten, so that ANY
 * comes to a third, as a single test does, and its negation to the rest.
 */
#define ELEMENT_SELECTIVITY 0.04

/* The parent's column that is this column of its child, or 0. */
static AttrNumber
parent_column(const AppendRelInfo *parent, AttrNumber attno)
{
	ListCell *cell;

	/* parent_colnos is out of date once a UNION ALL's branch is pulled up. */
	foreach(cell, parent->translated_vars)
	{
		Var *column = lfirst(cell);

		if (column != NULL && IsA(column, Var) &&
			column->varno == parent->child_relid && column->varattno == attno)
			return foreach_current_index(cell) + 1;
	}
	return InvalidAttrNumber;
}

/* Does any join read this column?  Only the top of a hierarchy knows. */
static bool
is_joined_on(PlannerInfo *root, const Var *column)
{
	Index relid = column->varno;
	AttrNumber attno = column->varattno;
	RelOptInfo *rel;
	Relids readers;

	while (root->append_rel_array != NULL &&
		   root->append_rel_array[relid] != NULL)
	{
		AppendRelInfo *parent = root->append_rel_array[relid];

		attno = parent_column(parent, attno);
		if (attno == InvalidAttrNumber)
			return false;
		relid = parent->parent_relid;
	}
	rel = find_base_rel(root, (int) relid);
	if (attno < rel->min_attr || attno > rel->max_attr)
		return false;

	/* Member 0 stands for the query's output. */
	readers = rel->attr_needed[attno - rel->min_attr];
	return bms_next_member(readers, 0) >= 0;
}

static bool
is_join_key(PlannerInfo *root, Node *key)
{
	ListCell *cell;

	foreach(cell, pull_var_clause(key, PVC_RECURSE_AGGREGATES |
										   PVC_RECURSE_WINDOWFUNCS |
										   PVC_RECURSE_PLACEHOLDERS))
	{
		if (is_joined_on(root, lfirst(cell)))
			return true;
	}
	return false;
}

/*
 * Is the test with these very arguments one of a table's own conditions?  If it
 * is under a NOT or an OR, it does not repeat a join.
 */
static bool
is_whole_condition(PlannerInfo *root, List *args)
{
	int relid;
	ListCell *cell;

	if (!bms_get_singleton_member(pull_varnos(root, (Node *) args), &relid))
		return false;
	foreach(cell, find_base_rel(root, relid)->baserestrictinfo)
	{
		Expr *clause = lfirst_node(RestrictInfo, cell)->clause;

		if ((IsA(clause, OpExpr) && ((OpExpr *) clause)->args == args) ||
			(IsA(clause, FuncExpr) && ((FuncExpr *) clause)->args == args))
			return true;
	}
	return false;
}

/* Tries the column's common values and histogram on a constant filter. */
static Selectivity
probe_statistics(VariableStatData *column, Oid function, List *args, Node *key,
				 Const *filter)
{
	Form_pg_statistic statistics =
		(Form_pg_statistic) GETSTRUCT(column->statsTuple);
	Oid collation = exprCollation(key);
	bool key_is_first = key == linitial(args);
	Selectivity common;
	Selectivity others;
	double all_common;
	int histogram_size;
	FmgrInfo test;

	fmgr_info(function, &test);
	fmgr_info_set_expr((Node *) makeFuncExpr(function, BOOLOID, args,
											 InvalidOid, collation,
											 COERCE_EXPLICIT_CALL),
					   &test);
	common = mcv_selectivity(column, &test, collation, filter->constvalue,
							 key_is_first, &all_common);
	others = histogram_selectivity(column, &test, collation, filter->constvalue,
								   key_is_first, MIN_HISTOGRAM_SIZE, 0,
								   &histogram_size);
	if (others < 0)
		others = DEFAULT_INEQ_SEL;
	else
	{
		/* A sample cannot show that no row passes, or that none fails. */
		others = Max(others, 0.5 / histogram_size);
		others = Min(others, 1 - 0.5 / histogram_size);
	}
	return common + others * (1 - statistics->stanullfrac - all_common);
}

Selectivity
bf_membership_selectivity(PlannerInfo *root, Oid function, List *args,
						  int varRelid)
{
	Selectivity selectivity = DEFAULT_INEQ_SEL;
	VariableStatData column;
	Node *key;
	Node *filter;

	if (!bf_match_membership(function, args, &key, &filter) ||
		contain_var_clause(filter))
		return DEFAULT_MATCHING_SEL;

	/*
	 * A pre-filter repeats what its join already says.  Counting it twice would
	 * shrink the join's estimate and invite a nested loop.
	 */
	if (is_join_key(root, key) && is_whole_condition(root, args))
		return 1.0;
	if (IsA(filter, CaseTestExpr) || IsA(key, CaseTestExpr))
		return ELEMENT_SELECTIVITY;

	filter = estimate_expression_value(root, bf_unhoisted(root, filter));
	if (!IsA(filter, Const))
		return selectivity;
	if (((Const *) filter)->constisnull)
		return 0.0;
	examine_variable(root, key, varRelid, &column);
	if (HeapTupleIsValid(column.statsTuple))
		selectivity =
			probe_statistics(&column, function, args, key, (Const *) filter);
	ReleaseVariableStats(column);
	CLAMP_PROBABILITY(selectivity);
	return selectivity;
}
