/*
 * user_filter.c
 *	  Supplies a probe with the filter of a hand-written "key <@ filter".
 */
#include "postgres.h"

#include "executor/executor.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "scan/plan_nodes.h"
#include "scan/user_filter.h"
#include "type/value.h"

typedef struct WrittenFilter
{
	MembershipTest *test;
	BfSignature key_class;
	ExprState *expression;
	MemoryContext context; /* of the evaluated operands */
	bool is_evaluated;
	bool is_usable;
	bool holds_integers;
	BfFilter view;
} WrittenFilter;

/* Is it the result of a sub-select that nothing has needed yet? */
static bool
is_pending(Node *expression, void *context)
{
	Param *parameter = (Param *) expression;

	if (expression == NULL)
		return false;
	if (IsA(expression, Param) && parameter->paramkind == PARAM_EXEC)
		return ((ExprContext *) context)
				   ->ecxt_param_exec_vals[parameter->paramid]
				   .execPlan != NULL;
	return expression_tree_walker(expression, is_pending, context);
}

static void
evaluate(ScanFilter *probe)
{
	WrittenFilter *written = probe->source;
	BfFilter *filter = &written->view;
	MemoryContext caller = MemoryContextSwitchTo(written->context);
	bool isnull;
	Datum value;

	MemoryContextReset(written->context);
	for (int i = 0; i < probe->nparts; i++)
	{
		ProbePart *part = &probe->parts[i];

		if (part->expression != NULL)
			part->value = ExecEvalExpr(
				part->expression, probe->expression_context, &part->isnull);
	}
	value =
		ExecEvalExpr(written->expression, probe->expression_context, &isnull);
	if (isnull)
		bf_init(filter, BF_KIND_BITS, 0);
	else
		bf_value_open(value, filter);
	MemoryContextSwitchTo(caller);

	written->is_usable =
		!bf_signature_has_keys(filter->signature) ||
		bf_signature_equal(filter->signature, written->key_class);
	written->is_evaluated = true;
}

static bool
user_filter_prepare(ScanFilter *probe)
{
	WrittenFilter *written = probe->source;
	MembershipTest *test = written->test;

	if (!written->is_evaluated)
	{
		/* Earlier quals may reject every row, and the sub-select never run. */
		if (!test->is_first &&
			(is_pending(test->filter, probe->expression_context) ||
			 is_pending(test->key, probe->expression_context)))
			return false;
		evaluate(probe);
	}
	return written->is_usable;
}

static int
user_filter_look_up(ScanFilter *probe, uint64 *codes, int ncodes, uint16 *hits)
{
	WrittenFilter *written = probe->source;

	probe->statistics.form = 2;
	probe->statistics.max_size =
		Max(probe->statistics.max_size, bf_cell_bytes(&written->view));
	for (int i = 0; written->holds_integers && i < ncodes; i++)
		codes[i] = bf_hash_word(codes[i]);
	return bf_probe(&written->view, codes, ncodes, hits);
}

static void
user_filter_restart(ScanFilter *probe)
{
	((WrittenFilter *) probe->source)->is_evaluated = false;
}

static const ScanFilterOps ops = {user_filter_prepare, user_filter_look_up,
								  user_filter_restart};

ScanFilter *
bf_written_probe(MembershipTest *test, TupleDesc descriptor,
				 ExprContext *expression_context)
{
	ScanFilter *probe =
		bf_new_probe(list_length(test->parts), expression_context);
	WrittenFilter *written = palloc0(sizeof(WrittenFilter));
	Oid *types = palloc(probe->nparts * sizeof(Oid));
	Oid *collations = palloc0(probe->nparts * sizeof(Oid));
	KeyHasher *whole;

	for (int i = 0; i < probe->nparts; i++)
	{
		ProbePart *part = &probe->parts[i];
		Node *expression = list_nth(test->parts, i);
		Var *var = (Var *) bf_strip_relabel(expression);

		types[i] = getBaseType(exprType(expression));
		part->coder = bf_stored_coder(types[i]);
		if (IsA(var, Var))
			bf_probe_use_column(part, descriptor, var->varattno, true);
		else
			part->expression = ExecInitExpr((Expr *) expression, NULL);
		probe->cost += part->coder.cost;
	}
	whole = test->is_row ? bf_parts_hasher(probe->nparts, types, collations)
						 : bf_key_hasher(types[0], InvalidOid);

	written->test = test;
	written->key_class = whole->signature;
	written->expression = ExecInitExpr((Expr *) test->filter, NULL);
	written->context = AllocSetContextCreate(
		CurrentMemoryContext, "BloomScan filter", ALLOCSET_SMALL_SIZES);
	written->holds_integers =
		!test->is_row && probe->parts[0].coder.hasher == NULL;
	probe->is_row = test->is_row;
	probe->ops = &ops;
	probe->source = written;
	probe->key = test->key;
	return probe;
}
