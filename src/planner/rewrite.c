/*
 * rewrite.c
 *	  Puts our nodes into a finished plan.
 *
 * The planner's books are closed by now, so we keep them.  A replacement keeps
 * its plan_node_id, and new nodes count up from the highest.  Parameter sets
 * are copied, so that a rescan still reaches the children.  A plan is cached,
 * copied and sent to workers, so we add to it only lists and expressions.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "jit/jit.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "port/pg_bitutils.h"

#include "compat.h"
#include "join/build.h"
#include "join/gate.h"
#include "join/join_plan.h"
#include "join/key_scan.h"
#include "join/send.h"
#include "planner/jit_choice.h"
#include "planner/rewrite.h"
#include "planner/shard_scan.h"
#include "planner/skips.h"
#include "scan/bloom_scan.h"
#include "scan/plan_nodes.h"
#include "scan/plan_version.h"
#include "scan/scan_node.h"

/* Takes over the costs, the flags, the parameter sets and the children. */
static CustomScan *
make_custom_scan(const Plan *model, const CustomScanMethods *methods,
				 List *custom_private)
{
	CustomScan *node = makeNode(CustomScan);

	node->scan.plan = *model;
	node->scan.plan.type = T_CustomScan;
	node->methods = methods;
	node->custom_private = custom_private;
	bf_stamp_plan(node);
	return node;
}

static CustomScan *
make_page_scan(const Scan *scan, List *custom_private)
{
	CustomScan *node =
		make_custom_scan(&scan->plan, &bf_scan_methods, custom_private);

	node->scan.scanrelid = scan->scanrelid;
	node->custom_relids = bms_make_singleton((int) scan->scanrelid);
	if (IsA(scan, BitmapHeapScan))
		node->custom_exprs = ((const BitmapHeapScan *) scan)->bitmapqualorig;
	else
		node->flags |= CUSTOMPATH_SUPPORT_BACKWARD_SCAN;
	return node;
}

static List *
refer_to_columns(List *targetlist, int varno)
{
	List *references = NIL;
	ListCell *cell;

	foreach(cell, targetlist)
	{
		TargetEntry *entry = flatCopyTargetEntry(lfirst(cell));

		entry->expr = (Expr *) makeVarFromTargetEntry(varno, entry);
		references = lappend(references, entry);
	}
	return references;
}

/*
 * EXPLAIN calls a node disabled if it counts more disabled nodes than its
 * children do, and looks for a custom scan's children only in custom_plans.  So
 * an empty node there, which never runs, stands for the real child.
 */
static void
account_for_disabled_child(CustomScan *wrapper)
{
#ifdef BF_HAS_DISABLED_NODES
	if (wrapper->scan.plan.disabled_nodes > 0)
	{
		Result *stand_in = makeNode(Result);

		stand_in->plan.disabled_nodes = wrapper->scan.plan.disabled_nodes;
		wrapper->custom_plans = list_make1(stand_in);
	}
#endif
}

/*
 * Makes a node that hands on its child's rows as they are.  The target list
 * goes through custom_scan_tlist only so that the executor sees no projection.
 */
static CustomScan *
make_wrapper(Plan *child, const CustomScanMethods *methods, int plan_node_id,
			 List *custom_private)
{
	CustomScan *node = make_custom_scan(child, methods, custom_private);
	Plan *plan = &node->scan.plan;

	node->custom_scan_tlist = refer_to_columns(child->targetlist, OUTER_VAR);
	plan->targetlist = refer_to_columns(child->targetlist, INDEX_VAR);
	plan->plan_node_id = plan_node_id;
	plan->async_capable = false;
	plan->qual = NIL;
	plan->initPlan = NIL;
	plan->lefttree = child;
	plan->righttree = NULL;
	account_for_disabled_child(node);
	return node;
}

static void
rewrite_scan(Survey *survey, const ScanSite *site, int jit_break_even)
{
	Plan *plan = *site->link;
	bool reads_bitmap = site->reads_pages && IsA(plan, BitmapHeapScan);
	int bitmap_id = reads_bitmap ? survey->next_id++ : -1;
	int jit_flags =
		site->watches_jit ? survey->statement->jitFlags : PGJIT_NONE;

	/* In the order of ScanOption and ScanPrivate. */
	List *options = list_make3_int(bitmap_id, jit_flags, jit_break_even);
	List *custom_private = list_make2(options, site->hints);

	Assert(site->is_measured && (site->reads_pages || !site->batches_quals));
	if (site->reads_pages)
		*site->link = (Plan *) make_page_scan((Scan *) plan, custom_private);
	else
		*site->link = (Plan *) make_wrapper(plan, &bf_scan_methods,
											survey->next_id++, custom_private);
}

/* A new parameter, for the values of such an expression. */
static Param *
make_parameter(PlannedStmt *statement, const Node *expression)
{
	Param *parameter = makeNode(Param);

	parameter->paramkind = PARAM_EXEC;
	parameter->paramid = list_length(statement->paramExecTypes);
	parameter->paramtype = exprType(expression);
	parameter->paramtypmod = exprTypmod(expression);
	parameter->paramcollid = exprCollation(expression);
	parameter->location = -1;
	statement->paramExecTypes =
		lappend_oid(statement->paramExecTypes, parameter->paramtype);
	return parameter;
}

