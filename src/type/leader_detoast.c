/*
 * leader_detoast.c
 *	  Lets parallel workers read a filter that is in a temporary table.
 */
#include "postgres.h"

#include "catalog/pg_proc.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "nodes/pathnodes.h"
#include "optimizer/optimizer.h"
#include "parser/parse_relation.h"
#include "rewrite/rewriteManip.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "type/catalog.h"
#include "type/leader_detoast.h"

/*
 * A parallel worker is handed a sub-select's result as it is, and cannot follow
 * a TOAST pointer into a temporary table.  So turn (SELECT f ...) into
 * (SELECT bloom_detoast((SELECT f ...))), which the leader runs once.  The node
 * is the planner's own copy.
 */
static void
detoast_in_leader(SubLink *sublink, Oid probe)
{
	Oid type = exprType((Node *) sublink);
	Oid base_type = getBaseType(type);
	Oid detoast = GetSysCacheOid3(
		PROCNAMEARGSNSP, Anum_pg_proc_oid, CStringGetDatum("bloom_detoast"),
		PointerGetDatum(buildoidvector(&base_type, 1)),
		ObjectIdGetDatum(get_func_namespace(probe)));
	Node *inner;
	Query *outer;

	/* Anyone who can create in the schema can overload the name. */
	if (!OidIsValid(detoast) || !bf_is_filter_type(base_type))
		return;
	inner = copyObjectImpl(sublink);
	IncrementVarSublevelsUp(inner, 1, 0);
	outer = makeNode(Query);
	outer->commandType = CMD_SELECT;
	outer->canSetTag = true;
	outer->hasSubLinks = true;
	outer->jointree = makeFromExpr(NIL, NULL);
	outer->targetList = list_make1(makeTargetEntry(
		(Expr *) makeFuncExpr(detoast, type, list_make1(inner), InvalidOid,
							  InvalidOid, COERCE_EXPLICIT_CALL),
		1, NULL, false));
	sublink->subselect = (Node *) outer;
}

/* The sub-select may reach its table through an outer query's WITH. */
static bool
may_read_temporary_table(PlannerInfo *root, Query *query)
{
	if (isQueryUsingTempRelation(query))
		return true;
	for (; root != NULL; root = root->parent_root)
	{
		ListCell *cell;

		foreach(cell, root->parse->cteList)
		{
			if (isQueryUsingTempRelation(
					(Query *) lfirst_node(CommonTableExpr, cell)->ctequery))
				return true;
		}
	}
	return false;
}

/* A sub-select may also sit under a cast, a coalesce() or a union. */
static bool
detoast_sub_selects(Node *node, SupportRequestSimplify *request)
{
	SubLink *sublink = (SubLink *) node;

	if (node == NULL)
		return false;
	if (!IsA(node, SubLink))
		return expression_tree_walker(node, detoast_sub_selects, request);

	/* A correlated one stays in the leader, and may need only slices. */
	if (!contain_vars_of_level(node, 0) &&
		may_read_temporary_table(request->root, (Query *) sublink->subselect))
		detoast_in_leader(sublink, request->fcall->funcid);
	return false;
}

void
bf_prepare_for_workers(SupportRequestSimplify *request)
{
	PlannerInfo *root = request->root;
	Node *args = (Node *) request->fcall->args;

	/* A single key is better served by slices, and needs no workers. */
	if (root != NULL && root->glob != NULL && root->glob->parallelModeOK &&
		contain_var_clause(args))
		detoast_sub_selects(args, request);
}
