/*
 * predicate.c
 *	  A scan's plain quals, as filters.
 *
 * A predicate is a tree of AND and OR over comparisons and over tests for NULL,
 * true and false.  The planner has pushed each NOT down to the leaves.  So
 * there is no need to tell false from NULL: each node keeps the rows for which
 * it is true, and those that it is in doubt about.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/nodeFuncs.h"

#include "scan/comparison.h"
#include "scan/costs.h"
#include "scan/plan_nodes.h"
#include "scan/predicate.h"
#include "settings.h"

/* What a column can hold, for a truth test.  The values are bits of a mask. */
enum Truth
{
	TRUTH_FALSE = 1,
	TRUTH_TRUE = 2, /* or any value that is not zero */
	TRUTH_NULL = 4
};

typedef enum PredicateKind
{
	PREDICATE_AND,
	PREDICATE_OR,
	PREDICATE_TRUTH,
	PREDICATE_COMPARISON
} PredicateKind;

typedef struct Predicate
{
	PredicateKind kind;
	List *terms;	/* of an AND or an OR */
	Column *column; /* of a truth test, with the truths that pass */
	int truths;
	Comparison *comparison;

	/*
	 * The column on which it can share a filter, or 0.  A filter waits for all
	 * its operands, so a comparison whose operand may be late stays apart.
	 */
	AttrNumber shareable_column;
} Predicate;

typedef struct PredicateFilter
{
	ScanFilter base;
	Predicate root;			  /* an AND of the quals */
	List *comparisons;		  /* all those in the tree */
	AttrNumber shared_column; /* on which more quals may join it, or 0 */
} PredicateFilter;

/* Returns the column that the qual tests for NULL, true or false, or NULL. */
static Var *
match_truth_test(Node *qual, int *truths)
{
	static const int by_test[] = {
		[IS_TRUE] = TRUTH_TRUE,	   [IS_NOT_TRUE] = TRUTH_FALSE | TRUTH_NULL,
		[IS_FALSE] = TRUTH_FALSE,  [IS_NOT_FALSE] = TRUTH_TRUE | TRUTH_NULL,
		[IS_UNKNOWN] = TRUTH_NULL, [IS_NOT_UNKNOWN] = TRUTH_FALSE | TRUTH_TRUE,
	};

	if (IsA(qual, NullTest))
	{
		NullTest *test = (NullTest *) qual;

		*truths = by_test[test->nulltesttype == IS_NULL ? IS_UNKNOWN
														: IS_NOT_UNKNOWN];
		return test->argisrow ? NULL : bf_as_column((Node *) test->arg);
	}
	if (IsA(qual, BooleanTest))
	{
		*truths = by_test[((BooleanTest *) qual)->booltesttype];
		return bf_as_column((Node *) ((BooleanTest *) qual)->arg);
	}
	*truths = is_notclause(qual) ? TRUTH_FALSE : TRUTH_TRUE;
	return bf_as_column(is_notclause(qual) ? (Node *) get_notclausearg(qual)
										   : qual);
}

/* Inside an OR, the server may never evaluate an operand, so nor may we. */
static bool
is_predicate(Node *qual, bool is_nested)
{
	ComparisonShape shape;
	int truths;
	ListCell *cell;

	check_stack_depth();
	if (match_truth_test(qual, &truths) != NULL)
		return true;
	if (bf_match_comparison(qual, &shape))
		return !is_nested || IsA(shape.other, Var) ||
			   bf_is_plain_operand(shape.other);
	if (!is_andclause(qual) && !is_orclause(qual))
		return false;
	foreach(cell, ((BoolExpr *) qual)->args)
	{
		if (!is_predicate(lfirst(cell), true))
			return false;
	}
	return true;
}

bool
bf_is_predicate(Node *qual)
{
	return bf_uses(MECHANISM_BATCHED_QUALS) && is_predicate(qual, false);
}

static int test_predicate(const Predicate *predicate, Batch *batch,
						  OffsetNumber *rows, int nrows);

static int
test_truth(const Predicate *predicate, Batch *batch, OffsetNumber *rows,
		   int nrows)
{
	ColumnValues values;
	int nkept = 0;

	bf_read_column(predicate->column, batch, rows, nrows, &values);
	for (int i = 0; i < nrows; i++)
	{
		int truth = bf_is_null(&values, i)	? TRUTH_NULL
					: values.datums[i] != 0 ? TRUTH_TRUE
											: TRUTH_FALSE;

		rows[nkept] = rows[i];
		nkept += (predicate->truths & truth) != 0;
	}
	return nkept;
}

/* Copies the rows whose flag is as given, and returns their number. */
static int
select_rows(const OffsetNumber *rows, int nrows, const bool *flags, bool wanted,
			OffsetNumber *selected)
{
	int count = 0;

	for (int i = 0; i < nrows; i++)
	{
		selected[count] = rows[i];
		count += flags[rows[i]] == wanted;
	}
	return count;
}

