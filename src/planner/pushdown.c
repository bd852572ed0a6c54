/*
 * pushdown.c
 *	  Follows a hash join's keys down its probe side.
 *
 * A filter may cross a node if dropping an input row can only remove output
 * rows that carry the same key, which the join would then reject.  Every kind
 * of node not named here stops it.
 */
#include "postgres.h"

#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "parser/parsetree.h"
#include "utils/lsyscache.h"

#include "compat.h"
#include "planner/failures.h"
#include "planner/hashable.h"
#include "planner/plan_tree.h"
#include "planner/pushdown.h"
#include "scan/costs.h"

typedef struct KeySearch
{
	HashJoin *join;
	int nparts; /* of the join's key */
	bool keys_may_change;
	List *targets;
} KeySearch;

/* The state of the search at one node. */
typedef struct Descent
{
	KeySearch *search;
	AttrNumber columns[BF_MAX_JOIN_KEYS]; /* in the node's output, or 0 */
	bool may_fail;		/* an expression between here and the join might */
	List *other_sides;	/* of the joins on the way */
	bool is_read_ahead; /* these two are as in FilterTarget */
	int row_cost;
	bool is_looked_ahead; /* by the node just above */
} Descent;

static bool descend_plan(Plan **link, void *context);

/* The column of the given input that an expression is, or 0. */
static AttrNumber
column_of(Node *expression, int varno)
{
	Var *var = bf_as_column(expression);

	return var != NULL && (int) var->varno == varno ? var->varattno : 0;
}

/* On a rescan these may hand out rows that an older filter chose. */
static bool
replays_rows(const Plan *plan)
{
	return bf_reads_all_first(plan) || IsA(plan, Material);
}

/*
 * These wait for a row that they may never use, to learn that they can stop or
 * emit.  If that row is dropped, they read on where they would have stopped.
 */
static bool
looks_ahead(const Plan *plan)
{
	return IsA(plan, MergeJoin) || IsA(plan, MergeAppend) ||
		   IsA(plan, IncrementalSort) ||
		   (IsA(plan, Agg) && !bf_reads_all_first(plan));
}

/* Does the join stop at the first match of some row? */
static bool
stops_at_match(const Join *join)
{
	return join->inner_unique || bf_is_semi_join(join->jointype);
}

/* What the node spends on a row that it takes in. */
static int
row_cost_in_node(const Plan *plan)
{
	if (bf_reads_all_first(plan))
		return BF_STORE_COST;
	if (IsA(plan, NestLoop))
		return BF_LOOP_COST;
	return IsA(plan, Append) || IsA(plan, SubqueryScan) || IsA(plan, Result)
			   ? 0
			   : BF_JOIN_COST;
}

/* The share of an input's rows that go on: all, but for a join's outer side. */
static double
share_handed_on(const Plan *plan, int varno)
{
	return varno == OUTER_VAR && innerPlan(plan) != NULL
			   ? bf_share_of_outer_rows(plan)
			   : 1;
}

/* Renumbers the keys from a node's output to one of its inputs. */
static Descent
keys_below(const Descent *above, Plan *plan, int varno)
{
	Descent below = *above;

	below.may_fail = above->may_fail || bf_node_may_fail(plan);
	below.is_read_ahead |= bf_reads_all_first(plan);
	below.row_cost =
		row_cost_in_node(plan) + above->row_cost * share_handed_on(plan, varno);
	below.is_looked_ahead = looks_ahead(plan);
	for (int key = 0; key < above->search->nparts; key++)
	{
		if (above->columns[key] != 0)
			below.columns[key] = column_of(
				(Node *) get_tle_by_resno(plan->targetlist, above->columns[key])
					->expr,
				varno);
	}
	return below;
}

static bool
has_same_equality(const KeySearch *search, int key, Oid opno, Oid collation)
{
	return collation == list_nth_oid(search->join->hashcollations, key) &&
		   equality_ops_are_compatible(
			   opno, list_nth_oid(search->join->hashoperators, key));
}

