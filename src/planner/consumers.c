/*
 * consumers.c
 *	  The scans that could use a key set, and what it could save them.
 */
#include "postgres.h"

#include <limits.h>

#include "join/join_coder.h"
#include "join/join_plan.h"
#include "planner/consumers.h"
#include "planner/failures.h"
#include "planner/skips.h"
#include "scan/costs.h"
#include "settings.h"

/* Testing a key that is ready: reading its column, and one look-up. */
#define TEST_COST 3

/*
 * Restates the keys for the scan, and chooses among them.  Those that are quick
 * to get go alone if there are any, since one slow part makes the whole key
 * slow.
 */
static void
choose_keys(Consumer *consumer)
{
	Scan *scan = (Scan *) *consumer->site->link;
	uint32 quick = 0;
	uint32 safe = 0;
	uint32 late = 0;
	ListCell *cell;

	/* The page path reads the table's columns, and not the scan's output. */
	consumer->keys = consumer->site->reads_pages
						 ? bf_keys_in_table(consumer->route->keys, scan)
						 : (List *) bf_as_outer((Node *) consumer->route->keys);
	foreach(cell, consumer->keys)
	{
		Node *key = lfirst(cell);
		uint32 bit = 1U << foreach_current_index(cell);

		if (key == NULL)
			continue;
		if (bf_as_column(key) != NULL)
			quick |= bit;
		else if (bf_has_key_shortcut(key))
		{
			quick |= bit;
			consumer->row_cost += bf_server_key_cost(key);
		}
		else if (!bf_expression_may_fail(key))
			safe |= bit;
		else if (!(consumer->route->risky_keys & bit))
			late |= bit;
	}
	consumer->mask = quick != 0 ? quick : safe != 0 ? safe : late;
	consumer->is_late_only = consumer->mask == late;
}

static bool
can_skip(const Consumer *consumer)
{
	return (bf_mask_of_keys(consumer->skips) & consumer->mask) != 0;
}

/* Returns why the scan is no consumer, or NULL. */
static const char *
examine_consumer(Survey *survey, Consumer *consumer, List *equalities,
				 double nsource_rows)
{
	ScanSite *site = consumer->site;

	if (site->exposure == EXPOSURE_HIDDEN)
		return "its rows are hidden by a security barrier or a policy";
	if (!bf_scan_is_large(survey, site))
		return "too few of its rows are expected to be read";
	choose_keys(consumer);
	if (consumer->mask == 0)
		return "the key is an expression that could fail";
	if (!consumer->is_late_only)
		consumer->skips =
			bf_find_skips(survey, site, consumer->route->keys, equalities);

	/* Testing a single row costs as much as probing a small hash table does. */
	if (!bf_is_forced() && !can_skip(consumer) &&
		(!site->reads_pages || consumer->is_late_only) &&
		consumer->row_cost <= 1.5 * BF_SINGLE_ROW_COST &&
		nsource_rows <= BF_LARGE_TABLE_ROWS)
		return "testing a row at a time would cost more than it saves";
	return NULL;
}

List *
bf_find_consumers(Survey *survey, KeySearch *search, double nsource_rows)
{
	List *consumers = NIL;
	ListCell *cell;

	foreach(cell, search->targets)
	{
		FilterTarget *target = lfirst(cell);
		Consumer *consumer = palloc0(sizeof(Consumer));
		const char *obstacle;

		consumer->site = bf_site_of_scan(survey, target->scan);
		consumer->route = &target->route;
		consumer->row_cost = target->route.row_cost;
		obstacle = examine_consumer(survey, consumer, search->equalities,
									nsource_rows);
		if (obstacle == NULL)
			consumers = lappend(consumers, consumer);
		else if (search->obstacle == NULL)
			search->obstacle = obstacle;
	}
	return consumers;
}

static double
rows_returned(const ScanSite *site)
{
	return Min(bf_rows_in_all_processes(*site->link), site->nrows);
}

