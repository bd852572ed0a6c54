/*
 * join_filters.c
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
#include "optimizer/cost.h"
#include "parser/parsetree.h"
#include "port/pg_bitutils.h"
#include "utils/lsyscache.h"

#include "compat.h"
#include "join/join_coder.h"
#include "planner/join_filters.h"
#include "planner/plan_tree.h"
#include "planner/pushdown.h"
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

/* Testing a key that is ready: reading its column, and one look-up. */
#define TEST_COST 3

/* Returns a HintField list, whose mask is 0 if the scan can read no key. */
static List *
make_hint(const ScanSite *site, const FilterTarget *target, int build_id)
{
	List *columns = NIL;
	int mask = 0;

	for (int key = 0; key < BF_MAX_JOIN_KEYS; key++)
	{
		AttrNumber column = target->columns[key];

		/*
		 * The page path reads the table's columns, and not the scan's
		 * output.
		 */
		if (column != 0 && site->reads_pages)
		{
			Var *var = bf_as_column(
				(Node *) get_tle_by_resno((*site->link)->targetlist, column)
					->expr);

			column = var != NULL ? var->varattno : 0;
		}
		if (column != 0)
		{
			mask |= 1 << key;
			columns = lappend_int(columns, column);
		}
	}
	return list_concat(list_make3_int(build_id, mask, target->row_cost),
					   columns);
}

/* Of coding the keys in the mask, for one row. */
static double
coding_cost(const HashJoin *join, uint32 mask)
{
	double cost = 0;

	for (; mask != 0; mask &= mask - 1)
	{
		int key = pg_rightmost_one_pos32(mask);
		Node *expression = list_nth(join->hashkeys, key);
		Coder coder = bf_join_coder(join, key, PROBE_SIDE);

		cost += bf_code_cost(&coder, get_typavgwidth(exprType(expression),
													 exprTypmod(expression)));
	}
	return cost;
}

/* A scan that could use a join's keys. */
typedef struct Consumer
{
	ScanSite *site;
	List *hint;
} Consumer;

/* A parallel-aware node's estimate is for each process. */
static double
rows_in_all_processes(const Plan *plan)
{
	return plan->plan_rows *
		   (plan->parallel_aware ? max_parallel_workers_per_gather + 1 : 1);
}

/*
 * The work on the consumers' rows that a filter spares if it removes
 * them all.
 */
static double
probe_side_work(List *consumers, double coding)
{
	double work = 0;
	ListCell *cell;

	foreach(cell, consumers)
	{
		const Consumer *consumer = lfirst(cell);
		const ScanSite *scan = consumer->site;
		double nreturned = Min(rows_in_all_processes(*scan->link), scan->nrows);

		work += scan->placement.share_read *
				(scan->nrows * BF_ROW_COST +
				 nreturned *
					 (coding + list_nth_int(consumer->hint, HINT_ROW_COST)));
	}
	return work;
}

/* A scan puts the filter ahead of its quals or after them, as is cheaper. */
static double
testing_cost(List *consumers, double coding)
{
	double cost = 0;
	ListCell *cell;

	foreach(cell, consumers)
	{
		const ScanSite *scan = ((Consumer *) lfirst(cell))->site;
		double early = scan->nrows * (TEST_COST + coding);
		double late =
			rows_in_all_processes(*scan->link) * (BF_SINGLE_ROW_COST + coding);

		cost += scan->placement.share_read *
				(scan->reads_pages ? Min(early, late) : late);
	}
	return cost;
}

/*
 * Returns 0 if collecting is not expected to pay.  Otherwise returns the number
 * of keys past which it could not, even if no row were to match.
 */
