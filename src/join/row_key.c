/*
 * row_key.c
 *	  Codes a key that the server computes, one row at a time.
 */
#include "postgres.h"

#include "join/row_key.h"

RowKey
bf_row_key(List *equalities, List *expressions, KeySide side)
{
	RowKey key = {ExecInitExprList(expressions, NULL),
				  palloc(list_length(equalities) * sizeof(Coder)),
				  (int) bf_coding_cost(equalities, expressions, side)};

	Assert(list_length(expressions) == list_length(equalities));
	for (int i = 0; i < list_length(equalities); i++)
		key.coders[i] = bf_join_coder(list_nth(equalities, i), side);
	return key;
}

bool
bf_code_row(const RowKey *key, ExprContext *context, uint64 *code)
{
	MemoryContext caller =
		MemoryContextSwitchTo(context->ecxt_per_tuple_memory);
	int nparts = list_length(key->parts);
	bool isnull = false;

	*code = 0;
	for (int i = 0; i < nparts && !isnull; i++)
	{
		Datum value = ExecEvalExpr(list_nth(key->parts, i), context, &isnull);
		uint64 part = isnull ? 0 : bf_code(&key->coders[i], value);

		*code = nparts == 1
					? part
					: bf_fold_code(*code, &key->coders[i], part, isnull);
	}
	MemoryContextSwitchTo(caller);
	return !isnull;
}