/*
 * A filter can be late, or switch itself off, and so leave part of a group.
 * The join rejects that group, but nothing on the way may stumble over it.  Nor
 * may the other side of a join, which that group could be the first row to
 * start.
 */
static void
descend_grouping(Plan *plan, const Descent *above, int ncolumns,
				 const AttrNumber *columns, const Oid *operators,
				 const Oid *collations)
{
	Descent below = keys_below(above, plan, OUTER_VAR);
	ListCell *cell;

	if (below.may_fail)
		return;
	foreach(cell, below.other_sides)
	{
		if (bf_plan_may_fail(lfirst(cell)))
			return;
	}
	for (int key = 0; key < below.search->nparts; key++)
	{
		bool is_grouped = false;

		for (int i = 0; i < ncolumns && !is_grouped; i++)
			is_grouped = columns[i] == below.columns[key] &&
						 has_same_equality(below.search, key, operators[i],
										   collations[i]);
		if (!is_grouped)
			below.columns[key] = 0;
	}
	descend_plan(&plan->lefttree, &below);
}

/* Where a join equates a key with a column of its other side, both get it. */
static void
share_equated_keys(List *clauses, Descent *outer, Descent *inner)
{
	ListCell *cell;

	foreach(cell, clauses)
	{
		OpExpr *clause = lfirst_node(OpExpr, cell);
		AttrNumber left = column_of(linitial(clause->args), OUTER_VAR);
		AttrNumber right = column_of(lsecond(clause->args), INNER_VAR);
		Oid left_type;
		Oid right_type;

		op_input_types(clause->opno, &left_type, &right_type);
		if (left == 0 || right == 0 || left_type != right_type)
			continue;
		for (int key = 0; key < outer->search->nparts; key++)
		{
			if ((outer->columns[key] == left || inner->columns[key] == right) &&
				has_same_equality(outer->search, key, clause->opno,
								  clause->inputcollid))
			{
				outer->columns[key] = left;
				inner->columns[key] = right;
			}
		}
	}
}

/* Never a side whose missing rows the join would replace or report. */
static void
descend_join(Plan *plan, const Descent *above)
{
	JoinType type = ((Join *) plan)->jointype;
	Descent outer = keys_below(above, plan, OUTER_VAR);
	Descent inner = keys_below(above, plan, INNER_VAR);
	bool only_matches = type == JOIN_INNER || bf_is_semi_join(type);
	bool may_filter_inner = only_matches || bf_is_right_join(type);

	if (IsA(plan, MergeJoin) &&
		bf_expression_may_fail((Node *) ((MergeJoin *) plan)->mergeclauses))
		return;

	outer.other_sides = lappend(list_copy(above->other_sides), innerPlan(plan));
	inner.other_sides = lappend(list_copy(above->other_sides), outerPlan(plan));

	/* If its match is dropped, such a join goes on to try other rows. */
	if (stops_at_match((Join *) plan))
	{
		inner.is_looked_ahead |= IsA(plan, NestLoop);
		if (bf_expression_may_fail((Node *) ((Join *) plan)->joinqual))
			may_filter_inner = false;

		/* In a right semi join, it is the outer rows that are tried. */
		if (!may_filter_inner && type != JOIN_SEMI && bf_is_semi_join(type))
			return;
	}

	if (only_matches && IsA(plan, HashJoin))
		share_equated_keys(((HashJoin *) plan)->hashclauses, &outer, &inner);
	if (only_matches && IsA(plan, MergeJoin))
		share_equated_keys(((MergeJoin *) plan)->mergeclauses, &outer, &inner);

	if (only_matches || type == JOIN_LEFT || type == JOIN_ANTI)
		descend_plan(&plan->lefttree, &outer);

	/* Our nodes cannot mark and restore, as a merge join's inner side must. */
	if (IsA(plan, MergeJoin) && !IsA(plan->righttree, Sort) &&
		!IsA(plan->righttree, Material))
		return;
	if (may_filter_inner)
		descend_plan(&plan->righttree, &inner);
}

