/*
 * plan_tree.h
 *	  Walks a finished plan, and answers small questions about its nodes.
 */
#ifndef BF_PLAN_TREE_H
#define BF_PLAN_TREE_H

#include "compat.h"
#include "scan/plan_nodes.h"

/* How sure it is that a node, once started, is read to its end. */
typedef enum Drain
{
	DRAIN_UNLIKELY,
	DRAIN_LIKELY, /* unless a cursor is closed, or a hash table is empty */
	DRAIN_CERTAIN
} Drain;

/*
 * Gets the pointer to a node, so that it can be replaced.  True stops a walk.
 */
typedef bool (*PlanVisitor)(Plan **link, void *context);

/* Visits a node's children, and returns whether the walk was stopped. */
extern bool bf_visit_children(Plan *plan, PlanVisitor visit, void *context);

/* The children of an Append or a MergeAppend; otherwise NIL. */
extern List *bf_appended_plans(const Plan *plan);

/* Has it a scanrelid?  That is 0 for a foreign or custom join. */
extern bool bf_is_scan_node(const Plan *plan);

/*
 * The drain of a node's input, given its own.  The varno is INNER_VAR for a
 * join's inner side.  A hash join's table is taken to have rows.
 */
extern Drain bf_drain_of_input(const Plan *plan, int varno, Drain drain);

/* Does the node take in all of its input before it emits a row? */
static inline bool
bf_reads_all_first(const Plan *plan)
{
	return IsA(plan, Sort) || IsA(plan, Hash) ||
		   (IsA(plan, Agg) && ((const Agg *) plan)->aggstrategy != AGG_SORTED);
}

static inline bool
bf_is_join(const Plan *plan)
{
	return IsA(plan, HashJoin) || IsA(plan, MergeJoin) || IsA(plan, NestLoop);
}

/* Does the join stop at the first match of some row? */
static inline bool
bf_stops_at_match(const Join *join)
{
	return join->inner_unique || join->jointype == JOIN_ANTI ||
		   bf_is_semi_join(join->jointype);
}

/* Is a row of this side, OUTER_VAR or INNER_VAR, of no use without a match? */
static inline bool
bf_needs_match(const Join *join, int side)
{
	JoinType type = join->jointype;

	if (type == JOIN_INNER || bf_is_semi_join(type))
		return true;
	return side == OUTER_VAR ? bf_is_right_join(type)
							 : type == JOIN_LEFT || type == JOIN_ANTI;
}

static inline int
bf_other_side(int side)
{
	return side == OUTER_VAR ? INNER_VAR : OUTER_VAR;
}

static inline Plan **
bf_link_to_side(Plan *join, int side)
{
	return side == OUTER_VAR ? &join->lefttree : &join->righttree;
}

static inline bool
bf_is_table_scan(const Plan *plan)
{
	return IsA(plan, SeqScan) || IsA(plan, IndexScan) ||
		   IsA(plan, IndexOnlyScan) || IsA(plan, BitmapHeapScan) ||
		   IsA(plan, TidRangeScan);
}

/* Is it a scan that BloomScan can replace, or sit on top of? */
static inline bool
bf_is_filterable_scan(const Plan *plan)
{
	return bf_is_table_scan(plan) || IsA(plan, CteScan);
}

/* The share of one side's rows that a join is expected to hand on. */
static inline double
bf_share_of_rows(Plan *join, int side)
{
	return Min(
		join->plan_rows / Max((*bf_link_to_side(join, side))->plan_rows, 1), 1);
}

#endif /* BF_PLAN_TREE_H */
