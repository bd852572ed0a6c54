/*
 * operand.c
 *	  A value that is the same for every row of a scan.
 *
 * A filter needs the value before it can test a row, but evaluating "100 / $1"
 * or a sub-select may fail, and the query may never get that far.  So we wait
 * for proof that the server would evaluate it: a row that passes the earlier
 * quals.  Should that take long, those quals are doing the filtering anyway.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "utils/memutils.h"

#include "scan/operand.h"
#include "scan/plan_nodes.h"

bool
bf_is_plain_operand(Node *expression)
{
	Node *bare = bf_strip_relabel(expression);

	return IsA(bare, Const) || IsA(bare, Param);
}

bool
bf_is_ready_operand(Node *expression)
{
	Node *bare = bf_strip_relabel(expression);

	return IsA(bare, Const) ||
		   (IsA(bare, Param) && ((Param *) bare)->paramkind == PARAM_EXTERN);
}

bool
bf_is_operand(Node *expression)
{
	return bf_is_plain_operand(expression) ||
		   (!contain_var_clause(expression) && !contain_subplans(expression) &&
			!contain_volatile_functions(expression));
}

static bool
collect_parameters(Node *node, Bitmapset **parameters)
{
	if (node == NULL)
		return false;
	if (IsA(node, Param) && ((Param *) node)->paramkind == PARAM_EXEC)
		*parameters = bms_add_member(*parameters, ((Param *) node)->paramid);
	return expression_tree_walker(node, collect_parameters, parameters);
}

Operand *
bf_operand(Node *expression, List *earlier_quals,
		   ExprContext *expression_context)
{
	Operand *operand = palloc0(sizeof(Operand));

	Assert(bf_is_operand(expression));
	operand->expression = expression;
	operand->earlier_quals = earlier_quals;
	operand->expression_context = expression_context;

	/* Without a parent it is not JIT-compiled, which would not pay. */
	operand->state = ExecInitExpr((Expr *) expression, NULL);
	collect_parameters(expression, &operand->parameters);
	operand->context =
		operand->parameters == NULL
			? CurrentMemoryContext
			: AllocSetContextCreate(CurrentMemoryContext, "BloomScan operand",
									ALLOCSET_SMALL_SIZES);
	return operand;
}

/* Is it the result of a sub-select that nothing has needed yet? */
static bool
is_pending_parameter(const Operand *operand)
{
	int id = bms_next_member(operand->parameters, -1);

	return id >= 0 &&
		   operand->expression_context->ecxt_param_exec_vals[id].execPlan !=
			   NULL;
}

/* The server would run these quals on this row too, so they may fail. */
static bool
passes_earlier_quals(Operand *operand, Batch *batch, OffsetNumber row)
{
	ExprContext *context = operand->expression_context;

	if (operand->earlier_quals == NIL)
		return true;
	if (operand->earlier_state == NULL)
	{
		MemoryContext caller;

		/* A second copy of a subplan would repeat its work. */
		if (contain_subplans((Node *) operand->earlier_quals))
			return false;
		caller = MemoryContextSwitchTo(context->ecxt_per_query_memory);
		operand->earlier_state = ExecInitQual(operand->earlier_quals, NULL);
		MemoryContextSwitchTo(caller);
	}
	context->ecxt_scantuple = bf_store_row(batch, row);
	return ExecQual(operand->earlier_state, context);
}

bool
bf_evaluate_operand(Operand *operand, Batch *batch, OffsetNumber next_row)
{
	MemoryContext caller;

	if (operand->is_known)
		return true;
	if (bf_is_plain_operand(operand->expression)
			? is_pending_parameter(operand)
			: !passes_earlier_quals(operand, batch, next_row))
		return false;

	caller = MemoryContextSwitchTo(operand->context);
	operand->value = ExecEvalExpr(operand->state, operand->expression_context,
								  &operand->isnull);
	MemoryContextSwitchTo(caller);
	operand->is_known = true;
	return true;
}

void
bf_restart_operand(Operand *operand, const Bitmapset *changed)
{
	if (!bms_overlap(operand->parameters, changed))
		return;
	MemoryContextReset(operand->context);
	operand->is_known = false;
}
