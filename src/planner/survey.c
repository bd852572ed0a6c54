/*
 * survey.c
 *	  Lists a plan's scans, look-ups and joins, and how each will be run.
 */
#include "postgres.h"

#include "nodes/nodeFuncs.h"

#include "join/gate.h"
#include "join/send.h"
#include "planner/expressions.h"
#include "planner/shard_scan.h"
#include "planner/survey.h"
#include "scan/scan_node.h"

/* Under a LIMIT, be ready to read this many times what the planner expects. */
#define LIMIT_SAFETY_FACTOR 100

/* A node may have many rows if it costs as much as so many small scans. */
#define MIN_SCANS_FOR_MANY_ROWS 5

/* Or if it is expected to have this share of the rows of one. */
#define MIN_SHARE_FOR_MANY_ROWS 0.1

/* What the nodes that use a subplan mean for it. */
typedef struct SubplanUse
{
	Placement placement;
	bool is_exists; /* so it is run for one row only */
	List *results;	/* the parameters that it sets */
} SubplanUse;

/* What is handed down from a node to its children. */
typedef struct Position
{
	Placement placement;
	bool is_foreign;  /* beneath another extension's node */
	bool is_marked;	  /* a merge join marks and restores its place */
	bool is_appended; /* beneath an Append, and so perhaps never started */
	Siblings *siblings;
} Position;

typedef struct Surveyor
{
	Survey survey;
	Position position; /* of the node being visited */
	const Exposure *exposures;
	int nhidden_scans;
	bool has_join;
	SubplanUse *uses;	 /* by plan_id */
	List *hidden_params; /* that a policy or a view may be reading */
	Placement user;		 /* of the subplans in the expressions being walked */
} Surveyor;

static bool survey_node(Plan **link, void *context);

static Exposure
exposure_of_node(const Surveyor *surveyor, const Plan *plan)
{
	if (surveyor->position.placement.is_hidden)
		return EXPOSURE_HIDDEN;
	return surveyor->exposures != NULL && bf_is_scan_node(plan)
			   ? surveyor->exposures[((const Scan *) plan)->scanrelid]
			   : EXPOSURE_OPEN;
}

/* The sequential scan whose rows stream up to this node, or NULL. */
static const Plan *
find_driver(const Plan *plan)
{
	while (IsA(plan, NestLoop) || IsA(plan, HashJoin) ||
		   IsA(plan, SubqueryScan))
		plan = IsA(plan, SubqueryScan) ? ((const SubqueryScan *) plan)->subplan
									   : outerPlan(plan);
	return IsA(plan, SeqScan) ? plan : NULL;
}

/*
 * The placement of what is run once for each row of a node that is so placed.
 */
static Placement
repeated_for_rows_of(const Plan *plan, Placement placement)
{
	placement.may_run_often |=
		plan->total_cost >= MIN_SCANS_FOR_MANY_ROWS * bf_least_costly_scan() ||
		plan->plan_rows >= MIN_SHARE_FOR_MANY_ROWS * bf_min_probe_rows;
	placement.driver =
		placement.is_rescanned || placement.drain == DRAIN_UNLIKELY
			? NULL
			: find_driver(plan);
	return placement;
}

static bool
note_subplan_uses(Node *node, Surveyor *surveyor)
{
	if (node == NULL)
		return false;
	if (IsA(node, Param) && ((Param *) node)->paramkind == PARAM_EXEC &&
		surveyor->user.is_hidden)
		surveyor->hidden_params =
			lappend_int(surveyor->hidden_params, ((Param *) node)->paramid);
	if (IsA(node, SubPlan))
	{
		SubplanUse *use = &surveyor->uses[((SubPlan *) node)->plan_id];
		bool is_hidden = use->placement.is_hidden || surveyor->user.is_hidden;

		use->placement = surveyor->user;
		use->placement.is_hidden = is_hidden;
		use->results = ((SubPlan *) node)->setParam;
		use->is_exists = ((SubPlan *) node)->subLinkType == EXISTS_SUBLINK;
	}
	return expression_tree_walker(node, note_subplan_uses, surveyor);
}

static void
note_subplans(Surveyor *surveyor, Plan *plan)
{
	Survey *survey = &surveyor->survey;
	ListCell *cell;
	ListCell *id;

	surveyor->user = surveyor->position.placement;
	note_subplan_uses((Node *) plan->initPlan, surveyor);
	surveyor->user = repeated_for_rows_of(plan, surveyor->user);
	surveyor->user.is_hidden =
		exposure_of_node(surveyor, plan) != EXPOSURE_OPEN;
	note_subplan_uses((Node *) bf_node_expressions(plan), surveyor);
	surveyor->user.is_hidden = true;
	if (IsA(plan, ModifyTable))
		note_subplan_uses((Node *) ((ModifyTable *) plan)->withCheckOptionLists,
						  surveyor);

	foreach(cell, plan->initPlan)
	{
		SubPlan *use = lfirst(cell);
		Plan *subplan = list_nth(survey->statement->subplans, use->plan_id - 1);

		foreach(id, use->setParam)
		{
			survey->init_params =
				bms_add_member(survey->init_params, lfirst_int(id));
			if (subplan != NULL && bms_is_empty(subplan->extParam) &&
				!surveyor->position.is_appended)
				survey->constant_params =
					bms_add_member(survey->constant_params, lfirst_int(id));
		}
	}
}

