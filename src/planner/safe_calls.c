/*
 * safe_calls.c
 *	  Knows which of the server's functions and aggregates cannot fail.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_aggregate.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "planner/safe_calls.h"
#include "scan/calendar_key.h"
#include "scan/operators.h"
#include "type/hasher.h"

/*
 * A sum of floats can overflow once a value that cancels another is left out.
 * The argument is NULL if there is none, or if it is another aggregate's state.
 */
static bool
aggregate_may_fail(Oid aggregate, const Node *argument)
{
	HeapTuple tuple;
	Oid transition;
	Oid sort_operator;

	if (!bf_is_builtin(aggregate))
		return true;
	tuple = SearchSysCache1(AGGFNOID, ObjectIdGetDatum(aggregate));
	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for aggregate %u", aggregate);
	transition = ((Form_pg_aggregate) GETSTRUCT(tuple))->aggtransfn;
	sort_operator = ((Form_pg_aggregate) GETSTRUCT(tuple))->aggsortop;
	ReleaseSysCache(tuple);

	switch (transition)
	{
		case F_INT8INC:
		case F_INT8INC_ANY:
		case F_INT2_SUM:
		case F_INT4_SUM:
		case F_INT2_AVG_ACCUM:
		case F_INT4_AVG_ACCUM:
		case F_INT8_AVG_ACCUM:
		case F_ARRAY_AGG_TRANSFN:
		case F_STRING_AGG_TRANSFN:
			return false;
		case F_NUMERIC_AVG_ACCUM:
			/* A declared precision is far below that at which sums overflow. */
			return argument != NULL && exprTypmod(argument) < 0;
		default:
			/* Those with a sort operator only choose a value, as min() does. */
			return !OidIsValid(sort_operator);
	}
}

bool
bf_aggref_may_fail(const Aggref *call)
{
	return aggregate_may_fail(
		call->aggfnoid,
		call->args == NIL || DO_AGGSPLIT_COMBINE(call->aggsplit)
			? NULL
			: (Node *) linitial_node(TargetEntry, call->args)->expr);
}

static bool
is_positive_constant(const Node *node)
{
	const Const *constant = (const Const *) node;

	return IsA(node, Const) && !constant->constisnull &&
		   bf_integer_value((int16) constant->constlen, constant->constvalue) >
			   0;
}

/* ntile() takes its argument from whichever row is its partition's first. */
bool
bf_window_function_may_fail(const WindowFunc *call)
{
	if (call->winagg)
		return aggregate_may_fail(
			call->winfnoid, call->args != NIL ? linitial(call->args) : NULL);
	if (call->winfnoid == F_NTILE || call->winfnoid == F_NTH_VALUE)
		return !is_positive_constant(llast(call->args));
	return !bf_is_builtin(call->winfnoid);
}

/* These are common, and not marked as safe, or are so only like this. */
bool
bf_call_cannot_fail(Oid function, List *args, Oid collation)
{
	switch (function)
	{
		case F_INT2MOD:
		case F_INT4MOD:
		case F_INT8MOD:
		case F_INT2DIV:
		case F_INT4DIV:
		case F_INT8DIV:
		case F_INT24DIV:
		case F_INT84DIV:
			return is_positive_constant(lsecond(args));
		case F_SUBSTR_TEXT_INT4_INT4:
		case F_SUBSTRING_TEXT_INT4_INT4:
			return is_positive_constant(lthird(args));
		case F_EXTRACT_TEXT_DATE:
		case F_EXTRACT_TEXT_TIMESTAMP:
		case F_EXTRACT_TEXT_TIMESTAMPTZ:
		case F_DATE_PART_TEXT_TIMESTAMP:
		case F_DATE_PART_TEXT_TIMESTAMPTZ:
			return bf_is_unit_of_whole_days(linitial(args));
		case F_LOWER_TEXT:
		case F_UPPER_TEXT:
			return OidIsValid(collation);
		case F_BTRIM_TEXT:
		case F_JSONB_OBJECT_FIELD:
		case F_JSONB_OBJECT_FIELD_TEXT:
		case F_LEFT:
		case F_LENGTH_TEXT:
		case F_RIGHT:
		case F_TEXT_BPCHAR:
			return true;
		default:
			return bf_function_cannot_fail(function);
	}
}

bool
bf_is_time_from_clock(Node *node)
{
	Oid type = exprType(node);
	Oid function;
	List *args;
	ListCell *cell;

	if (type != DATEOID && type != TIMESTAMPOID && type != TIMESTAMPTZOID)
		return false;
	if (!IsA(node, FuncExpr) && !IsA(node, OpExpr))
		return IsA(node, SQLValueFunction);
	function = IsA(node, OpExpr) ? ((OpExpr *) node)->opfuncid
								 : ((FuncExpr *) node)->funcid;
	args =
		IsA(node, OpExpr) ? ((OpExpr *) node)->args : ((FuncExpr *) node)->args;
	foreach(cell, args)
	{
		if (!IsA(lfirst(cell), Const) && !bf_is_time_from_clock(lfirst(cell)))
			return false;
	}
	return bf_is_builtin(function) &&
		   func_volatile(function) != PROVOLATILE_VOLATILE;
}
