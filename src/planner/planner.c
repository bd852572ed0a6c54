/*
 * planner.c
 *	  Adds our nodes to a finished plan, where they should pay.
 *
 * Everything is decided on the plan as the planner left it, and only then is
 * the plan changed.  README.md in this folder explains the design.
 */
#include "postgres.h"

#include "optimizer/planner.h"

#include "planner/decisions.h"
#include "planner/join_filters.h"
#include "planner/planner.h"
#include "planner/rewrite.h"
#include "planner/sizes.h"
#include "planner/volatility.h"
#include "scan/qual_filters.h"
#include "settings.h"

static planner_hook_type next_planner;
static create_upper_paths_hook_type next_upper_paths;

/* The top level of the statement that is being planned, once it has one. */
static PlannerInfo *current_root;

/* Does the scan have quals of its own that are worth the page path? */
static bool
should_batch_quals(const Survey *survey, ScanSite *site)
{
	Plan *plan = *site->link;
	bool is_automatic = bf_enable_join_filters && site->placement.feeds_join;
	List *recheck_quals = IsA(plan, BitmapHeapScan)
							  ? ((BitmapHeapScan *) plan)->bitmapqualorig
							  : NIL;

	if (!IsA(plan, SeqScan) && !IsA(plan, BitmapHeapScan))
		return false;

	/* Looking for a user's filter is cheap, and for predicates less so. */
	if (!is_automatic && !bf_has_user_filter(plan->qual))
		return false;
	if ((plan->qual == NIL && recheck_quals == NIL) ||
		!bf_scan_is_large(survey, site) || !site->reads_pages)
		return false;

	/* If it is not automatic, it has come this far by its user's filter. */
	return (!is_automatic || bf_has_user_filter(plan->qual) ||
			bf_has_predicate(plan->qual) || bf_has_predicate(recheck_quals)) &&
		   !bf_plan_is_volatile(plan);
}

static void
add_filters_to_statement(PlannedStmt *statement, PlannerInfo *root)
{
	Survey survey = bf_survey_statement(statement, root);
	const char *obstacle = NULL;
	bool has_filters;
	ListCell *cell;

	if (survey.has_our_node)
		return;
	if (bf_enable_join_filters)
		bf_choose_join_filters(&survey);
	else
		obstacle = "bloomfilter.enable_join_filters is off";
	has_filters = survey.gates != NIL || survey.sends != NIL;
	foreach(cell, survey.scans)
	{
		ScanSite *site = lfirst(cell);

		site->batches_quals =
			site->hints == NIL && should_batch_quals(&survey, site);
		has_filters |= bf_scan_is_filtered(site);
	}

	/* This comes last because it costs the most, and most plans never ask. */
	if (has_filters && bf_any_plan_is_volatile(statement->subplans))
	{
		has_filters = false;
		obstacle = BF_VOLATILE_OBSTACLE " in a subquery";
	}
	if (bf_explain_decisions)
		bf_report_decisions(&survey, obstacle);
	if (has_filters)
		bf_rewrite_statement(&survey);
}

static void
note_root(PlannerInfo *root, UpperRelationKind stage, RelOptInfo *input,
		  RelOptInfo *output, void *extra)
{
	if (next_upper_paths != NULL)
		next_upper_paths(root, stage, input, output, extra);
	if (root->parent_root == NULL)
		current_root = root;
}

static PlannedStmt *
plan_with_filters(Query *query, const char *query_string, int cursor_options,
				  ParamListInfo parameters)
{
	PlannerInfo *outer_root = current_root;
	PlannerInfo *root;
	PlannedStmt *statement;

	/* Planning may call a function that plans another statement. */
	current_root = NULL;
	PG_TRY();
	{
		statement = (next_planner ? next_planner : standard_planner)(
			query, query_string, cursor_options, parameters);
	}
	PG_FINALLY();
	{
		root = current_root;
		current_root = outer_root;
	}
	PG_END_TRY();

	/* Of a plan that another planner made, we cannot tell what it hides. */
	if ((bf_enable_join_filters || bf_enable_batch_scan ||
		 bf_explain_decisions) &&
		root != NULL && root->glob->finalrtable == statement->rtable)
		add_filters_to_statement(statement, root);
	return statement;
}

void
bf_install_planner_hook(void)
{
	next_planner = planner_hook;
	planner_hook = plan_with_filters;
	next_upper_paths = create_upper_paths_hook;
	create_upper_paths_hook = note_root;
}
