/*
 * gates.c
 *	  Decides where gates go.
 *
 * A gate costs almost nothing until it builds, and decides that at run time.
 * So one goes wherever it is safe and the runs might be many.
 */
#include "postgres.h"

#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"

#include "join/join_coder.h"
#include "join/join_plan.h"
#include "planner/expressions.h"
#include "planner/failures.h"
#include "planner/gates.h"
#include "planner/volatility.h"
#include "settings.h"

/* Beside a run of fewer rows than this, even an idle gate would be felt. */
#define MIN_REPLAYED_ROWS 16

typedef struct ParameterCheck
{
	const Survey *survey;
	bool changes_by_run;
	bool is_late; /* a sub-select is run for it, after the gate has decided */
} ParameterCheck;

/*
 * A parameter that is set before a run cannot fail, as a sub-select's can.  The
 * copy that this returns says so, by making it one of the query's own.
 */
static Node *
examine_parameters(Node *node, ParameterCheck *check)
{
	Param *copy;

	if (node == NULL || !IsA(node, Param) ||
		((Param *) node)->paramkind != PARAM_EXEC)
		return expression_tree_mutator(node, examine_parameters, check);
	copy = copyObjectImpl(node);
	if (bms_is_member(copy->paramid, check->survey->init_params))
		check->is_late |=
			!bms_is_member(copy->paramid, check->survey->constant_params);
	else
	{
		check->changes_by_run = true;
		copy->paramkind = PARAM_EXTERN;
	}
	return (Node *) copy;
}

/* Is it a value that changes from run to run, and that a gate can compute? */
static bool
is_looked_up_value(const Survey *survey, Node *value, bool is_computed_anyway)
{
	ParameterCheck check = {survey};

	if (contain_var_clause(value) || contain_subplans(value))
		return false;
	value = examine_parameters(value, &check);
	return check.changes_by_run && !check.is_late &&
		   (is_computed_anyway || !bf_expression_may_fail(value));
}

/*
 * The consumer's keys are what the scan looks up, and the source's its
 * columns.
 */
static JoinKeys
find_lookup_keys(const Survey *survey, const ScanSite *site)
{
	Scan *scan = (Scan *) *site->link;
	JoinKeys keys = {NIL};
	ListCell *cell;

	/* An index scan computes its index conditions at the start of each run. */
	int nindexed = site->siblings != NULL ? 0
				   : IsA(scan, IndexScan)
					   ? list_length(((IndexScan *) scan)->indexqual)
				   : IsA(scan, IndexOnlyScan)
					   ? list_length(((IndexOnlyScan *) scan)->indexqual)
					   : 0;

	foreach(cell, bf_scan_conditions(scan))
	{
		OpExpr *clause = lfirst(cell);

		if (!IsA(clause, OpExpr) || list_length(clause->args) != 2)
			continue;
		for (int i = 0; i < 2; i++)
		{
			Node *column = list_nth(clause->args, i);
			Node *value = list_nth(clause->args, !i);

			if (bf_is_key_over(column, (int) scan->scanrelid) &&
				bf_is_readable_key(column) &&
				is_looked_up_value(survey, value,
								   foreach_current_index(cell) < nindexed))
				bf_add_join_key(&keys, clause, value, column);
		}
	}
	return keys;
}

/* A partition's columns for the keys that the first looks up, or NIL. */
static List *
columns_for_same_keys(const JoinKeys *first, const JoinKeys *own)
{
	List *columns = NIL;

	for (int i = 0; i < list_length(first->equalities); i++)
	{
		int match = list_length(own->equalities) - 1;

		while (match >= 0 && !(equal(list_nth(own->consumer, match),
									 list_nth(first->consumer, i)) &&
							   equal(list_nth(own->equalities, match),
									 list_nth(first->equalities, i))))
			match--;
		if (match < 0)
			return NIL;
		columns = lappend(columns, list_nth(own->source, match));
	}
	return columns;
}

/* Fills in the gate's keys and its draft.  Returns why it cannot, or NULL. */
static const char *
draft_lookup_gate(const Survey *survey, const LookupSite *site,
				  LookupGate *gate)
{
	JoinKeys first = {NIL};
	ListCell *cell;

	foreach(cell, site->scans)
	{
		ScanSite *scan = lfirst(cell);
		JoinKeys own = find_lookup_keys(survey, scan);
		OriginTable *table = palloc(sizeof(OriginTable));
		List *columns;

		if (foreach_current_index(cell) == 0)
			first = own;
		columns = columns_for_same_keys(&first, &own);
		if (columns == NIL)
			return "it looks up no key that is safe to compute and to hash";
		if (scan->exposure != EXPOSURE_OPEN)
			return "its rows are hidden by a security barrier or a policy";
		if (!bf_table_can_be_reread(survey, scan))
			return "the table is not a heap";
		*table = (OriginTable){scan, columns, NIL};
		gate->origin.tables = lappend(gate->origin.tables, table);
	}
	gate->keys = first.consumer;
	gate->origin.mask = bf_mask_of_keys(first.consumer);
	gate->draft.equalities = first.equalities;
	bf_draft_origin(survey, &gate->draft, &gate->origin, gate->origin.mask);
	return bf_plan_is_volatile(*site->link) ? BF_VOLATILE_OBSTACLE : NULL;
}

