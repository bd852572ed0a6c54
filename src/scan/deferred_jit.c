/*
 * deferred_jit.c
 *	  Compiles a query's expressions only once enough rows have reached them.
 *
 * The planner asks for JIT compilation by the cost of a plan in which every row
 * is formed and tested.  If filters drop most rows, compiling can take longer
 * than the query.  No estimate can tell whether they will.  So such a query
 * starts without JIT, and its large scans watch what they really keep.  If that
 * is too much, the running query is compiled just as the planner had asked.
 */
#include "postgres.h"

#include "executor/nodeAgg.h"
#include "jit/jit.h"
#include "nodes/nodeFuncs.h"

#include "compat.h"
#include "scan/deferred_jit.h"

/* Enough to judge by, and few enough that a small partition gets there. */
#define MIN_ROWS_SEEN 1024

/*
 * An ExprState keeps its steps, so it can be compiled after it has begun to
 * run.  The server would not compile one that has no parent.
 */
static void
compile_expression(ExprState *expression)
{
	if (expression != NULL && expression->parent != NULL)
		jit_compile_expr(expression);
}

/* Takes the expressions that run for each row; the rest stay interpreted. */
static bool
compile_node(PlanState *node, Bitmapset **compiled)
{
	/* A subplan can be reached from several nodes. */
	if (bms_is_member(node->plan->plan_node_id, *compiled))
		return false;
	*compiled = bms_add_member(*compiled, node->plan->plan_node_id);

	compile_expression(node->qual);
	if (node->ps_ProjInfo != NULL)
		compile_expression(&node->ps_ProjInfo->pi_state);
	if (IsA(node, HashJoinState) || IsA(node, MergeJoinState) ||
		IsA(node, NestLoopState))
		compile_expression(((JoinState *) node)->joinqual);
	for (int i = 0; IsA(node, AggState) && i < ((AggState *) node)->numphases;
		 i++)
		compile_expression(((AggState *) node)->phases[i].evaltrans);
	return planstate_tree_walker(node, compile_node, compiled);
}

void
bf_review_jit(DeferredJit *jit)
{
	if (jit->nseen < MIN_ROWS_SEEN || jit->root == NULL ||
		jit->nkept * BF_SHARE_PARTS <= jit->nseen * jit->break_even)
		return;

	/* Another scan may have done it already. */
	if (jit->root->state->es_jit_flags == PGJIT_NONE)
	{
		MemoryContext caller =
			MemoryContextSwitchTo(jit->root->state->es_query_cxt);
		Bitmapset *compiled = NULL;

		jit->root->state->es_jit_flags = jit->flags;
		compile_node(jit->root, &compiled);
		MemoryContextSwitchTo(caller);
	}
	jit->flags = PGJIT_NONE;
}