static bool
has_keys(const Descent *descent)
{
	for (int key = 0; key < descent->search->nparts; key++)
	{
		if (descent->columns[key] != 0)
			return true;
	}
	return false;
}

static void
add_filter_target(Plan **link, const Descent *descent)
{
	FilterTarget *target = palloc(sizeof(FilterTarget));

	target->link = link;
	target->is_read_ahead = descent->is_read_ahead;
	target->row_cost = descent->row_cost;
	memcpy(target->columns, descent->columns, sizeof(target->columns));
	descent->search->targets = lappend(descent->search->targets, target);
}

/*
 * A PlanVisitor that takes a Descent.  It adds the scans that the keys
 * reach.
 */
static bool
descend_plan(Plan **link, void *context)
{
	const Descent *above = context;
	Plan *plan = *link;
	Descent below;

	if (!has_keys(above) ||
		(above->is_looked_ahead && !bf_can_read_further(plan)) ||
		(above->search->keys_may_change && replays_rows(plan)))
		return false;
	if (bf_is_filterable_scan(plan))
	{
		add_filter_target(link, above);
		return false;
	}
	switch (nodeTag(plan))
	{
		case T_HashJoin:
		case T_MergeJoin:
		case T_NestLoop:
			descend_join(plan, above);
			break;
		case T_SubqueryScan:
			below = keys_below(above, plan, (int) ((Scan *) plan)->scanrelid);
			bf_visit_children(plan, descend_plan, &below);
			break;
		case T_Append:
		case T_MergeAppend:
		case T_Hash:
		case T_IncrementalSort:
		case T_Material:
		case T_ProjectSet:
		case T_Result:
		case T_Sort:
			below = keys_below(above, plan, OUTER_VAR);
			bf_visit_children(plan, descend_plan, &below);
			break;
		case T_Agg:
		{
			Agg *agg = (Agg *) plan;

			if (agg->groupingSets == NIL)
				descend_grouping(plan, above, agg->numCols, agg->grpColIdx,
								 agg->grpOperators, agg->grpCollations);
			break;
		}
		case T_Group:
		{
			Group *group = (Group *) plan;

			descend_grouping(plan, above, group->numCols, group->grpColIdx,
							 group->grpOperators, group->grpCollations);
			break;
		}
		case T_Unique:
		{
			Unique *unique = (Unique *) plan;

			descend_grouping(plan, above, unique->numCols, unique->uniqColIdx,
							 unique->uniqOperators, unique->uniqCollations);
			break;
		}
		default:
			break;
	}
	return false;
}

/* The join must emit no probe row without a match, and match no NULL. */
static bool
can_supply_filter(HashJoin *join)
{
	JoinType type = join->join.jointype;
	ListCell *cell;

	if (type != JOIN_INNER && !bf_is_semi_join(type) && !bf_is_right_join(type))
		return false;
	foreach(cell, join->hashoperators)
	{
		if (!op_strict(lfirst_oid(cell)))
			return false;
	}

	/* BloomBuild takes over the keys, and a subplan cannot be moved there. */
	return !contain_subplans((Node *) ((Hash *) innerPlan(join))->hashkeys);
}

List *
bf_find_filter_targets(HashJoin *join, bool keys_may_change)
{
	KeySearch search = {join,
						Min(list_length(join->hashkeys), BF_MAX_JOIN_KEYS),
						keys_may_change, NIL};
	Descent descent = {.search = &search, .row_cost = BF_JOIN_COST};

	if (!can_supply_filter(join))
		return NIL;
	descent.may_fail = bf_expression_may_fail((Node *) join->hashkeys);
	for (int key = 0; key < search.nparts; key++)
	{
		Node *expression = list_nth(join->hashkeys, key);

		if (bf_hashes_any_value(list_nth_oid(join->hashoperators, key),
								exprType(expression),
								list_nth_oid(join->hashcollations, key)))
			descent.columns[key] = column_of(expression, OUTER_VAR);
	}
	descend_plan(&outerPlan(join), &descent);
	return search.targets;
}