/* Puts a new parameter in the place of a hash key, and returns its number. */
static int
replace_key_with_parameter(PlannedStmt *statement, ListCell *key)
{
	Param *parameter = make_parameter(statement, lfirst(key));

	lfirst(key) = parameter;
	return parameter->paramid;
}

static void
rewrite_join(Survey *survey, const JoinSite *site)
{
	Hash *hash = (Hash *) innerPlan(site->join);
	List *keys = NIL;
	List *parameters = NIL;
	uint32 all_keys = bf_keys_in_masks(site->masks);
	List *options;
	CustomScan *build;

	for (int i = 0; i <= pg_leftmost_one_pos32(all_keys); i++)
	{
		ListCell *cell = list_nth_cell(hash->hashkeys, i);

		keys = lappend(keys, lfirst(cell));
		parameters = lappend_int(
			parameters,
			bf_as_column(lfirst(cell)) != NULL
				? -1
				: replace_key_with_parameter(survey->statement, cell));
	}

	/* In the order of BuildOption and BuildPrivate. */
	options = list_make2_int(bf_is_right_join(((Join *) site->join)->jointype),
							 site->max_keys);
	build = make_wrapper(
		outerPlan(hash), &bf_build_methods, site->build_id,
		list_make5(site->equalities, site->masks, parameters,
				   bf_budgets_of_source(survey, site->build_id), options));
	build->custom_exprs = keys;
	build->scan.plan.parallel_aware = hash->plan.parallel_aware;
	outerPlan(hash) = &build->scan.plan;
}

/*
 * Workers are sent the subplans that are parallel safe.  It opens nothing yet.
 */
static Plan *
make_key_scan(const Survey *survey, const KeyScanSite *site)
{
	Plan model = {.plan_node_id = site->id, .parallel_safe = true};

	/* In the order of KeyScanPrivate. */
	return (Plan *) make_custom_scan(
		&model, &bf_key_scan_methods,
		list_make2(site->plan, bf_budgets_of_source(survey, site->id)));
}

/*
 * The server runs it when a foreign scan first opens its cursor.  Its value
 * never changes, so no node's parameter sets need have it.  It hangs from the
 * top, which is the only node that is sure to start after the last subplan.
 */
static void
add_send(Survey *survey, const SendSite *site)
{
	PlannedStmt *statement = survey->statement;
	Const *value = makeNullConst(TEXTOID, -1, InvalidOid);
	Param *filter = make_parameter(statement, (Node *) value);
	Plan model = {.plan_node_id = survey->next_id++, .plan_rows = 1};
	SubPlan *use = makeNode(SubPlan);
	CustomScan *send;
	ListCell *scan;
	ListCell *columns;

	/* In the order of SendPrivate and SendOption. */
	send = make_custom_scan(
		&model, &bf_send_methods,
		list_make3(site->key_scan, site->types,
				   list_make2_int(site->max_keys, filter->paramid)));
	send->custom_scan_tlist =
		list_make1(makeTargetEntry((Expr *) value, 1, NULL, false));
	send->scan.plan.targetlist =
		refer_to_columns(send->custom_scan_tlist, INDEX_VAR);
	statement->subplans = lappend(statement->subplans, send);

	use->subLinkType = EXPR_SUBLINK;
	use->plan_id = list_length(statement->subplans);
	use->plan_name = psprintf("InitPlan %d", use->plan_id);
	use->firstColType = TEXTOID;
	use->firstColTypmod = -1;
	use->setParam = list_make1_int(filter->paramid);
	statement->planTree->initPlan = lappend(statement->planTree->initPlan, use);

	forboth(scan, site->scans, columns, site->columns)
		bf_filter_shard_scan(lfirst(scan), lfirst(columns), filter);
}

void
bf_rewrite_statement(Survey *survey)
{
	int jit_break_even = bf_choose_jit_watchers(survey);
	ListCell *cell;

	/* Scans go first, because a wrapper moves the link to its child. */
	foreach(cell, survey->scans)
	{
		if (bf_scan_is_filtered(lfirst(cell)))
			rewrite_scan(survey, lfirst(cell), jit_break_even);
	}
	foreach(cell, survey->gates)
	{
		GateSite *gate = lfirst(cell);

		*gate->link = (Plan *) make_wrapper(*gate->link, &bf_gate_methods,
											survey->next_id++, gate->plan);
	}
	foreach(cell, survey->joins)
	{
		if (((JoinSite *) lfirst(cell))->masks != NIL)
			rewrite_join(survey, lfirst(cell));
	}

	/* These come last, since they may move the links to the subplans. */
	foreach(cell, survey->sends)
		add_send(survey, lfirst(cell));
	foreach(cell, survey->key_scans)
		survey->statement->subplans = lappend(
			survey->statement->subplans, make_key_scan(survey, lfirst(cell)));
	if (jit_break_even >= 0)
		survey->statement->jitFlags = PGJIT_NONE;
}
