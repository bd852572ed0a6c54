/*
 * pushdown.c
 *	  Follows a join's keys down one of its sides.
 *
 * A filter may cross a node if dropping an input row can only remove output
 * rows that carry the same key, which the join would then reject.  Every kind
 * of node not named here stops it.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"

#include "join/join_plan.h"
#include "planner/failures.h"
#include "planner/pushdown.h"
#include "planner/shard_scan.h"
#include "scan/costs.h"
#include "settings.h"

/* The columns by which a node groups or partitions its rows. */
typedef struct Grouping
{
	int ncolumns;
	const AttrNumber *columns;
	const Oid *operators;
	const Oid *collations;
} Grouping;

static void
stop_search(KeySearch *search, const char *obstacle)
{
	if (search->obstacle == NULL)
		search->obstacle = obstacle;
}

/* The column that an expression is, or 0. */
static AttrNumber
column_of(Node *expression)
{
	Var *var = expression != NULL ? bf_as_column(expression) : NULL;

	return var != NULL ? var->varattno : 0;
}

/*
 * These wait for a row that they may never use, to learn that they can stop or
 * emit.  If that row is dropped, they read on where they would have stopped.
 * So do workers, who learn that they can stop only when they send a row.
 */
static bool
looks_ahead(const Plan *plan)
{
	return IsA(plan, MergeJoin) || IsA(plan, MergeAppend) ||
		   IsA(plan, IncrementalSort) || IsA(plan, WindowAgg) ||
		   IsA(plan, Gather) || IsA(plan, GatherMerge) ||
		   (IsA(plan, Agg) && !bf_reads_all_first(plan));
}

/* Does the node hand on every row that it takes in, and at once? */
static bool
passes_each_row(const Plan *plan)
{
	return plan->qual == NIL && (IsA(plan, Append) || IsA(plan, Result) ||
								 IsA(plan, SubqueryScan) || IsA(plan, Hash));
}

/*
 * On a rescan, might the node go by rows that an older filter chose?  A nested
 * loop might, through a gate that has kept the keys of its inner side.
 */
static bool
remembers_input(const Plan *plan, int varno)
{
	if (IsA(plan, NestLoop))
		return varno == INNER_VAR &&
			   ((const NestLoop *) plan)->nestParams == NIL && bf_enable_gates;
	return bf_reads_all_first(plan) || IsA(plan, Material);
}

/* What the node spends on a row that it takes in. */
static int
row_cost_in_node(const Plan *plan, int varno)
{
	if (bf_reads_all_first(plan))
		return IsA(plan, Sort) ? BF_SORT_COST : BF_STORE_COST;
	if (IsA(plan, NestLoop) && varno == OUTER_VAR)
		return BF_LOOP_COST;
	if (IsA(plan, CteScan) || IsA(plan, Gather) || IsA(plan, GatherMerge))
		return BF_STORE_COST;
	return IsA(plan, Append) || IsA(plan, SubqueryScan) || IsA(plan, Result)
			   ? 0
			   : BF_JOIN_COST;
}

/* Adds a hash join to each of a route's lists of awaited joins. */
static List *
add_awaited_join(List *awaits, Plan *join)
{
	List *result = NIL;
	ListCell *cell;

	foreach(cell, awaits)
		result = lappend(result, lappend(list_copy(lfirst(cell)), join));
	return result;
}

/*
 * A sort or a hash table is filled by the very fetch that comes before a join's
 * build, so a filter beneath it must not wait for that build.  It need not, if
 * it does no harm that the fetch may have to read further.
 */
static List *
keep_needful_awaits(List *awaits)
{
	List *result = NIL;
	ListCell *choice;
	ListCell *cell;

	foreach(choice, awaits)
	{
		List *joins = NIL;

		foreach(cell, (List *) lfirst(choice))
		{
			if (!bf_can_read_further(outerPlan(lfirst(cell)), DRAIN_LIKELY))
				joins = lappend(joins, lfirst(cell));
		}
		result = lappend(result, joins);
	}
	return result;
}