static void
add_gate(Survey *survey, Plan **link, List *gate_private)
{
	GateSite *site = palloc(sizeof(GateSite));

	*site = (GateSite){link, gate_private};
	survey->gates = lappend(survey->gates, site);
}

void
bf_choose_lookup_gate(Survey *survey, LookupSite *site)
{
	const Placement *placement = &site->placement;
	ScanSite *first = linitial(site->scans);
	LookupGate *gate = palloc0(sizeof(LookupGate));
	bool is_loose;
	List *options;

	site->obstacle = !bf_enable_gates ? "bloomfilter.enable_gates is off"
					 : !placement->may_run_often
						 ? "too few look-ups are expected"
						 : draft_lookup_gate(survey, site, gate);
	if (site->obstacle != NULL)
		return;
	site->gate = gate;
	gate->key_scan_id = bf_add_key_scan(survey, &gate->draft);

	/* The key scan leaves out each equality with a parameter, in any case. */
	is_loose = gate->draft.nconditions_left_out >
			   list_length(gate->keys) * list_length(site->scans);

	/* In the order of LookupOption and GatePrivate. */
	options = list_make5_int(
		gate->key_scan_id,
		placement->driver != NULL ? placement->driver->plan_node_id : -1,
		placement->nprocesses, !IsA(*first->link, SeqScan), is_loose);
	add_gate(survey, site->link,
			 list_make4(options, gate->draft.equalities, gate->keys, NIL));
}

const char *
bf_choose_replay_gate(Survey *survey, JoinSite *site)
{
	Plan *inner = innerPlan(site->join);
	JoinKeys keys;
	uint32 mask = 0;
	List *child_keys;
	List *equalities;

	Assert(castNode(NestLoop, site->join)->nestParams == NIL);
	if (!bf_enable_gates)
		return "bloomfilter.enable_gates is off";
	if (!site->may_loop_often)
		return "too few look-ups are expected";
	if (inner->plan_rows < MIN_REPLAYED_ROWS &&
		inner->total_cost < bf_least_costly_scan())
		return "it reads no large table";
	if (site->has_hidden_input)
		return "its rows are hidden by a security barrier or a policy";

	keys = bf_join_keys(site->join, OUTER_VAR);
	for (int i = 0; i < list_length(keys.equalities); i++)
	{
		if (!bf_expression_may_fail(list_nth(keys.consumer, i)) &&
			!bf_expression_may_fail(list_nth(keys.source, i)))
			mask |= 1U << i;
	}
	if (mask == 0)
		return "it looks up no key that is safe to compute and to hash";
	if (bf_plan_is_volatile(site->join))
		return BF_VOLATILE_OBSTACLE;
	if (!IsA(inner, Material) && bf_plan_is_mutable(inner))
		return "its rows might differ from one run to the next";

	/* In the order of ReplayOption and GatePrivate. */
	equalities = bf_select_keys(keys.equalities, mask);
	child_keys =
		(List *) bf_as_outer((Node *) bf_select_keys(keys.source, mask));
	add_gate(survey, &site->join->righttree,
			 list_make4(
				 list_make2_int(
					 site->join->plan_node_id,
					 (int) bf_coding_cost(equalities, child_keys, SOURCE_SIDE)),
				 equalities, bf_select_keys(keys.consumer, mask), child_keys));
	return NULL;
}

static Node *
replace_loop_parameters(Node *node, List *parameters)
{
	ListCell *cell;

	if (node == NULL || !IsA(node, Param))
		return expression_tree_mutator(node, replace_loop_parameters,
									   parameters);
	foreach(cell, parameters)
	{
		NestLoopParam *parameter = lfirst(cell);

		if (((Param *) node)->paramkind == PARAM_EXEC &&
			((Param *) node)->paramid == parameter->paramno)
			return (Node *) parameter->paramval;
	}
	return node;
}

List *
bf_outer_keys_of_gate(const LookupGate *gate, const NestLoop *loop)
{
	List *keys =
		(List *) replace_loop_parameters((Node *) gate->keys, loop->nestParams);
	ListCell *cell;

	foreach(cell, keys)
	{
		if (!bf_is_key_over(lfirst(cell), OUTER_VAR))
			return NIL;
	}
	return keys;
}
