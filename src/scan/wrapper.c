/*
 * wrapper.c
 *	  Making a node's state, and handing on a child's slots.
 */
#include "postgres.h"

#include "executor/executor.h"

#include "scan/wrapper.h"

uint64 bf_nstates_created;

Node *
bf_make_state(size_t size, const CustomExecMethods *methods)
{
	CustomScanState *state = palloc0(size);

	NodeSetTag(state, T_CustomScanState);
	state->methods = methods;
	bf_nstates_created++;
	return (Node *) state;
}

PlanState *
bf_start_wrapped_child(CustomScanState *node, EState *estate, int eflags)
{
	PlanState *state = &node->ss.ps;
	PlanState *child = ExecInitNode(outerPlan(state->plan), estate, eflags);

	/* A parent that expected virtual slots would not deform the child's. */
	state->resultops = ExecGetResultSlotOps(child, &state->resultopsfixed);
	state->resultopsset = true;
	return child;
}

void
bf_wrapper_begin(CustomScanState *node, EState *estate, int eflags)
{
	outerPlanState(node) = bf_start_wrapped_child(node, estate, eflags);
}

/* A child whose parameters changed rescans itself when it is next called. */
void
bf_wrapper_rescan(CustomScanState *node)
{
	if (outerPlanState(node)->chgParam == NULL)
		ExecReScan(outerPlanState(node));
}

void
bf_wrapper_end(CustomScanState *node)
{
	ExecEndNode(outerPlanState(node));
}
