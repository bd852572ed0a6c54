/*
 * expressions.c
 *	  Lists the expressions that a plan node evaluates.
 */
#include "postgres.h"

#include "planner/expressions.h"

Node *
bf_node_expressions(Plan *plan)
{
	List *all = list_make2(plan->targetlist, plan->qual);

	switch (nodeTag(plan))
	{
		case T_HashJoin:
			all = lappend(all, ((HashJoin *) plan)->hashclauses);
			return (Node *) lappend(all, ((Join *) plan)->joinqual);
		case T_MergeJoin:
			all = lappend(all, ((MergeJoin *) plan)->mergeclauses);
			return (Node *) lappend(all, ((Join *) plan)->joinqual);
		case T_Hash:
			return (Node *) lappend(all, ((Hash *) plan)->hashkeys);
		case T_NestLoop:
			return (Node *) lappend(all, ((Join *) plan)->joinqual);
		case T_Result:
			return (Node *) lappend(all, ((Result *) plan)->resconstantqual);
		case T_FunctionScan:
			return (Node *) lappend(all, ((FunctionScan *) plan)->functions);
		case T_TableFuncScan:
			return (Node *) lappend(all, ((TableFuncScan *) plan)->tablefunc);
		case T_ValuesScan:
			return (Node *) lappend(all, ((ValuesScan *) plan)->values_lists);
		case T_IndexScan:
			all = lappend(all, ((IndexScan *) plan)->indexqualorig);
			return (Node *) lappend(all,
									((IndexScan *) plan)->indexorderbyorig);
		case T_IndexOnlyScan:
			all = lappend(all, ((IndexOnlyScan *) plan)->indexqual);
			return (Node *) lappend(all,
									((IndexOnlyScan *) plan)->indexorderby);
		case T_BitmapHeapScan:
			return (Node *) lappend(all,
									((BitmapHeapScan *) plan)->bitmapqualorig);
		case T_TidRangeScan:
			return (Node *) lappend(all,
									((TidRangeScan *) plan)->tidrangequals);
		case T_TidScan:
			return (Node *) lappend(all, ((TidScan *) plan)->tidquals);
		case T_SampleScan:
			return (Node *) lappend(all, ((SampleScan *) plan)->tablesample);
		case T_ForeignScan:
			return (Node *) lappend(all, ((ForeignScan *) plan)->fdw_exprs);
		case T_CustomScan:
			return (Node *) lappend(all, ((CustomScan *) plan)->custom_exprs);
		case T_Limit:
			all = lappend(all, ((Limit *) plan)->limitOffset);
			return (Node *) lappend(all, ((Limit *) plan)->limitCount);
		case T_WindowAgg:
			all = lappend(all, ((WindowAgg *) plan)->startOffset);
			return (Node *) lappend(all, ((WindowAgg *) plan)->endOffset);
		default:
			return (Node *) all;
	}
}
