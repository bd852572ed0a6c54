/*
 * wrapper.c
 *	  The executor's side of a node that hands on its child's slots.
 */
#include "postgres.h"

#include "executor/executor.h"

#include "scan/wrapper.h"

void
bf_wrapper_begin(CustomScanState *node, EState *estate, int eflags)
{
	PlanState *state = &node->ss.ps;

	outerPlanState(state) =
		ExecInitNode(outerPlan(state->plan), estate, eflags);

	/* A parent that expected virtual slots would not deform the child's. */
	state->resultops =
		ExecGetResultSlotOps(outerPlanState(state), &state->resultopsfixed);
	state->resultopsset = true;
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
