/*
 * sizes.c
 *	  Measures the scans of a survey, when and if that is needed.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/tableam.h"
#include "optimizer/plancat.h"
#include "parser/parsetree.h"

#include "planner/sizes.h"

/* A partition shares its table's set, so it may be so many times smaller. */
#define PARTITION_DISCOUNT 20

/* The planner has locked it. */
static Relation
open_table(const Survey *survey, const ScanSite *site)
{
	return table_open(
		rt_fetch(((Scan *) *site->link)->scanrelid, survey->statement->rtable)
			->relid,
		NoLock);
}

static void
measure_scan(const Survey *survey, ScanSite *site)
{
	Plan *plan = *site->link;
	Relation table;
	double all_visible;

	if (site->is_measured)
		return;
	site->is_measured = true;
	site->nrows = plan->plan_rows;
	if (!bf_is_table_scan(plan))
		return;

	table = open_table(survey, site);
	site->is_heap = table->rd_tableam == GetHeapamTableAmRoutine();
	site->has_index = table->rd_rel->relhasindex;
	estimate_rel_size(table, NULL, &site->table_pages, &site->table_rows,
					  &all_visible);
	table_close(table, NoLock);

	/* On a page the filters come before the quals, and see every row. */
	site->reads_pages = bf_enable_batch_scan && site->is_heap &&
						site->exposure == EXPOSURE_OPEN &&
						(IsA(plan, SeqScan) || IsA(plan, BitmapHeapScan));
	if (site->reads_pages)
		site->nrows =
			IsA(plan, SeqScan) ? site->table_rows : outerPlan(plan)->plan_rows;
}

/* This much is known without opening a table. */
static bool
costs_less_than(const Plan *plan, double nrows)
{
	return !plan->parallel_aware && plan->total_cost < nrows * cpu_tuple_cost;
}

static bool
siblings_are_large(const Survey *survey, Siblings *siblings)
{
	ListCell *cell;

	if (costs_less_than(siblings->append, bf_min_probe_rows))
		return false;
	if (siblings->nrows < 0)
	{
		siblings->nrows = 0;
		foreach(cell, siblings->scans)
		{
			measure_scan(survey, lfirst(cell));
			siblings->nrows += ((ScanSite *) lfirst(cell))->nrows;
		}
	}
	return siblings->nrows >= bf_min_probe_rows;
}

bool
bf_scan_is_large(const Survey *survey, ScanSite *site)
{
	double least_rows = (double) bf_min_probe_rows /
						(site->siblings != NULL ? PARTITION_DISCOUNT : 1);

	if (!bf_is_forced() && (site->placement.is_out_of_reach ||
							costs_less_than(*site->link, least_rows)))
		return false;
	measure_scan(survey, site);
	return site->nrows >= bf_min_probe_rows ||
		   (site->siblings != NULL && site->nrows >= least_rows &&
			siblings_are_large(survey, site->siblings));
}

bool
bf_table_can_be_reread(const Survey *survey, ScanSite *site)
{
	if (site == NULL || site->exposure != EXPOSURE_OPEN)
		return false;
	measure_scan(survey, site);
	return site->is_heap;
}

bool
bf_was_never_analyzed(const Survey *survey, const ScanSite *site)
{
	Relation table = open_table(survey, site);
	bool result = table->rd_rel->reltuples < 0;

	table_close(table, NoLock);
	return result;
}
