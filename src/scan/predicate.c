/*
 * predicate.c
 *	  Lets a page scan apply its comparisons of integers and dates in batches.
 *
 * Once a filter has thinned a page, most of the remaining time goes into
 * forming tuples for quals such as "shipped >= date '2020-01-01'".  Those are
 * sets of integers like any other.  The quals stay, and check the survivors.
 */
#include "postgres.h"

#include "access/stratnum.h"
#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"
#include "utils/typcache.h"

#include "scan/plan_nodes.h"
#include "scan/predicate.h"

typedef struct Bounds
{
	AttrNumber column;
	int16 type_length;
	int64 min;
	int64 max;
} Bounds;

static bool
is_integer(Oid type)
{
	return type == INT2OID || type == INT4OID || type == INT8OID;
}

/*
 * Puts a constant in the column's own unit.  It is inexact if it had to be
 * rounded down, and then only bounds the column inclusively.
 */
static bool
convert_constant(const Const *constant, Oid column_type, int64 *value,
				 bool *is_exact)
{
	Oid type = constant->consttype;

	if (constant->constisnull)
		return false;
	*is_exact =
		is_integer(column_type)
			? is_integer(type)
			: type == column_type && (type == DATEOID || type == TIMESTAMPOID ||
									  type == TIMESTAMPTZOID);
	if (*is_exact)
	{
		*value =
			bf_integer_value((int16) constant->constlen, constant->constvalue);
		return true;
	}

	/* "date '2020-01-01' + interval '1 year'" is a timestamp. */
	if (column_type != DATEOID || type != TIMESTAMPOID)
		return false;
	*value = DatumGetTimestamp(constant->constvalue);
	if (TIMESTAMP_NOT_FINITE(*value))
		return false;
	*value = *value / USECS_PER_DAY - (*value % USECS_PER_DAY < 0);
	return true;
}

static bool
match_comparison(Node *qual, Bounds *bounds)
{
	OpExpr *comparison = (OpExpr *) qual;
	bool is_reversed;
	Var *var;
	Const *constant;
	Oid type;
	int strategy;
	int64 value;
	bool is_exact;

	if (!IsA(qual, OpExpr) || list_length(comparison->args) != 2)
		return false;
	is_reversed = IsA(linitial(comparison->args), Const);
	constant = list_nth(comparison->args, !is_reversed);
	type = exprType(list_nth(comparison->args, is_reversed));
	var = (Var *) bf_strip_relabel(list_nth(comparison->args, is_reversed));
	if (!IsA(var, Var) || var->varattno <= 0 || !IsA(constant, Const) ||
		!convert_constant(constant, type, &value, &is_exact))
		return false;

	strategy = get_op_opfamily_strategy(
		comparison->opno,
		lookup_type_cache(type, TYPECACHE_BTREE_OPFAMILY)->btree_opf);
	if (strategy == InvalidStrategy)
		return false;
	if (is_reversed)
		strategy = BTMaxStrategyNumber + 1 - strategy;

	*bounds =
		(Bounds){var->varattno, get_typlen(type), PG_INT64_MIN, PG_INT64_MAX};
	if (strategy <= BTEqualStrategyNumber)
		bounds->max = value - (is_exact && strategy == BTLessStrategyNumber &&
							   value > PG_INT64_MIN);
	if (strategy >= BTEqualStrategyNumber)
		bounds->min =
			value + (is_exact && strategy == BTGreaterStrategyNumber &&
					 value < PG_INT64_MAX);
	return true;
}

static bool
range_prepare(ScanFilter *probe)
{
	return true;
}

static int
range_look_up(ScanFilter *probe, uint64 *codes, int ncodes, uint16 *hits)
{
	Bounds range = *(Bounds *) probe->source;
	size_t nhits = 0;

	for (int i = 0; i < ncodes; i++)
	{
		hits[nhits] = (uint16) i;
		nhits +=
			((int64) codes[i] >= range.min) & ((int64) codes[i] <= range.max);
	}
	return (int) nhits;
}

static const ScanFilterOps ops = {range_prepare, range_look_up, NULL, true};

static ScanFilter *
find_probe(List *probes, AttrNumber column)
{
	ListCell *cell;

	foreach(cell, probes)
	{
		if (((ScanFilter *) lfirst(cell))->parts[0].column == column)
			return lfirst(cell);
	}
	return NULL;
}

List *
bf_range_probes(List *quals, TupleDesc descriptor,
				ExprContext *expression_context)
{
	List *probes = NIL;
	ListCell *cell;

	foreach(cell, quals)
	{
		Bounds bounds;
		Bounds *range;
		ScanFilter *probe;

		if (!match_comparison(lfirst(cell), &bounds))
			continue;
		probe = find_probe(probes, bounds.column);
		if (probe == NULL)
		{
			probe = bf_new_probe(1, expression_context);
			bf_probe_use_column(&probe->parts[0], descriptor, bounds.column,
								true);
			probe->parts[0].coder = (Coder){NULL, bounds.type_length, 1};
			probe->cost = 1;
			probe->ops = &ops;
			probe->source =
				memcpy(palloc(sizeof(Bounds)), &bounds, sizeof(Bounds));
			probes = lappend(probes, probe);
		}
		range = probe->source;
		range->min = Max(range->min, bounds.min);
		range->max = Min(range->max, bounds.max);
	}
	return probes;
}
