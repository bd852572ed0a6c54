/*
 * builds.c
 *	  Decides which hash joins collect their keys, and for which scans.
 *
 * A filter that removes nothing soon stops looking, but by then its keys have
 * been collected.  So the question here is whether collecting can be repaid.
 * Costs are in the unit of scan/costs.h.
 */
#include "postgres.h"

#include <limits.h>
#include <math.h>

#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "utils/lsyscache.h"

#include "join/join_coder.h"
#include "join/join_plan.h"
#include "planner/builds.h"
#include "planner/expressions.h"
#include "planner/volatility.h"
#include "scan/costs.h"
#include "settings.h"

/*
 * Estimates of how many rows match are often far off.  So keys are collected
 * whatever they say, if that adds no more than this share to the join's work.
 */
#define AFFORDABLE_SHARE 0.03

/* Otherwise the expected gain must be so many times the cost. */
#define GAIN_MARGIN 2

/* Planning and starting even the smallest join costs this much. */
#define STATEMENT_COST 100000

/* Reading a build row's key, hashing it and storing the row. */
#define BUILD_ROW_COST (BF_ROW_COST + BF_STORE_COST)

/* BloomBuild takes over the keys, and drops a row if any of them is NULL. */
static bool
can_collect_keys(const HashJoin *join)
{
	ListCell *cell;

	foreach(cell, join->hashoperators)
	{
		if (!op_strict(lfirst_oid(cell)))
			return false;
	}
	return !contain_subplans((Node *) ((Hash *) innerPlan(join))->hashkeys);
}

/*
 * Will the join fetch a probe row before it builds, to skip the build if there
 * is none?  That fetch fills any sort or hash table on the probe side.
 */
static bool
fetches_before_building(const HashJoin *join)
{
	return !join->join.plan.parallel_aware &&
		   !bf_is_right_join(join->join.jointype) &&
		   outerPlan(join)->startup_cost < innerPlan(join)->total_cost;
}

static bool
keys_may_change(const JoinSite *site)
{
	return site->placement.is_rescanned ||
		   (site->placement.may_rewind &&
			bf_plan_is_mutable(innerPlan(site->join)));
}

bool
bf_build_can_serve(const JoinSite *site, const Consumer *consumer)
{
	HashJoin *join = castNode(HashJoin, site->join);
	const Route *route = consumer->route;

	/* A forced set may yet serve a rescan, unless a key scan takes over. */
	bool is_too_late = route->is_read_ahead && fetches_before_building(join) &&
					   (!bf_is_forced() || bf_enable_key_scans);

	return !route->crosses_gather && !is_too_late &&
		   !(route->is_replayed && keys_may_change(site)) &&
		   can_collect_keys(join);
}

static bool
has_query_parameter(Node *node, void *context)
{
	if (node != NULL && IsA(node, Param))
		return ((Param *) node)->paramkind == PARAM_EXTERN;
	return expression_tree_walker(node, has_query_parameter, context);
}

/* A generic plan's estimates are made without the values of its parameters. */
static bool
estimate_is_a_guess(Plan **link, void *context)
{
	return has_query_parameter((Node *) bf_node_expressions(*link), NULL) ||
		   bf_visit_children(*link, estimate_is_a_guess, context);
}

/*
 * Returns the number of keys past which collecting could not pay, even if no
 * row were to match.  If it is not expected to pay, returns 0.  But if that
 * rests on a guess, returns as many keys as are affordable in any case.
 */
static double
most_keys_worth_collecting(const JoinSite *site, List *consumers,
						   List *equalities, uint32 all_keys)
{
	Hash *hash = (Hash *) innerPlan(site->join);
	double nbuild_rows = Max(hash->rows_total, hash->plan.plan_rows);
	double coding =
		bf_hashing_cost(bf_select_keys(equalities, all_keys),
						bf_select_keys(hash->hashkeys, all_keys), SOURCE_SIDE);
	double key_cost = BF_COLLECT_COST + coding;
	double cost = BF_KEY_SET_COST + nbuild_rows * key_cost;
	double share_removed = 1 - bf_share_of_rows(site->join, OUTER_VAR);
	Prospect probe = bf_prospect(consumers, equalities);
	double work = probe.work + nbuild_rows * (BUILD_ROW_COST + coding) +
				  (site->placement.is_rescanned ? 0 : STATEMENT_COST);

	if (cost > AFFORDABLE_SHARE * work &&
		share_removed * probe.work - probe.testing < GAIN_MARGIN * cost)
		return estimate_is_a_guess(&innerPlan(site->join), NULL)
				   ? floor(AFFORDABLE_SHARE * probe.work / key_cost)
				   : 0;
	return Max((probe.work - probe.testing) / key_cost, nbuild_rows) /
			   GAIN_MARGIN +
		   nbuild_rows;
}

bool
bf_choose_build(Survey *survey, JoinSite *site, List *consumers,
				List *equalities)
{
	List *masks = NIL;
	ListCell *cell;

	foreach(cell, consumers)
		masks = list_append_unique_int(masks,
									   (int) ((Consumer *) lfirst(cell))->mask);
	site->max_keys = bf_is_forced() ? INT_MAX
									: (int) Min(ceil(most_keys_worth_collecting(
													site, consumers, equalities,
													bf_keys_in_masks(masks))),
												INT_MAX);
	if (site->max_keys == 0)
		return false;

	site->masks = masks;
	site->equalities = equalities;
	site->build_id = survey->next_id++;
	foreach(cell, consumers)
		bf_add_hint(survey, lfirst(cell), site->build_id,
					((Consumer *) lfirst(cell))->mask, 0);
	return true;
}
