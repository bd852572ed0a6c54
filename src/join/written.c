/*
 * written.c
 *	  Supplies a probe with the filter of a hand-written "key <@ filter".
 */
#include "postgres.h"

#include "executor/executor.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "join/plan_tree.h"
#include "join/written.h"
#include "type/value.h"

typedef struct WrittenFilter
{
	MembershipTest *test;
	BfSignature key_class;
	ExprState *expression;
	MemoryContext context; /* of the evaluated operands */
	bool is_evaluated;
	bool is_usable;
	KeySet set;
} WrittenFilter;

Probe *
bf_written_probe(MembershipTest *test, TupleDesc descriptor,
				 ExprContext *expression_context)
{
	Probe *probe = bf_new_probe(list_length(test->parts), expression_context);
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
	written->set.header.form = KEYSET_BLOOM;
	written->set.holds_integers =
		!test->is_row && probe->parts[0].coder.hasher == NULL;
	probe->is_row = test->is_row;
	probe->written = written;
	return probe;
}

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
evaluate(Probe *probe)
{
	WrittenFilter *written = probe->written;
	BfFilter *filter = &written->set.bloom;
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

	written->set.header.size = bf_cell_bytes(filter);
	written->is_usable =
		!bf_signature_has_keys(filter->signature) ||
		bf_signature_equal(filter->signature, written->key_class);
	written->is_evaluated = true;
}

const KeySet *
bf_written_result(Probe *probe)
{
	WrittenFilter *written = probe->written;
	MembershipTest *test = written->test;

	if (!written->is_evaluated)
	{
		/* Earlier quals may reject every row, and the sub-select never run. */
		if (!test->is_first &&
			(is_pending(test->filter, probe->expression_context) ||
			 is_pending(test->key, probe->expression_context)))
			return NULL;
		evaluate(probe);
	}
	return written->is_usable ? &written->set : NULL;
}

void
bf_written_reset(Probe *probe)
{
	probe->written->is_evaluated = false;
}

Node *
bf_written_key(const Probe *probe)
{
	return probe->written->test->key;
}
