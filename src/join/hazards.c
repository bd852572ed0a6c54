/*
 * hazards.c
 *	  Finds what would make dropping rows early visible to the user.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/relation.h"
#include "access/transam.h"
#include "catalog/pg_language.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/syscache.h"
#include "utils/typcache.h"

#include "compat.h"
#include "join/hazards.h"
#include "join/plan_tree.h"

/*
 * A filter runs ahead of the quals that hide rows, and EXPLAIN counts what it
 * drops.  The plan no longer marks those quals, but its range table still names
 * every table and view, those in inlined functions too.
 */
bool
bf_statement_hides_rows(const PlannedStmt *statement)
{
	ListCell *cell;

	foreach(cell, statement->rtable)
	{
		RangeTblEntry *entry = lfirst(cell);
		Relation relation;
		bool hides;

		if (entry->security_barrier)
			return true;
		if (!OidIsValid(entry->relid) || entry->rtekind == RTE_NAMEDTUPLESTORE)
			continue;
		relation = relation_open(entry->relid, NoLock);
		hides = relation->rd_rel->relrowsecurity ||
				(relation->rd_rel->relkind == RELKIND_VIEW &&
				 RelationIsSecurityView(relation));
		relation_close(relation, NoLock);
		if (hides)
			return true;
	}
	return false;
}

/* The expressions that one node evaluates. */
static Node *
expressions_of(Plan *plan)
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

/* Locking rows is a side effect too, and a sample is drawn anew on a rescan. */
static bool
is_volatile(Plan **link, void *context)
{
	return IsA(*link, LockRows) || IsA(*link, SampleScan) ||
		   contain_volatile_functions(expressions_of(*link)) ||
		   bf_visit_children(*link, is_volatile, context);
}

bool
bf_plan_is_volatile(Plan *plan)
{
	return is_volatile(&plan, NULL);
}

/* Not all of these are marked leakproof, but they only compare. */
static bool
is_builtin_comparison(const OpExpr *operation)
{
	Oid type;
	Oid right_type;

	if (operation->opno >= FirstNormalObjectId)
		return false;

	/* A container calls its elements' functions, and text needs a collation. */
	op_input_types(operation->opno, &type, &right_type);
	if (!OidIsValid(type) ||
		(get_typtype(type) == TYPTYPE_PSEUDO && type != ANYENUMOID) ||
		(type_is_collatable(type) && !OidIsValid(operation->inputcollid)))
		return false;
	switch (get_oprrest(operation->opno))
	{
		case F_EQSEL:
		case F_NEQSEL:
		case F_SCALARLTSEL:
		case F_SCALARLESEL:
		case F_SCALARGTSEL:
		case F_SCALARGESEL:
			return true;
		default:
			return false;
	}
}

static bool
may_fail(Node *node, void *context)
{
	if (node == NULL)
		return false;
	switch (nodeTag(node))
	{
		case T_Aggref:
			/* Its arguments see only rows that exist. */
			return ((Aggref *) node)->aggfnoid >= FirstNormalObjectId;
		case T_OpExpr:
			if (!is_builtin_comparison((OpExpr *) node))
				return true;
			break;
		case T_FuncExpr:
			if (!get_func_leakproof(((FuncExpr *) node)->funcid))
				return true;
			break;
		case T_List:
		case T_TargetEntry:
		case T_Var:
		case T_Const:
		case T_Param:
		case T_BoolExpr:
		case T_NullTest:
		case T_CoalesceExpr:
		case T_RelabelType:
			break;
		default:
			return true;
	}
	return expression_tree_walker(node, may_fail, context);
}

bool
bf_expression_may_fail(Node *expression)
{
	return may_fail(expression, NULL);
}

bool
bf_node_may_fail(Plan *plan)
{
	/* Its parameters go to expressions that we do not see. */
	if (IsA(plan, NestLoop) && ((NestLoop *) plan)->nestParams != NIL)
		return true;
	return may_fail(expressions_of(plan), NULL);
}

static bool
subtree_may_fail(Plan **link, void *context)
{
	/* Pruning may evaluate a condition that the partitions have dropped. */
	if (IsA(*link, Append) && bf_prunes_at_run_time((Append *) *link))
		return true;
	switch (nodeTag(*link))
	{
		case T_Append:
		case T_BitmapHeapScan:
		case T_BitmapIndexScan:
		case T_Hash:
		case T_HashJoin:
		case T_IndexOnlyScan:
		case T_IndexScan:
		case T_SeqScan:
		case T_SubqueryScan:
			/* A parameter may stand for a sub-select that has yet to run. */
			return !bms_is_empty((*link)->allParam) ||
				   bf_node_may_fail(*link) ||
				   bf_visit_children(*link, subtree_may_fail, context);
		default:
			return true;
	}
}

bool
bf_plan_may_fail(Plan *plan)
{
	return subtree_may_fail(&plan, NULL);
}

static bool function_hashes_any_value(Oid function, Oid type);

static bool
type_hashes_any_value(Oid type)
{
	Oid function = lookup_type_cache(type, TYPECACHE_HASH_PROC)->hash_proc;

	return OidIsValid(function) && function_hashes_any_value(function, type);
}

static bool
fields_hash_any_value(Oid type)
{
	TupleDesc fields = lookup_rowtype_tupdesc(type, -1);
	bool result = true;

	for (int i = 0; result && i < fields->natts; i++)
		result = TupleDescAttr(fields, i)->attisdropped ||
				 type_hashes_any_value(TupleDescAttr(fields, i)->atttypid);
	ReleaseTupleDesc(fields);
	return result;
}

/* One written in SQL may be partial, and would be too slow to gain anyway. */
static bool
function_hashes_any_value(Oid function, Oid type)
{
	HeapTuple tuple;
	Oid language;

	check_stack_depth();
	type = getBaseType(type);
	switch (function)
	{
		case F_HASH_ARRAY:
			return type_hashes_any_value(get_element_type(type));
		case F_HASH_RANGE:
			return type_hashes_any_value(get_range_subtype(type));
		case F_HASH_MULTIRANGE:
			return type_hashes_any_value(get_multirange_range(type));
		case F_HASH_RECORD:
			return type != RECORDOID && fields_hash_any_value(type);
		default:
			break;
	}
	tuple = SearchSysCache1(PROCOID, ObjectIdGetDatum(function));
	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for function %u", function);
	language = ((Form_pg_proc) GETSTRUCT(tuple))->prolang;
	ReleaseSysCache(tuple);
	return language == INTERNALlanguageId || language == ClanguageId;
}

bool
bf_hashes_any_value(Oid opno, Oid type)
{
	Oid function;

	return get_op_hash_functions(opno, &function, NULL) &&
		   function_hashes_any_value(function, type);
}