/* Notes how the node reads its input of this varno. */
static void
enter_input(Route *route, Plan *plan, int varno)
{
	bool is_gather = IsA(plan, Gather) || IsA(plan, GatherMerge);

	route->is_looked_ahead = looks_ahead(plan);
	route->is_read_ahead |= bf_reads_all_first(plan);
	route->is_replayed |= remembers_input(plan, varno);
	if (!IsA(plan, Append))
		route->is_materialized = IsA(plan, Material);
	route->crosses_gather |= is_gather;
	route->drain = bf_drain_of_input(plan, varno, route->drain);

	/* Workers cannot see the joins above them, and so await none. */
	if (is_gather && linitial(route->awaits) != NIL)
		route->drain = Min(route->drain, DRAIN_LIKELY);

	if (bf_reads_all_first(plan))
		route->awaits = keep_needful_awaits(route->awaits);
	else if (IsA(plan, HashJoin) && varno == OUTER_VAR &&
			 bf_needs_match((Join *) plan, OUTER_VAR))
		route->awaits = add_awaited_join(route->awaits, plan);
}

Route
bf_route_below(const Route *above, Plan *plan, int varno)
{
	Route below = *above;
	ListCell *cell;

	below.keys = bf_keys_below(above->keys, plan, varno);
	below.row_cost = row_cost_in_node(plan, varno) +
					 above->row_cost * (bf_is_join(plan) && varno == OUTER_VAR
											? bf_share_of_rows(plan, OUTER_VAR)
											: 1);
	below.has_conditions |= plan->qual != NIL || bf_is_join(plan);
	below.nodes = lappend(list_copy(above->nodes), plan);
	enter_input(&below, plan, varno);
	foreach(cell, below.keys)
	{
		if (!passes_each_row(plan) && bf_expression_may_fail(lfirst(cell)))
			below.risky_keys |= 1U << foreach_current_index(cell);
	}
	return below;
}

static bool
has_same_equality(const KeySearch *search, int key, Oid opno, Oid collation)
{
	List *equality = list_nth(search->equalities, key);

	return collation == list_nth_oid(equality, EQUALITY_COLLATION) &&
		   equality_ops_are_compatible(
			   opno, list_nth_oid(equality, EQUALITY_OPERATOR));
}

static bool
any_plan(List *plans, bool (*test)(Plan *))
{
	ListCell *cell;

	foreach(cell, plans)
	{
		if (test(lfirst(cell)))
			return true;
	}
	return false;
}

/*
 * A filter can be late, or switch itself off, and so leave part of a group.
 * The join rejects that group, but nothing on the way may stumble over it.  Nor
 * may the other side of a join: if the part passes a condition that the whole
 * would not, it could be the first row to start that side.
 */
static void
descend_grouping(KeySearch *search, Plan *plan, const Route *above,
				 Grouping grouping)
{
	Route below = bf_route_below(above, plan, OUTER_VAR);
	ListCell *cell;

	foreach(cell, below.keys)
	{
		bool is_grouped = false;

		for (int i = 0; i < grouping.ncolumns && !is_grouped; i++)
			is_grouped = grouping.columns[i] == column_of(lfirst(cell)) &&
						 has_same_equality(search, foreach_current_index(cell),
										   grouping.operators[i],
										   grouping.collations[i]);
		if (!is_grouped)
			lfirst(cell) = NULL;
	}
	if (bf_mask_of_keys(below.keys) == 0)
		stop_search(search, "rows are grouped or partitioned by another key");
	else if (below.join_may_fail || any_plan(below.nodes, bf_node_may_fail) ||
			 any_plan(below.other_sides, bf_plan_may_fail))
		stop_search(search, "an expression could fail on part of a group");
	else
	{
		below.needs_build |= below.has_conditions &&
							 any_plan(below.source_sides, bf_plan_may_fail);
		bf_search_plan(search, outerPlan(plan), &below);
	}
}

/* Where a join equates a key with a column of its other side, both get it. */
static void
share_equated_keys(const KeySearch *search, List *clauses, Route *outer,
				   Route *inner)
{
	ListCell *cell;
	ListCell *outer_key;
	ListCell *inner_key;

	foreach(cell, clauses)
	{
		OpExpr *clause = lfirst_node(OpExpr, cell);
		Var *left = bf_as_column(linitial(clause->args));
		Var *right = bf_as_column(lsecond(clause->args));
		Oid left_type;
		Oid right_type;

		op_input_types(clause->opno, &left_type, &right_type);
		if (left == NULL || right == NULL || left_type != right_type)
			continue;
		Assert((int) left->varno == OUTER_VAR &&
			   (int) right->varno == INNER_VAR);
		forboth(outer_key, outer->keys, inner_key, inner->keys)
		{
			if ((column_of(lfirst(outer_key)) == left->varattno ||
				 column_of(lfirst(inner_key)) == right->varattno) &&
				has_same_equality(search, foreach_current_index(outer_key),
								  clause->opno, clause->inputcollid))
			{
				lfirst(outer_key) = left;
				lfirst(inner_key) = right;
			}
		}
	}
}

