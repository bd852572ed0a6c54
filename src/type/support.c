/*
 * support.c
 *	  What the planner needs to know about a membership test.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_statistic.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "nodes/supportnodes.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "parser/parse_relation.h"
#include "rewrite/rewriteManip.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/selfuncs.h"
#include "utils/syscache.h"

#include "type/catalog.h"

/* Too few values of a histogram say nothing about the rest. */
#define MIN_HISTOGRAM_SIZE 10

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
	else if (others == 0)
		others = 0.5 / histogram_size;
	return common + others * (1 - statistics->stanullfrac - all_common);
}

static Selectivity
estimate(PlannerInfo *root, Oid function, List *args, int varRelid)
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
	if (is_join_key(root, key))
		return 1.0;

	filter = estimate_expression_value(root, filter);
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

PG_FUNCTION_INFO_V1(bloomfilter_selectivity);
Datum
bloomfilter_selectivity(PG_FUNCTION_ARGS)
{
	PG_RETURN_FLOAT8(estimate(
		(PlannerInfo *) PG_GETARG_POINTER(0), get_opcode(PG_GETARG_OID(1)),
		(List *) PG_GETARG_POINTER(2), PG_GETARG_INT32(3)));
}

/*
 * A parallel worker is handed a sub-select's result as it is, and cannot follow
 * a TOAST pointer into a temporary table.  So turn (SELECT f ...) into
 * (SELECT bloom_detoast((SELECT f ...))), which the leader runs once.  The node
 * is the planner's own copy.
 */
static void
detoast_in_leader(SubLink *sublink, Oid probe)
{
	Oid type = exprType((Node *) sublink);
	Oid base_type = getBaseType(type);
	Oid detoast = GetSysCacheOid3(
		PROCNAMEARGSNSP, Anum_pg_proc_oid, CStringGetDatum("bloom_detoast"),
		PointerGetDatum(buildoidvector(&base_type, 1)),
		ObjectIdGetDatum(get_func_namespace(probe)));
	Node *inner;
	Query *outer;

	/* Anyone who can create in the schema can overload the name. */
	if (!OidIsValid(detoast) || !bf_is_filter_type(base_type))
		return;
	inner = copyObjectImpl(sublink);
	IncrementVarSublevelsUp(inner, 1, 0);
	outer = makeNode(Query);
	outer->commandType = CMD_SELECT;
	outer->canSetTag = true;
	outer->hasSubLinks = true;
	outer->jointree = makeFromExpr(NIL, NULL);
	outer->targetList = list_make1(makeTargetEntry(
		(Expr *) makeFuncExpr(detoast, type, list_make1(inner), InvalidOid,
							  InvalidOid, COERCE_EXPLICIT_CALL),
		1, NULL, false));
	sublink->subselect = (Node *) outer;
}

/* The sub-select may reach its table through an outer query's WITH. */
static bool
may_read_temporary_table(PlannerInfo *root, Query *query)
{
	if (isQueryUsingTempRelation(query))
		return true;
	for (; root != NULL; root = root->parent_root)
	{
		ListCell *cell;

		foreach(cell, root->parse->cteList)
		{
			if (isQueryUsingTempRelation(
					(Query *) lfirst_node(CommonTableExpr, cell)->ctequery))
				return true;
		}
	}
	return false;
}

/* A sub-select may also sit under a cast, a coalesce() or a union. */
static bool
detoast_sub_selects(Node *node, SupportRequestSimplify *request)
{
	SubLink *sublink = (SubLink *) node;

	if (node == NULL)
		return false;
	if (!IsA(node, SubLink))
		return expression_tree_walker(node, detoast_sub_selects, request);

	/* A correlated one stays in the leader, and may need only slices. */
	if (!contain_vars_of_level(node, 0) &&
		may_read_temporary_table(request->root, (Query *) sublink->subselect))
		detoast_in_leader(sublink, request->fcall->funcid);
	return false;
}

static void
prepare_for_workers(SupportRequestSimplify *request)
{
	PlannerInfo *root = request->root;
	Node *args = (Node *) request->fcall->args;

	/* A single key is better served by slices, and needs no workers. */
	if (root != NULL && root->glob != NULL && root->glob->parallelModeOK &&
		contain_var_clause(args))
		detoast_sub_selects(args, request);
}

PG_FUNCTION_INFO_V1(bloomfilter_support);
Datum
bloomfilter_support(PG_FUNCTION_ARGS)
{
	Node *request = (Node *) PG_GETARG_POINTER(0);

	if (IsA(request, SupportRequestSimplify))
		prepare_for_workers((SupportRequestSimplify *) request);
	else if (IsA(request, SupportRequestSelectivity))
	{
		SupportRequestSelectivity *ask = (SupportRequestSelectivity *) request;

		ask->selectivity = ask->is_join ? DEFAULT_MATCHING_SEL
										: estimate(ask->root, ask->funcid,
												   ask->args, ask->varRelid);
		PG_RETURN_POINTER(ask);
	}
	PG_RETURN_POINTER(NULL);
}
