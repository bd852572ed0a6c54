/*
 * survey.c
 *	  Lists a plan's scans and hash joins, and how each will be run.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/tableam.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "optimizer/plancat.h"
#include "parser/parsetree.h"

#include "compat.h"
#include "planner/expressions.h"
#include "planner/plan_tree.h"
#include "planner/survey.h"
#include "scan/scan_node.h"
#include "settings.h"

/* Under a LIMIT, be ready to read this many times what the planner expects. */
#define LIMIT_SAFETY_FACTOR 100

typedef struct Surveyor
{
	Survey survey;
	Placement placement; /* of the node being visited */
	bool is_foreign;	 /* beneath another extension's node */
	bool has_join;
	Bitmapset *exists_plans; /* the subplans that are run for one row only */
} Surveyor;

static bool
note_exists_subplans(Node *node, Surveyor *surveyor)
{
	if (node == NULL)
		return false;
	if (IsA(node, SubPlan) && ((SubPlan *) node)->subLinkType == EXISTS_SUBLINK)
		surveyor->exists_plans =
			bms_add_member(surveyor->exists_plans, ((SubPlan *) node)->plan_id);
	return expression_tree_walker(node, note_exists_subplans, surveyor);
}

static void
note_site(Surveyor *surveyor, Plan **link)
{
	Survey *survey = &surveyor->survey;

	if (bf_is_filterable_scan(*link))
	{
		ScanSite *site = palloc(sizeof(ScanSite));

		*site = (ScanSite){.link = link, .placement = surveyor->placement};
		survey->scans = lappend(survey->scans, site);
	}
	else if (IsA(*link, HashJoin))
	{
		JoinSite *site = palloc(sizeof(JoinSite));

		*site = (JoinSite){.join = (HashJoin *) *link,
						   .placement = surveyor->placement};
		survey->joins = lappend(survey->joins, site);
	}
}

/* The planner has put the share that it expects to be read into the costs. */
static double
share_read_by_limit(const Plan *limit)
{
	const Plan *child = outerPlan(limit);
	Cost run_cost = child->total_cost - child->startup_cost;

	return run_cost > 0
			   ? Max(limit->total_cost - child->startup_cost, 0) / run_cost
			   : 1;
}

static bool survey_node(Plan **link, void *context);

/* An Append runs its children in turn, so a LIMIT may never get to the last. */
static void
survey_append(Append *append, Surveyor *surveyor)
{
	Cost reach = append->plan.total_cost * surveyor->placement.share_read *
				 LIMIT_SAFETY_FACTOR;
	bool is_limited = surveyor->placement.share_read * LIMIT_SAFETY_FACTOR < 1;
	ListCell *cell;

	foreach(cell, append->appendplans)
	{
		surveyor->placement.is_out_of_reach |= is_limited && reach < 0;
		reach -= ((Plan *) lfirst(cell))->total_cost;
		survey_node((Plan **) &lfirst(cell), surveyor);
	}
}

static bool
survey_node(Plan **link, void *context)
{
	Surveyor *surveyor = context;
	Plan *plan = *link;
	Placement placement = surveyor->placement;
	bool is_foreign = surveyor->is_foreign;
	bool is_join =
		IsA(plan, HashJoin) || IsA(plan, MergeJoin) || IsA(plan, NestLoop);

	surveyor->survey.next_id =
		Max(surveyor->survey.next_id, plan->plan_node_id + 1);
	surveyor->survey.has_our_node |= bf_plan_is(plan, &bf_scan_methods);
	surveyor->has_join |= is_join;
	if (!is_foreign)
		note_site(surveyor, link);
	if (surveyor->survey.statement->subplans != NIL)
		note_exists_subplans(
			(Node *) lappend(bf_node_expressions(plan), plan->initPlan),
			surveyor);

	/* Other extensions' nodes may hold pointers to their children. */
	surveyor->is_foreign |= IsA(plan, CustomScan) || IsA(plan, ForeignScan);
	surveyor->placement.feeds_join |= is_join;
	if (IsA(plan, Limit))
		surveyor->placement.share_read *= share_read_by_limit(plan);
	if (bf_reads_all_first(plan))
		surveyor->placement.share_read = 1;

	if (IsA(plan, NestLoop) || IsA(plan, RecursiveUnion))
	{
		survey_node(&plan->lefttree, surveyor);
		surveyor->placement.is_rescanned = true;
		surveyor->placement.share_read = 1;
		survey_node(&plan->righttree, surveyor);
	}
	else if (IsA(plan, Append))
		survey_append((Append *) plan, surveyor);
	else
		bf_visit_children(plan, survey_node, surveyor);
	surveyor->placement = placement;
	surveyor->is_foreign = is_foreign;
	return false;
}

Survey
bf_survey_statement(PlannedStmt *statement)
{
	Surveyor surveyor = {
		.survey = {statement},
		.placement = {.share_read = 1, .may_rewind = BF_ANY_PORTAL_REWINDS}};

	survey_node(&statement->planTree, &surveyor);

	/* A subplan has a lower number than the subplan that uses it. */
	for (int id = list_length(statement->subplans); id > 0; id--)
	{
		Plan **link =
			(Plan **) &lfirst(list_nth_cell(statement->subplans, id - 1));

		if (*link == NULL)
			continue;
		surveyor.placement = (Placement){
			.share_read = bms_is_member(id, surveyor.exists_plans)
							  ? 1 / Max((*link)->plan_rows, 1)
							  : 1,
			.feeds_join = surveyor.has_join,
			.is_rescanned = !bms_is_empty((*link)->extParam),
			.may_rewind = true,
		};
		survey_node(link, &surveyor);
	}
	return surveyor.survey;
}

static void
measure_scan(const Survey *survey, ScanSite *site)
{
	Plan *plan = *site->link;
	Relation table;

	site->is_measured = true;
	site->nrows = plan->plan_rows;
	if (!bf_enable_batch_scan ||
		!(IsA(plan, SeqScan) || IsA(plan, BitmapHeapScan)))
		return;

	/* The planner has locked it. */
	table = table_open(
		rt_fetch(((Scan *) plan)->scanrelid, survey->statement->rtable)->relid,
		NoLock);
	site->reads_pages = table->rd_tableam == GetHeapamTableAmRoutine();

	/* On a page the filters come before the quals, and see every row. */
	if (site->reads_pages && IsA(plan, BitmapHeapScan))
		site->nrows = outerPlan(plan)->plan_rows;
	else if (site->reads_pages)
	{
		BlockNumber npages;
		double all_visible;

		estimate_rel_size(table, NULL, &npages, &site->nrows, &all_visible);
	}
	table_close(table, NoLock);
}

bool
bf_scan_is_large(const Survey *survey, ScanSite *site)
{
	Plan *plan = *site->link;

	/* This much is known without opening the table. */
	if (bf_min_probe_rows > 0 &&
		(site->placement.is_out_of_reach ||
		 (!plan->parallel_aware &&
		  plan->total_cost < bf_min_probe_rows * cpu_tuple_cost)))
		return false;
	if (!site->is_measured)
		measure_scan(survey, site);
	return site->nrows >= bf_min_probe_rows;
}
