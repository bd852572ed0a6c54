/*
 * sub_selects.c
 *	  Has a plan hold one copy of a filter, in a form that workers can read.
 *
 * This works through the operators' support functions, and not through a hook,
 * since the library may be loaded only in the midst of planning.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/table.h"
#include "catalog/pg_proc.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "nodes/pathnodes.h"
#include "optimizer/optimizer.h"
#include "optimizer/planmain.h"
#include "optimizer/subselect.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/syscache.h"

#include "type/catalog.h"
#include "type/sub_selects.h"

/*
 * A constant is copied into the scan of each partition, and a parallel plan is
 * then printed as text, at nearly four bytes and 50 ns for each byte.
 */
#define LARGE_FOR_PARTITIONS 2048
#define LARGE_FOR_ONE_TABLE 65536

static TargetEntry *
first_output(PlannerInfo *root, const SubPlan *sub_select)
{
	return linitial(
		((Plan *) planner_subplan_get_plan(root, sub_select))->targetlist);
}

/* The constant that is all of a sub-select, or NULL. */
static Const *
constant_of(PlannerInfo *root, const SubPlan *sub_select)
{
	Plan *plan = planner_subplan_get_plan(root, sub_select);

	if (sub_select->subLinkType != EXPR_SUBLINK || !IsA(plan, Result) ||
		outerPlan(plan) != NULL || ((Result *) plan)->resconstantqual != NULL ||
		!IsA(first_output(root, sub_select)->expr, Const))
		return NULL;
	return (Const *) first_output(root, sub_select)->expr;
}

static bool
contains_constant(Node *node, const Const *constant)
{
	return equal(node, constant) ||
		   expression_tree_walker(node, contains_constant, (void *) constant);
}

/* A query can use such an index, or name it in ON CONFLICT, only as written. */
static bool
is_in_an_index(const RangeTblEntry *entry, const Const *constant)
{
	Relation table = table_open(entry->relid, entry->rellockmode);
	List *indexes = RelationGetIndexList(table);
	bool is_found = false;

	table_close(table, NoLock);
	for (int i = 0; i < list_length(indexes) && !is_found; i++)
	{
		Relation index =
			index_open(list_nth_oid(indexes, i), entry->rellockmode);

		is_found = contains_constant(
			(Node *) list_concat(RelationGetIndexPredicate(index),
								 RelationGetIndexExpressions(index)),
			constant);
		index_close(index, NoLock);
	}
	return is_found;
}

static bool
is_worth_hoisting(const PlannerInfo *root, const Node *node)
{
	const Const *constant = (const Const *) node;
	size_t large = LARGE_FOR_ONE_TABLE;
	size_t size;
	ListCell *cell;

	if (!IsA(node, Const) || constant->constisnull || constant->constlen != -1)
		return false;
	size = datumGetSize(constant->constvalue, false, -1);
	if (size < LARGE_FOR_PARTITIONS)
		return false;
	foreach(cell, root->parse->rtable)
	{
		RangeTblEntry *entry = lfirst(cell);

		if (root->append_rel_array != NULL &&
			foreach_current_index(cell) + 1 < root->simple_rel_array_size &&
			root->append_rel_array[foreach_current_index(cell) + 1] != NULL)
			continue;
		if (entry->inh)
			large = LARGE_FOR_PARTITIONS;
		if (entry->rtekind == RTE_RELATION && is_in_an_index(entry, constant))
			return false;

		/*
		 * The arguments of a function in FROM are first simplified before this
		 * flag is set, and perhaps under a root that is then thrown away.
		 */
		if (entry->rtekind == RTE_FUNCTION && entry->lateral &&
			!root->hasLateralRTEs)
			return false;
	}
	return size >= large;
}

static Node *
plan_sub_select(PlannerInfo *root, Const *constant)
{
	SubLink *link = makeNode(SubLink);
	Query *query = makeNode(Query);
	Node *parameter;
	SubPlan *sub_select;

	query->commandType = CMD_SELECT;
	query->canSetTag = true;
	query->jointree = makeFromExpr(NIL, NULL);
	query->targetList =
		list_make1(makeTargetEntry((Expr *) constant, 1, NULL, false));
	link->subLinkType = EXPR_SUBLINK;
	link->subselect = (Node *) query;
	link->location = -1;
	parameter = SS_process_sublinks(root, (Node *) link, false);

	/* Workers then get its value, and not its plan. */
	sub_select = llast_node(SubPlan, root->init_plans);
	sub_select->parallel_safe = false;
	((Plan *) planner_subplan_get_plan(root, sub_select))->parallel_safe =
		false;
	return parameter;
}

/*
 * The query that build_minmax_path() makes up, known by the name of its column.
 * It later gets a Limit on top, so it can have no sub-select of its own.
 */
static bool
is_min_or_max(const PlannerInfo *root)
{
	const List *outputs = root->parse->targetList;
	const char *name =
		outputs != NIL ? linitial_node(TargetEntry, outputs)->resname : NULL;

	return root->parent_root != NULL && root->parent_root->plan_params == NIL &&
		   name != NULL && strcmp(name, "agg_target") == 0;
}

/* Equal expressions must stay equal, as in a GROUP BY and its HAVING. */
static Node *
parameter_for(PlannerInfo *root, Const *constant)
{
	ListCell *cell;

	if (is_min_or_max(root))
		root = root->parent_root;
	foreach(cell, root->init_plans)
	{
		SubPlan *sub_select = lfirst(cell);

		if (equal(constant_of(root, sub_select), constant))
		{
			Param *parameter = makeNode(Param);

			parameter->paramkind = PARAM_EXEC;
			parameter->paramid = linitial_int(sub_select->setParam);
			parameter->paramtype = constant->consttype;
			parameter->paramtypmod = constant->consttypmod;
			parameter->location = -1;
			return (Node *) parameter;
		}
	}
	return plan_sub_select(root, constant);
}

