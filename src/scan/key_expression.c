/*
 * key_expression.c
 *	  Computes a key that is an expression, for a batch of rows.
 */
#include "postgres.h"

#include "catalog/pg_proc.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/lsyscache.h"

#include "scan/costs.h"
#include "scan/key_expression.h"
#include "scan/operators.h"
#include "scan/plan_nodes.h"

/*
 * The catalog gives nearly all of the server's functions one cost.  Those that
 * work on numbers alone are that cheap, and the rest are taken to cost this.
 */
#define FUNCTION_COST 100

/* A user's function may run a query. */
#define USER_FUNCTION_COST 2000

static const KeyShortcut *
find_shortcut(Node *expression, Var **column)
{
	static const KeyShortcut *const shortcuts[] = {
		&bf_calendar_shortcut, &bf_json_shortcut, &bf_text_shortcut};

	for (size_t i = 0; i < lengthof(shortcuts); i++)
	{
		*column = shortcuts[i]->match(bf_strip_relabel(expression));
		if (*column != NULL)
			return shortcuts[i];
	}
	return NULL;
}

bool
bf_has_key_shortcut(Node *expression)
{
	Var *column;

	return find_shortcut(expression, &column) != NULL;
}

static bool
add_function_cost(Oid function, void *total)
{
	Oid *types;
	int ntypes;
	bool is_cheap = get_typbyval(get_func_signature(function, &types, &ntypes));

	for (int i = 0; i < ntypes; i++)
		is_cheap &= get_typbyval(types[i]);
	*(int64 *) total +=
		!bf_is_builtin(function) ? USER_FUNCTION_COST
		: is_cheap && func_volatile(function) == PROVOLATILE_IMMUTABLE
			? BF_OPERATOR_COST
			: FUNCTION_COST;
	return false;
}

static bool
add_node_cost(Node *node, void *total)
{
	if (node == NULL)
		return false;
	check_functions_in_node(node, add_function_cost, total);
	return expression_tree_walker(node, add_node_cost, total);
}

int
bf_server_key_cost(Node *expression)
{
	int64 total = 0;

	add_node_cost(expression, &total);
	return (int) Min(total, (int64) 100 * USER_FUNCTION_COST);
}

int
bf_key_cost(Node *expression)
{
	const KeyShortcut *shortcut;
	Var *column;

	if (bf_as_column(expression) != NULL)
		return 0;
	shortcut = find_shortcut(expression, &column);
	return shortcut != NULL ? shortcut->cost
							: BF_ROW_COST + bf_server_key_cost(expression);
}

List *
bf_varlena_inputs(Node *expression, RowLayout *layout)
{
	List *columns = NIL;
	ListCell *cell;

	foreach(cell, pull_var_clause(expression, 0))
	{
		Column *column = bf_column(layout, lfirst_node(Var, cell)->varattno);

		if (bf_column_is_varlena(column))
			columns = list_append_unique_ptr(columns, column);
	}
	return columns;
}

void
bf_flag_toasted_inputs(List *columns, Batch *batch, const OffsetNumber *rows,
					   int nrows, bool *is_toasted)
{
	ColumnValues values;
	ListCell *cell;

	memset(is_toasted, 0, nrows);
	foreach(cell, columns)
	{
		bf_read_column(lfirst(cell), batch, rows, nrows, &values);
		for (int i = 0; i < nrows; i++)
			is_toasted[i] |=
				!bf_is_null(&values, i) && bf_is_toasted(values.datums[i]);
	}
}

KeyExpression *
bf_key_expression(Node *expression, RowLayout *layout,
				  ExprContext *expression_context)
{
	KeyExpression *key = palloc0(sizeof(KeyExpression));
	Var *column;

	key->expression = bf_strip_relabel(expression);
	key->context = expression_context;
	key->cost = bf_key_cost(expression);
	key->shortcut = find_shortcut(expression, &column);
	if (key->shortcut != NULL)
	{
		key->column = bf_column(layout, column->varattno);
		key->column_type = getBaseType(column->vartype);
	}
	else
		key->varlena_inputs = bf_varlena_inputs(expression, layout);
	return key;
}

bool
bf_compute_keys(KeyExpression *key, Batch *batch, const OffsetNumber *rows,
				int nrows, ColumnValues *values, bool *is_unknown)
{
	const KeyShortcut *shortcut = key->shortcut;
	bool has_unknown = false;

	values->has_nulls = false;
	if (shortcut != NULL)
		bf_read_column(key->column, batch, rows, nrows, values);
	else
		bf_flag_toasted_inputs(key->varlena_inputs, batch, rows, nrows,
							   is_unknown);
	if (!values->has_nulls)
		memset(values->isnull, 0, nrows);

	for (int i = 0; i < nrows; i++)
	{
		Datum *value = &values->datums[i];
		KeyState state = KEY_NULL;

		if (shortcut == NULL)
			state = is_unknown[i] ? KEY_UNKNOWN
								  : bf_compute_key(key, batch, rows[i], value);
		else if (!values->isnull[i])
			state = shortcut->convert(key, batch, rows[i], value);
		values->has_nulls |= values->isnull[i] = state == KEY_NULL;
		has_unknown |= is_unknown[i] = state == KEY_UNKNOWN;
	}
	batch->test_cost += (int64) nrows * key->cost;
	return has_unknown;
}