static double
most_keys_worth_collecting(const JoinSite *site, List *consumers,
						   uint32 all_keys)
{
	HashJoin *join = site->join;
	Hash *hash = (Hash *) innerPlan(join);
	double nbuild_rows = Max(hash->rows_total, hash->plan.plan_rows);
	double coding = coding_cost(join, all_keys);
	double key_cost = BF_COLLECT_COST + coding;
	double cost = BF_KEY_SET_COST + nbuild_rows * key_cost;
	double share_removed = 1 - bf_share_of_outer_rows(&join->join.plan);
	double probing = probe_side_work(consumers, coding);
	double testing = testing_cost(consumers, coding);
	double work = probing + nbuild_rows * (BUILD_ROW_COST + coding) +
				  (site->placement.is_rescanned ? 0 : STATEMENT_COST);

	if (cost > AFFORDABLE_SHARE * work &&
		share_removed * probing - testing < GAIN_MARGIN * cost)
		return 0;
	return Max((probing - testing) / key_cost, nbuild_rows) / GAIN_MARGIN +
		   nbuild_rows;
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
target_can_gain(const HashJoin *join, const FilterTarget *target,
				const ScanSite *scan)
{
	if (target->is_read_ahead && fetches_before_building(join))
		return false;

	/* Testing a single row costs as much as probing a small hash table does. */
	return scan->reads_pages || target->row_cost > 1.5 * BF_SINGLE_ROW_COST ||
		   rows_in_all_processes(innerPlan(join)) > BF_LARGE_TABLE_ROWS;
}

static List *
find_consumers(const Survey *survey, const JoinSite *site,
			   ScanSite **scans_by_id)
{
	bool keys_may_change = site->placement.is_rescanned ||
						   (site->placement.may_rewind &&
							bf_plan_is_mutable(innerPlan(site->join)));
	List *consumers = NIL;
	ListCell *cell;

	foreach(cell, bf_find_filter_targets(site->join, keys_may_change))
	{
		FilterTarget *target = lfirst(cell);
		ScanSite *scan = scans_by_id[(*target->link)->plan_node_id];
		Consumer consumer = {scan, NIL};

		Assert(scan != NULL && scan->link == target->link);
		if (!bf_scan_is_large(survey, scan) ||
			(bf_min_probe_rows > 0 &&
			 !target_can_gain(site->join, target, scan)))
			continue;
		consumer.hint = make_hint(scan, target, survey->next_id);
		if (list_nth_int(consumer.hint, HINT_KEY_MASK) != 0)
			consumers = lappend(consumers, memcpy(palloc(sizeof(Consumer)),
												  &consumer, sizeof(Consumer)));
	}
	return consumers;
}

static void
choose_for_join(Survey *survey, JoinSite *site, ScanSite **scans_by_id)
{
	List *consumers = find_consumers(survey, site, scans_by_id);
	uint32 all_keys = 0;
	ListCell *cell;

	foreach(cell, consumers)
		all_keys |=
			list_nth_int(((Consumer *) lfirst(cell))->hint, HINT_KEY_MASK);
	if (consumers == NIL)
		return;
	site->max_keys =
		bf_min_probe_rows == 0
			? INT_MAX
			: (int) Min(
				  ceil(most_keys_worth_collecting(site, consumers, all_keys)),
				  INT_MAX);
	if (site->max_keys == 0 || bf_plan_is_volatile(outerPlan(site->join)) ||
		bf_plan_is_volatile(innerPlan(site->join)))
		return;

	site->build_id = survey->next_id++;
	foreach(cell, consumers)
	{
		Consumer *consumer = lfirst(cell);

		/* The joins nearest to the scan come first, as the planner chose. */
		consumer->site->hints = lcons(consumer->hint, consumer->site->hints);
		site->masks = list_append_unique_int(
			site->masks, list_nth_int(consumer->hint, HINT_KEY_MASK));
	}
}

void
bf_choose_join_filters(Survey *survey)
{
	ScanSite **scans_by_id;
	ListCell *cell;

	if (survey->joins == NIL)
		return;
	scans_by_id = palloc0(survey->next_id * sizeof(ScanSite *));
	foreach(cell, survey->scans)
		scans_by_id[(*((ScanSite *) lfirst(cell))->link)->plan_node_id] =
			lfirst(cell);
	foreach(cell, survey->joins)
		choose_for_join(survey, lfirst(cell), scans_by_id);
}