static void
descend_side(KeySearch *search, Plan *join, int side, const Route *route)
{
	Plan *input = *bf_link_to_side(join, side);

	if (bf_mask_of_keys(route->keys) == 0)
		return;

	/* Our nodes cannot mark and restore, as a merge join's inner side must. */
	if (IsA(join, MergeJoin) && side == INNER_VAR && !IsA(input, Sort) &&
		!IsA(input, Material))
		stop_search(search, "a merge join reads it in order, without a sort");
	else if (IsA(join, MergeJoin) &&
			 bf_expression_may_fail(
				 (Node *) ((MergeJoin *) join)->mergeclauses))
		stop_search(search, "a merge join's condition could fail");
	else
		bf_search_plan(search, input, route);
}

/* Never a side whose missing rows the join would replace or report. */
static void
descend_join(KeySearch *search, Plan *plan, const Route *above)
{
	JoinType type = ((Join *) plan)->jointype;
	Route outer = bf_route_below(above, plan, OUTER_VAR);
	Route inner = bf_route_below(above, plan, INNER_VAR);
	bool only_matches = type == JOIN_INNER || bf_is_semi_join(type);
	bool may_filter_outer =
		only_matches || type == JOIN_LEFT || type == JOIN_ANTI;
	bool may_filter_inner = only_matches || bf_is_right_join(type);

	outer.other_sides = lappend(list_copy(above->other_sides), innerPlan(plan));
	inner.other_sides = lappend(list_copy(above->other_sides), outerPlan(plan));

	/* If its match is dropped, such a join goes on to try other rows. */
	if (bf_stops_at_match((Join *) plan))
	{
		inner.is_looked_ahead |= IsA(plan, NestLoop);
		if (bf_expression_may_fail((Node *) ((Join *) plan)->joinqual))
			may_filter_inner = false;

		/* In a right semi join, it is the outer rows that are tried. */
		if (!may_filter_inner && type != JOIN_SEMI && bf_is_semi_join(type))
			may_filter_outer = false;
	}

	if (only_matches && !IsA(plan, NestLoop))
		share_equated_keys(search,
						   IsA(plan, HashJoin)
							   ? ((HashJoin *) plan)->hashclauses
							   : ((MergeJoin *) plan)->mergeclauses,
						   &outer, &inner);
	if (may_filter_outer)
		descend_side(search, plan, OUTER_VAR, &outer);
	if (may_filter_inner && inner.is_looked_ahead && IsA(plan, NestLoop) &&
		((NestLoop *) plan)->nestParams != NIL &&
		bf_mask_of_keys(inner.keys) != 0)
		stop_search(search,
					"the key comes from rows that are looked up one by one");
	else if (may_filter_inner)
		descend_side(search, plan, INNER_VAR, &inner);
	if (search->targets == NIL && search->shards == NIL)
		stop_search(search, "the key cannot be followed through another join");
}

static void
descend_inputs(KeySearch *search, Plan *plan, const Route *above)
{
	bool is_subquery = IsA(plan, SubqueryScan);
	Route below = bf_route_below(above, plan,
								 is_subquery ? (int) ((Scan *) plan)->scanrelid
											 : OUTER_VAR);
	Plan *input =
		is_subquery ? ((SubqueryScan *) plan)->subplan : outerPlan(plan);
	ListCell *cell;

	if (input != NULL)
		bf_search_plan(search, input, &below);
	foreach(cell, bf_appended_plans(plan))
		bf_search_plan(search, lfirst(cell), &below);
}

static FilterTarget *
make_target(Plan *scan, const Route *route)
{
	FilterTarget *target = palloc(sizeof(FilterTarget));

	*target = (FilterTarget){scan, *route};
	return target;
}