Prospect
bf_prospect(List *consumers, List *equalities)
{
	Prospect prospect = {0};
	const Consumer *last = NULL;
	double coding = 0;
	ListCell *cell;

	foreach(cell, consumers)
	{
		const Consumer *consumer = lfirst(cell);
		const ScanSite *scan = consumer->site;
		double early;
		double late;

		/* One partition's keys cost what the last one's did. */
		if (last == NULL || last->mask != consumer->mask)
			coding = bf_coding_cost(
				bf_select_keys(equalities, consumer->mask),
				bf_select_keys(consumer->keys, consumer->mask), CONSUMER_SIDE);
		last = consumer;

		/* A scan puts the filter ahead of its quals or after, as is cheaper. */
		early = scan->nrows * (TEST_COST + coding);
		late = rows_returned(scan) * (BF_SINGLE_ROW_COST + coding);
		prospect.testing +=
			scan->placement.share_read *
			(scan->reads_pages && !consumer->is_late_only ? Min(early, late)
														  : late);
		prospect.work += scan->placement.share_read *
						 (scan->nrows * BF_ROW_COST +
						  rows_returned(scan) * (coding + consumer->row_cost));
	}
	return prospect;
}

/*
 * The rows that a scan can stake at its start, if it is to read a whole table
 * or might skip it.  Then it could be spared those that fail its quals, too.
 */
static int
sure_rows(const Consumer *consumer)
{
	const ScanSite *site = consumer->site;
	double nrows = (*site->link)->plan_rows;

	if (consumer->route->drain == DRAIN_UNLIKELY)
		return 0;
	if (can_skip(consumer))
		nrows += site->nrows * BF_ROW_COST / consumer->row_cost;
	else if (!IsA(*site->link, SeqScan))
		return 0;
	return (int) Min(nrows, INT_MAX);
}

/* Returns the HINT_SKIPS, and has the source keep the bounds that they need. */
static List *
choose_skips(Survey *survey, const Consumer *consumer, int source_id,
			 uint32 set_mask)
{
	const ScanSite *site = consumer->site;
	List *skips = can_skip(consumer)
					  ? bf_select_keys(consumer->skips, consumer->mask)
					  : NIL;
	double work =
		(site->table_pages * (double) BF_SERVER_PAGE_COST *
			 IsA(*site->link, SeqScan) +
		 site->nrows * BF_ROW_COST + rows_returned(site) * consumer->row_cost) *
		site->placement.share_read / site->placement.nprocesses;

	for (int i = 0; i < list_length(skips); i++, set_mask &= set_mask - 1)
	{
		if (list_nth(skips, i) != NIL)
			bf_ask_for_bounds(survey, source_id,
							  pg_rightmost_one_pos32(set_mask), work);
	}
	return skips;
}

static List *
number_awaited_joins(const Route *route)
{
	List *choices = NIL;
	ListCell *choice;
	ListCell *cell;

	foreach(choice, route->awaits)
	{
		List *ids = NIL;

		foreach(cell, (List *) lfirst(choice))
			ids = lappend_int(ids, ((Plan *) lfirst(cell))->plan_node_id);
		choices = lappend(choices, ids);
	}
	return choices;
}

void
bf_add_hint(Survey *survey, const Consumer *consumer, int source_id,
			uint32 set_mask, int flags)
{
	ScanSite *site = consumer->site;
	List *options;

	Assert(pg_popcount32(set_mask) == pg_popcount32(consumer->mask));
	flags |= (consumer->is_late_only ? HINT_IS_LATE_ONLY : 0) |
			 (site->placement.is_rescanned ? HINT_IS_REPEATED : 0);

	/* In the order of HintOption and HintField. */
	options = list_make5_int(source_id, (int) set_mask, consumer->row_cost,
							 sure_rows(consumer), flags);

	/* The joins nearest to the scan come first, as the planner chose. */
	site->hints = lcons(
		list_make4(options, bf_select_keys(consumer->keys, consumer->mask),
				   number_awaited_joins(consumer->route),
				   choose_skips(survey, consumer, source_id, set_mask)),
		site->hints);
}
