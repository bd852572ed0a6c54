/*
 * comparison_shape.c
 *	  Recognises the comparisons that can be made in batches.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "scan/comparison_shape.h"
#include "scan/operand.h"
#include "scan/operators.h"
#include "scan/plan_nodes.h"

static bool
is_integer_type(Oid type)
{
	return type == INT2OID || type == INT4OID || type == INT8OID;
}

/* Do the operator's inputs count in the same unit, as signed integers? */
static bool
compares_integers(Oid opno)
{
	Oid left;
	Oid right;

	op_input_types(opno, &left, &right);
	if (is_integer_type(left))
		return is_integer_type(right);
	return left == right && (left == DATEOID || left == TIMEOID ||
							 left == TIMESTAMPOID || left == TIMESTAMPTZOID);
}

static bool
is_like(Oid function)
{
	return function == F_TEXTLIKE || function == F_TEXTNLIKE ||
		   function == F_BPCHARLIKE || function == F_BPCHARNLIKE;
}

static ComparisonMethod
choose_method(const ComparisonShape *shape, Oid opno)
{
	/* A list can be searched if it is that of IN or NOT IN. */
	if (shape->outcomes == 0 ||
		(shape->is_list &&
		 shape->outcomes != (shape->needs_all ? OUTCOME_LESS | OUTCOME_GREATER
											  : OUTCOME_EQUAL)))
		return COMPARE_BY_FUNCTION;
	if (compares_integers(opno))
		return COMPARE_INTEGERS;
	if (IsA(shape->other, Var))
		return COMPARE_BY_FUNCTION;
	switch (shape->function)
	{
		case F_BYTEAEQ:
		case F_BYTEANE:
			return COMPARE_BYTES;
		case F_TEXTEQ:
		case F_TEXTNE:
			return bf_collation_is_bytewise(shape->collation)
					   ? COMPARE_BYTES
					   : COMPARE_BY_FUNCTION;
		case F_BPCHAREQ:
		case F_BPCHARNE:
			return bf_collation_is_bytewise(shape->collation)
					   ? COMPARE_PADDED
					   : COMPARE_BY_FUNCTION;
		default:
			return COMPARE_BY_FUNCTION;
	}
}

/* Finds the column and the other side among an operator's arguments. */
static bool
match_arguments(List *args, ComparisonShape *shape)
{
	Var *other_column;

	if (list_length(args) != 2)
		return false;
	shape->column_is_right = bf_as_column(linitial(args)) == NULL;
	shape->column = bf_as_column(list_nth(args, shape->column_is_right));
	shape->other = list_nth(args, !shape->column_is_right);
	if (shape->column == NULL || (shape->is_list && shape->column_is_right))
		return false;

	other_column = bf_as_column(shape->other);
	if (other_column == NULL)
		return bf_is_operand(shape->other);
	shape->other = (Node *) other_column;
	return !shape->is_list;
}

static int
mirror_outcomes(int outcomes)
{
	return (outcomes & OUTCOME_EQUAL) |
		   (outcomes & OUTCOME_LESS ? OUTCOME_GREATER : 0) |
		   (outcomes & OUTCOME_GREATER ? OUTCOME_LESS : 0);
}

bool
bf_match_comparison(Node *qual, ComparisonShape *shape)
{
	bool server_hashes_list = false;
	List *args;
	Oid opno;

	*shape = (ComparisonShape){.is_list = IsA(qual, ScalarArrayOpExpr)};
	if (shape->is_list)
	{
		ScalarArrayOpExpr *operation = (ScalarArrayOpExpr *) qual;

		opno = operation->opno;
		args = operation->args;
		shape->collation = operation->inputcollid;
		shape->needs_all = !operation->useOr;
		server_hashes_list = OidIsValid(operation->hashfuncid);
	}
	else if (IsA(qual, OpExpr))
	{
		opno = ((OpExpr *) qual)->opno;
		args = ((OpExpr *) qual)->args;
		shape->collation = ((OpExpr *) qual)->inputcollid;
	}
	else
		return false;

	if (!match_arguments(args, shape))
		return false;
	shape->function = get_opcode(opno);
	if (is_like(shape->function))
	{
		/* It can fail on a bad pattern, so the pattern must be seen first. */
		shape->method = COMPARE_PATTERN;
		return !shape->column_is_right && !IsA(shape->other, Var) &&
			   bf_collation_is_bytewise(shape->collation);
	}
	if (!bf_operator_cannot_fail(opno, shape->collation) ||
		!func_strict(shape->function))
		return false;

	shape->outcomes = bf_operator_outcomes(opno);
	if (shape->column_is_right)
		shape->outcomes = mirror_outcomes(shape->outcomes);
	shape->method = choose_method(shape, opno);

	/* Trying each element would be far slower than the server's hash table. */
	return !(server_hashes_list && shape->method == COMPARE_BY_FUNCTION);
}