void
bf_hoist_constant(const SupportRequestSimplify *request)
{
	PlannerInfo *root = request->root;
	List *args = request->fcall->args;
	int position = bf_is_filter_type(exprType(linitial(args))) ? 0 : 1;

	/* The planner keeps this list, and with it the operator if there is one. */
	if (root != NULL && root->parse != NULL && root->query_level > 0 &&
		is_worth_hoisting(root, list_nth(args, position)) &&
		contain_var_clause((Node *) args))
		lfirst(list_nth_cell(args, position)) =
			parameter_for(root, list_nth(args, position));
}

static bool
hoist_from_lists(Node *node, PlannerInfo *root)
{
	ScalarArrayOpExpr *test = (ScalarArrayOpExpr *) node;
	Node *key;
	Node *filter;

	if (node == NULL)
		return false;
	if (IsA(node, ScalarArrayOpExpr) &&
		bf_match_membership(get_opcode(test->opno), test->args, &key,
							&filter) &&
		is_worth_hoisting(root, filter))
	{
		Node *parameter = parameter_for(root, (Const *) filter);

		test->args = filter == linitial(test->args)
						 ? list_make2(parameter, key)
						 : list_make2(key, parameter);
	}
	return expression_tree_walker(node, hoist_from_lists, root);
}

/* The caller cannot tell whose condition it has, so we take every table's. */
void
bf_hoist_list_constants(PlannerInfo *root, List *args)
{
	if (!is_worth_hoisting(root, linitial(args)) &&
		!is_worth_hoisting(root, lsecond(args)))
		return;
	for (int i = 1; i < root->simple_rel_array_size; i++)
	{
		RelOptInfo *table = root->simple_rel_array[i];
		ListCell *cell;

		if (table == NULL)
			continue;
		foreach(cell, table->baserestrictinfo)
			hoist_from_lists((Node *) lfirst_node(RestrictInfo, cell)->clause,
							 root);
	}
}

Node *
bf_unhoisted(PlannerInfo *root, Node *filter)
{
	const Param *parameter = (const Param *) filter;

	if (!IsA(filter, Param) || parameter->paramkind != PARAM_EXEC)
		return filter;
	for (; root != NULL; root = root->parent_root)
	{
		ListCell *cell;

		foreach(cell, root->init_plans)
		{
			SubPlan *sub_select = lfirst(cell);

			if (list_member_int(sub_select->setParam, parameter->paramid) &&
				constant_of(root, sub_select) != NULL)
				return (Node *) constant_of(root, sub_select);
		}
	}
	return filter;
}

/* Wraps its result in bloom_detoast(), from the schema of the given function.
 */
static void
detoast_result(PlannerInfo *root, const SubPlan *sub_select, Oid neighbor)
{
	Oid type = getBaseType(sub_select->firstColType);
	ListCell *slot =
		list_nth_cell(root->glob->subplans, sub_select->plan_id - 1);
	Plan *plan = lfirst(slot);
	Expr *result = first_output(root, sub_select)->expr;
	Oid detoast = GetSysCacheOid3(
		PROCNAMEARGSNSP, Anum_pg_proc_oid, CStringGetDatum("bloom_detoast"),
		PointerGetDatum(buildoidvector(&type, 1)),
		ObjectIdGetDatum(get_func_namespace(neighbor)));
	List *outputs;
	Plan *top;

	if (!OidIsValid(detoast) || IsA(result, Const) ||
		(IsA(result, FuncExpr) && ((FuncExpr *) result)->funcid == detoast))
		return;
	outputs = copyObjectImpl(plan->targetlist);
	result = linitial_node(TargetEntry, outputs)->expr;
	linitial_node(TargetEntry, outputs)->expr = (Expr *) makeFuncExpr(
		detoast, sub_select->firstColType, list_make1(result), InvalidOid,
		InvalidOid, COERCE_EXPLICIT_CALL);
	top = change_plan_targetlist(plan, outputs, false);

	/* A sub-select's own sub-selects must hang on its topmost node. */
	if (top != plan)
	{
		top->initPlan = plan->initPlan;
		plan->initPlan = NIL;
	}
	lfirst(slot) = top;
}

static bool
uses_result(Node *node, SubPlan *sub_select)
{
	if (node != NULL && IsA(node, Param))
		return ((Param *) node)->paramkind == PARAM_EXEC &&
			   list_member_int(sub_select->setParam, ((Param *) node)->paramid);
	return expression_tree_walker(node, uses_result, sub_select);
}

/*
 * A worker cannot follow a TOAST pointer into a temporary table.  Only a
 * sub-select that is not parallel safe can return one.
 *
 * The planner asks for the cost of every test, but of an ANY or ALL it does not
 * show the expression.  Any sub-select may then be the filter's.
 */
void
bf_detoast_for_workers(const SupportRequestCost *request)
{
	PlannerInfo *root = request->root;

	/* A single key is better served by slices, and needs no workers. */
	if (root == NULL || root->glob == NULL || !root->glob->parallelModeOK ||
		(request->node != NULL && !contain_var_clause(request->node)))
		return;
	for (; root != NULL; root = root->parent_root)
	{
		ListCell *cell;

		foreach(cell, root->init_plans)
		{
			SubPlan *sub_select = lfirst(cell);

			if (sub_select->subLinkType == EXPR_SUBLINK &&
				!sub_select->parallel_safe &&
				bf_is_filter_type(getBaseType(sub_select->firstColType)) &&
				(request->node == NULL ||
				 uses_result(request->node, sub_select)))
				detoast_result(root, sub_select, request->funcid);
		}
	}
}