/* A shard has its filter from the start, and cannot wait for any join. */
static void
note_foreign_scan(KeySearch *search, Plan *plan, const Route *route)
{
	if (!bf_is_shard_scan(plan))
		stop_search(search, "it is not a plain scan of a postgres_fdw table");
	else if (linitial(keep_needful_awaits(route->awaits)) != NIL)
		stop_search(search, "dropping rows could make the plan read further");
	else
		search->shards = lappend(search->shards, make_target(plan, route));
}

static void
descend_node(KeySearch *search, Plan *plan, const Route *route)
{
	Agg *agg = (Agg *) plan;
	Group *group = (Group *) plan;
	Unique *unique = (Unique *) plan;
	WindowAgg *window = (WindowAgg *) plan;

	switch (nodeTag(plan))
	{
		case T_HashJoin:
		case T_MergeJoin:
		case T_NestLoop:
			descend_join(search, plan, route);
			break;
		case T_Append:
		case T_Gather:
		case T_GatherMerge:
		case T_Hash:
		case T_IncrementalSort:
		case T_Material:
		case T_MergeAppend:
		case T_ProjectSet:
		case T_Result:
		case T_Sort:
		case T_SubqueryScan:
			descend_inputs(search, plan, route);
			break;
		case T_Agg:
			descend_grouping(
				search, plan, route,
				(Grouping){agg->groupingSets == NIL ? agg->numCols : 0,
						   agg->grpColIdx, agg->grpOperators,
						   agg->grpCollations});
			break;
		case T_Group:
			descend_grouping(search, plan, route,
							 (Grouping){group->numCols, group->grpColIdx,
										group->grpOperators,
										group->grpCollations});
			break;
		case T_Unique:
			descend_grouping(search, plan, route,
							 (Grouping){unique->numCols, unique->uniqColIdx,
										unique->uniqOperators,
										unique->uniqCollations});
			break;
		case T_WindowAgg:
			descend_grouping(search, plan, route,
							 (Grouping){window->partNumCols, window->partColIdx,
										window->partOperators,
										window->partCollations});
			break;
		case T_Limit:
			stop_search(search, "a LIMIT is in the way");
			break;
		case T_ForeignScan:
			note_foreign_scan(search, plan, route);
			break;
		default:
			stop_search(search, "the key does not come straight from a table");
			break;
	}
}

void
bf_search_plan(KeySearch *search, Plan *plan, const Route *route)
{
	check_stack_depth();
	if (bf_mask_of_keys(route->keys) == 0)
		stop_search(search, "the key does not come straight from a table");
	else if (route->is_looked_ahead && !bf_can_read_further(plan, route->drain))
		stop_search(search, "dropping rows could make the plan read further");
	else if (bf_is_filterable_scan(plan))
		search->targets = lappend(search->targets, make_target(plan, route));
	else
		descend_node(search, plan, route);
}

/* What the join computes for a row of this side that has no match. */
static bool
fails_without_match(Plan *join, int side)
{
	if (IsA(join, HashJoin))
		return bf_expression_may_fail((
			Node *) (side == OUTER_VAR ? ((HashJoin *) join)->hashkeys
									   : ((Hash *) innerPlan(join))->hashkeys));
	return IsA(join, NestLoop) &&
		   (((NestLoop *) join)->nestParams != NIL ||
			bf_expression_may_fail((Node *) ((Join *) join)->joinqual));
}

KeySearch
bf_search_side(Plan *join, int side, Drain drain, const JoinKeys *keys)
{
	KeySearch search = {.equalities = keys->equalities};
	Route route = {
		.keys = keys->consumer,
		.row_cost = row_cost_in_node(join, side),
		.awaits = list_make1(NIL),
		.drain = drain,
		.join_may_fail = fails_without_match(join, side),
		.source_sides = list_make1(*bf_link_to_side(join, bf_other_side(side))),
	};
	ListCell *cell;

	Assert(bf_needs_match((Join *) join, side));
	enter_input(&route, join, side);

	/* A hash join computes its first key for every row, and stops at a NULL. */
	foreach(cell, route.keys)
	{
		if ((!IsA(join, HashJoin) || foreach_current_index(cell) > 0) &&
			bf_expression_may_fail(lfirst(cell)))
			route.risky_keys |= 1U << foreach_current_index(cell);
	}
	descend_side(&search, join, side, &route);
	return search;
}
