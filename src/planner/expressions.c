/*
 * expressions.c
 *	  Lists the expressions that a plan node evaluates.
 */
#include "postgres.h"

#include "planner/expressions.h"
#include "planner/keys.h"

List *
bf_node_expressions(Plan *plan)
{
	List *all = list_make2(plan->targetlist, plan->qual);

	switch (nodeTag(plan))
	{
		case T_HashJoin:
			all = lappend(all, ((HashJoin *) plan)->hashclauses);
			return lappend(all, ((Join *) plan)->joinqual);
		case T_MergeJoin:
			all = lappend(all, ((MergeJoin *) plan)->mergeclauses);
			return lappend(all, ((Join *) plan)->joinqual);
		case T_Hash:
			return lappend(all, ((Hash *) plan)->hashkeys);
		case T_NestLoop:
			return lappend(all, ((Join *) plan)->joinqual);
		case T_Result:
			return lappend(all, ((Result *) plan)->resconstantqual);
		case T_FunctionScan:
			return lappend(all, ((FunctionScan *) plan)->functions);
		case T_TableFuncScan:
			return lappend(all, ((TableFuncScan *) plan)->tablefunc);
		case T_ValuesScan:
			return lappend(all, ((ValuesScan *) plan)->values_lists);
		case T_IndexScan:
			all = lappend(all, ((IndexScan *) plan)->indexqualorig);
			return lappend(all, ((IndexScan *) plan)->indexorderbyorig);
		case T_IndexOnlyScan:
			all = lappend(all, ((IndexOnlyScan *) plan)->indexqual);
			return lappend(all, ((IndexOnlyScan *) plan)->indexorderby);
		case T_BitmapHeapScan:
			return lappend(all, ((BitmapHeapScan *) plan)->bitmapqualorig);
		case T_TidRangeScan:
			return lappend(all, ((TidRangeScan *) plan)->tidrangequals);
		case T_TidScan:
			return lappend(all, ((TidScan *) plan)->tidquals);
		case T_SampleScan:
			return lappend(all, ((SampleScan *) plan)->tablesample);
		case T_ForeignScan:
			all = lappend(all, ((ForeignScan *) plan)->fdw_recheck_quals);
			return lappend(all, ((ForeignScan *) plan)->fdw_exprs);
		case T_Memoize:
			return lappend(all, ((Memoize *) plan)->param_exprs);
		case T_ModifyTable:
			return lappend(all, ((ModifyTable *) plan)->returningLists);
		case T_Limit:
			all = lappend(all, ((Limit *) plan)->limitOffset);
			return lappend(all, ((Limit *) plan)->limitCount);
		case T_WindowAgg:
			all = lappend(all, ((WindowAgg *) plan)->startOffset);
			return lappend(all, ((WindowAgg *) plan)->endOffset);
		case T_Agg:
		case T_Append:
		case T_BitmapAnd:
		case T_BitmapIndexScan:
		case T_BitmapOr:
		case T_CteScan:
		case T_Gather:
		case T_GatherMerge:
		case T_Group:
		case T_IncrementalSort:
		case T_LockRows:
		case T_Material:
		case T_MergeAppend:
		case T_NamedTuplestoreScan:
		case T_ProjectSet:
		case T_RecursiveUnion:
		case T_SeqScan:
		case T_SetOp:
		case T_Sort:
		case T_SubqueryScan:
		case T_Unique:
		case T_WorkTableScan:
			return all;
		default:
			return NIL;
	}
}

List *
bf_scan_conditions(const Scan *scan)
{
	List *quals = scan->plan.qual;
	const IndexOnlyScan *index_only = (const IndexOnlyScan *) scan;

	switch (nodeTag(scan))
	{
		case T_IndexScan:
			return list_concat_copy(((const IndexScan *) scan)->indexqualorig,
									quals);
		case T_IndexOnlyScan:
			return (List *) bf_expand_columns(
				(Node *) list_concat_copy(index_only->indexqual, quals),
				index_only->indextlist);
		case T_BitmapHeapScan:
			return list_concat_copy(
				((const BitmapHeapScan *) scan)->bitmapqualorig, quals);
		case T_TidRangeScan:
			return list_concat_copy(
				((const TidRangeScan *) scan)->tidrangequals, quals);
		default:
			return quals;
	}
}