static void
note_scan(Surveyor *surveyor, Plan **link)
{
	Survey *survey = &surveyor->survey;
	Siblings *siblings = surveyor->position.siblings;
	ScanSite *site = palloc(sizeof(ScanSite));

	*site = (ScanSite){.link = link,
					   .placement = surveyor->position.placement,
					   .exposure = exposure_of_node(surveyor, *link),
					   .siblings = siblings};
	survey->scans = lappend(survey->scans, site);
	if (siblings != NULL)
		siblings->scans = lappend(siblings->scans, site);
	while (list_length(survey->sites_by_id) <= (*link)->plan_node_id)
		survey->sites_by_id = lappend(survey->sites_by_id, NULL);
	lfirst(list_nth_cell(survey->sites_by_id, (*link)->plan_node_id)) = site;
}

/* Once the node's scans have their sites, notes it if it is a look-up. */
static void
note_lookup(Surveyor *surveyor, Plan **link)
{
	const Position *position = &surveyor->position;
	List *plans = bf_appended_plans(*link);
	List *scans = NIL;
	LookupSite *site;
	ListCell *cell;

	if (!position->placement.is_rescanned || position->is_foreign ||
		position->is_marked || position->siblings != NULL ||
		(*link)->parallel_aware || bms_is_empty((*link)->extParam))
		return;
	foreach(cell, plans != NIL ? plans : list_make1(*link))
	{
		if (!bf_is_table_scan(lfirst(cell)) ||
			((Plan *) lfirst(cell))->parallel_aware)
			return;
		scans =
			lappend(scans, bf_site_of_scan(&surveyor->survey, lfirst(cell)));
	}
	site = palloc(sizeof(LookupSite));
	*site = (LookupSite){link, position->placement, scans};
	surveyor->survey.lookups = lappend(surveyor->survey.lookups, site);
	foreach(cell, scans)
		((ScanSite *) lfirst(cell))->lookup = site;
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

/* The position of a node's input of this varno, given its own. */
static Position
position_of_input(Position position, const Plan *plan, int varno)
{
	Placement *placement = &position.placement;

	/* Other extensions' nodes may hold pointers to their children. */
	position.is_foreign |= IsA(plan, CustomScan) || IsA(plan, ForeignScan);
	position.is_marked = IsA(plan, Result)
							 ? position.is_marked
							 : IsA(plan, MergeJoin) && varno == INNER_VAR;
	position.siblings = NULL;
	placement->feeds_join |= bf_is_join(plan);
	if (IsA(plan, Limit))
		placement->share_read *= share_read_by_limit(plan);
	if (IsA(plan, Gather))
		placement->nprocesses = ((const Gather *) plan)->num_workers + 1;
	if (IsA(plan, GatherMerge))
		placement->nprocesses = ((const GatherMerge *) plan)->num_workers + 1;
	if (bf_reads_all_first(plan))
		placement->share_read = 1;
	if (varno == INNER_VAR &&
		(IsA(plan, NestLoop) || IsA(plan, RecursiveUnion)))
	{
		*placement = repeated_for_rows_of(outerPlan(plan), *placement);
		placement->may_run_often |= IsA(plan, RecursiveUnion);
		placement->is_rescanned = true;
		placement->share_read = 1;
	}
	placement->drain = bf_drain_of_input(plan, varno, placement->drain);
	if (IsA(plan, HashJoin))
		placement->drain = Min(placement->drain, DRAIN_LIKELY);
	return position;
}

/* An Append runs its children in turn, so a LIMIT may never get to the last. */
static void
survey_append(Plan *append, Surveyor *surveyor)
{
	Placement *placement = &surveyor->position.placement;
	Cost reach =
		append->total_cost * placement->share_read * LIMIT_SAFETY_FACTOR;
	bool is_limited =
		IsA(append, Append) && placement->share_read * LIMIT_SAFETY_FACTOR < 1;
	ListCell *cell;

	surveyor->position.is_appended = true;
	surveyor->position.siblings = palloc(sizeof(Siblings));
	*surveyor->position.siblings = (Siblings){append, NIL, -1};
	foreach(cell, bf_appended_plans(append))
	{
		placement->is_out_of_reach |= is_limited && reach < 0;
		reach -= ((Plan *) lfirst(cell))->total_cost;
		survey_node((Plan **) &lfirst(cell), surveyor);
	}
}

/* For a join or a recursive union.  Only a join keeps its site. */
static void
survey_sides(Plan *plan, Surveyor *surveyor, Position position)
{
	static const int sides[] = {OUTER_VAR, INNER_VAR};
	Survey *survey = &surveyor->survey;
	JoinSite *site = palloc(sizeof(JoinSite));
	int nhidden_before = surveyor->nhidden_scans;
	Plan *inner = IsA(innerPlan(plan), Memoize) ? outerPlan(innerPlan(plan))
												: innerPlan(plan);

	*site = (JoinSite){.join = plan, .placement = position.placement};
	if (bf_is_join(plan) && !position.is_foreign)
		survey->joins = lappend(survey->joins, site);
	for (size_t i = 0; i < lengthof(sides); i++)
	{
		surveyor->position = position_of_input(position, plan, sides[i]);
		bf_outcome_of(site, sides[i])->first_scan = list_length(survey->scans);
		survey_node(bf_link_to_side(plan, sides[i]), surveyor);
		bf_outcome_of(site, sides[i])->end_scan = list_length(survey->scans);
	}
	site->has_hidden_input = surveyor->nhidden_scans > nhidden_before;
	site->may_loop_often = surveyor->position.placement.may_run_often;
	if (IsA(plan, NestLoop) && survey->lookups != NIL &&
		*((LookupSite *) llast(survey->lookups))->link == inner)
		site->lookup = llast(survey->lookups);
}

static bool
survey_node(Plan **link, void *context)
{
	Surveyor *surveyor = context;
	Survey *survey = &surveyor->survey;
	Plan *plan = *link;
	Position position = surveyor->position;

	survey->next_id = Max(survey->next_id, plan->plan_node_id + 1);
	survey->has_our_node |= bf_plan_is(plan, &bf_scan_methods) ||
							bf_plan_is(plan, &bf_gate_methods) ||
							bf_plan_is(plan, &bf_send_methods);
	surveyor->has_join |= bf_is_join(plan);
	surveyor->nhidden_scans +=
		exposure_of_node(surveyor, plan) == EXPOSURE_HIDDEN;
	if (IsA(plan, CteScan))
		survey->cte_readers = lappend(survey->cte_readers, plan);
	if ((bf_is_filterable_scan(plan) || bf_is_shard_scan(plan)) &&
		!position.is_foreign)
		note_scan(surveyor, link);
	if (survey->statement->subplans != NIL)
		note_subplans(surveyor, plan);

	surveyor->position = position_of_input(position, plan, OUTER_VAR);
	if (bf_is_join(plan) || IsA(plan, RecursiveUnion))
		survey_sides(plan, surveyor, position);
	else if (bf_appended_plans(plan) != NIL)
		survey_append(plan, surveyor);
	else
		bf_visit_children(plan, survey_node, surveyor);
	surveyor->position = position;
	note_lookup(surveyor, link);
	return false;
}

Survey
bf_survey_statement(PlannedStmt *statement, PlannerInfo *root)
{
	Surveyor surveyor = {
		.survey = {statement},
		.position.placement = {.share_read = 1,
							   .drain = DRAIN_LIKELY,
							   .nprocesses = 1,
							   .may_rewind = BF_ANY_PORTAL_REWINDS},
		.exposures = bf_find_exposures(root),
		.uses = palloc0((list_length(statement->subplans) + 1) *
						sizeof(SubplanUse))};

	survey_node(&statement->planTree, &surveyor);

	/* A subplan has a lower number than the subplan that uses it. */
	for (int id = list_length(statement->subplans); id > 0; id--)
	{
		Plan **link =
			(Plan **) &lfirst(list_nth_cell(statement->subplans, id - 1));
		const SubplanUse *use = &surveyor.uses[id];

		if (*link == NULL)
			continue;
		surveyor.position.placement = (Placement){
			.share_read = use->is_exists ? 1 / Max((*link)->plan_rows, 1) : 1,
			.drain = DRAIN_UNLIKELY,
			.nprocesses = Max(use->placement.nprocesses, 1),
			.feeds_join = surveyor.has_join,
			.is_hidden = use->placement.is_hidden ||
						 list_intersection_int(use->results,
											   surveyor.hidden_params) != NIL,
			.is_rescanned = !bms_is_empty((*link)->extParam),
			.may_rewind = true,
			.may_run_often = use->placement.may_run_often,
			.driver = use->placement.driver,
		};
		survey_node(link, &surveyor);
	}
	return surveyor.survey;
}