/* Each term sees only the rows that no earlier one has kept. */
static int
test_any_term(List *terms, Batch *batch, OffsetNumber *rows, int nrows)
{
	bool is_kept[BF_ROW_NUMBERS] = {0};
	OffsetNumber open[BF_BATCH] = {0};
	ListCell *cell;

	check_stack_depth();
	foreach(cell, terms)
	{
		int nopen = select_rows(rows, nrows, is_kept, false, open);

		CHECK_FOR_INTERRUPTS();
		if (nopen == 0)
			break;
		batch->test_cost += BF_BATCH_COST + nrows;
		nopen = test_predicate(lfirst(cell), batch, open, nopen);
		for (int i = 0; i < nopen; i++)
			is_kept[open[i]] = true;
	}
	return select_rows(rows, nrows, is_kept, true, rows);
}

static int
test_predicate(const Predicate *predicate, Batch *batch, OffsetNumber *rows,
			   int nrows)
{
	switch (predicate->kind)
	{
		case PREDICATE_AND:
			for (int i = 0; i < list_length(predicate->terms) && nrows > 0; i++)
				nrows = test_predicate(list_nth(predicate->terms, i), batch,
									   rows, nrows);
			return nrows;
		case PREDICATE_OR:
			return test_any_term(predicate->terms, batch, rows, nrows);
		case PREDICATE_TRUTH:
			return test_truth(predicate, batch, rows, nrows);
		case PREDICATE_COMPARISON:
			return bf_test_comparison(predicate->comparison, batch, rows,
									  nrows);
	}
	pg_unreachable();
}

static bool
predicate_prepare(ScanFilter *filter, Batch *batch, OffsetNumber next_row)
{
	ListCell *cell;

	foreach(cell, ((PredicateFilter *) filter)->comparisons)
	{
		if (!bf_prepare_comparison(lfirst(cell), batch, next_row))
			return false;
	}
	return true;
}

static int
predicate_test(ScanFilter *filter, Batch *batch, OffsetNumber *rows, int nrows)
{
	return test_predicate(&((PredicateFilter *) filter)->root, batch, rows,
						  nrows);
}

static void
predicate_restart(ScanFilter *filter, const Bitmapset *changed)
{
	ListCell *cell;

	foreach(cell, ((PredicateFilter *) filter)->comparisons)
		bf_restart_comparison(lfirst(cell), changed);
}

static void
predicate_finish(ScanFilter *filter)
{
	ListCell *cell;

	foreach(cell, ((PredicateFilter *) filter)->comparisons)
		bf_finish_comparison(lfirst(cell));
}

static const ScanFilterOps predicate_ops = {
	.prepare = predicate_prepare,
	.test = predicate_test,
	.restart = predicate_restart,
	.finish = predicate_finish,
};

/* Also adds each comparison in the tree to the list. */
static Predicate *
make_predicate(List **comparisons, Node *qual, RowLayout *layout,
			   List *earlier_quals, ExprContext *expression_context)
{
	Predicate *predicate = palloc0(sizeof(Predicate));
	Var *column = match_truth_test(qual, &predicate->truths);
	ComparisonShape shape;
	ListCell *cell;

	check_stack_depth();
	if (column != NULL)
	{
		predicate->kind = PREDICATE_TRUTH;
		predicate->column = bf_column(layout, column->varattno);
	}
	else if (bf_match_comparison(qual, &shape))
	{
		predicate->kind = PREDICATE_COMPARISON;
		predicate->comparison =
			bf_comparison(&shape, layout, earlier_quals, expression_context);
		*comparisons = lappend(*comparisons, predicate->comparison);
		if (bf_is_ready_operand(shape.other))
			predicate->shareable_column = shape.column->varattno;
	}
	else
	{
		predicate->kind = is_orclause(qual) ? PREDICATE_OR : PREDICATE_AND;
		foreach(cell, castNode(BoolExpr, qual)->args)
			predicate->terms =
				lappend(predicate->terms,
						make_predicate(comparisons, lfirst(cell), layout,
									   earlier_quals, expression_context));
	}
	return predicate;
}

static PredicateFilter *
find_shared_filter(List *filters, FilterRole role, AttrNumber column)
{
	ListCell *cell;

	foreach(cell, filters)
	{
		ScanFilter *filter = lfirst(cell);

		if (filter->ops == &predicate_ops && filter->role == role &&
			((PredicateFilter *) filter)->shared_column == column)
			return (PredicateFilter *) filter;
	}
	return NULL;
}

List *
bf_add_predicate(List *filters, Node *qual, FilterRole role, RowLayout *layout,
				 List *earlier_quals, ExprContext *expression_context)
{
	List *comparisons = NIL;
	Predicate *predicate = make_predicate(&comparisons, qual, layout,
										  earlier_quals, expression_context);
	AttrNumber column = predicate->shareable_column;
	PredicateFilter *filter =
		column != 0 ? find_shared_filter(filters, role, column) : NULL;

	Assert(bf_is_predicate(qual));
	if (filter == NULL)
	{
		filter = palloc0(sizeof(PredicateFilter));
		filter->base.ops = &predicate_ops;
		filter->base.role = role;
		filter->root.kind = PREDICATE_AND;
		filter->shared_column = column;
		filters = lappend(filters, filter);
	}
	filter->base.quals = lappend(filter->base.quals, qual);
	filter->root.terms = lappend(filter->root.terms, predicate);
	filter->comparisons = list_concat(filter->comparisons, comparisons);
	return filters;
}
