/*
 * key_shortcut.h
 *	  A quick way to compute one common kind of key from a single column.
 *
 * A shortcut gives the value that the server would, or admits that it cannot.
 * It never fails, so it may run on rows that the query would not have seen.
 */
#ifndef BF_KEY_SHORTCUT_H
#define BF_KEY_SHORTCUT_H

#include "executor/executor.h"
#include "utils/memutils.h"

#include "scan/columns.h"

typedef enum KeyState
{
	KEY_KNOWN,
	KEY_NULL,
	KEY_UNKNOWN
} KeyState;

/* A key that is not simply a column.  key_expression.c makes these. */
typedef struct KeyExpression
{
	Node *expression;
	ExprState *state; /* made when it is first needed */
	ExprContext *context;
	int cost;			  /* for each row; see costs.h */
	List *varlena_inputs; /* if there is no shortcut */

	/* The rest is set only if there is a shortcut. */
	const struct KeyShortcut *shortcut;
	Column *column;
	Oid column_type;
	void *memory; /* the shortcut's own, at first NULL */
} KeyExpression;

typedef struct KeyShortcut
{
	/*
	 * Returns the one column that the expression reads, if it is of our kind.
	 */
	Var *(*match)(Node *expression);

	/*
	 * Replaces the row's value of that column, which is not NULL, with its key.
	 * May leak into the current context.
	 */
	KeyState (*convert)(KeyExpression *key, Batch *batch, OffsetNumber row,
						Datum *value);
	int cost;
} KeyShortcut;

extern const KeyShortcut bf_calendar_shortcut;
extern const KeyShortcut bf_json_shortcut;
extern const KeyShortcut bf_text_shortcut;

/* Has the server compute a row's key.  Leaks into the current context. */
static inline KeyState
bf_compute_key(KeyExpression *key, Batch *batch, OffsetNumber row, Datum *value)
{
	ExprContext *context = key->context;
	bool isnull;

	if (unlikely(key->state == NULL))
	{
		MemoryContext caller =
			MemoryContextSwitchTo(GetMemoryChunkContext(key));

		key->state = ExecInitExpr((Expr *) key->expression, NULL);
		MemoryContextSwitchTo(caller);
	}
	context->ecxt_scantuple = context->ecxt_outertuple =
		batch->page != NULL ? bf_store_row(batch, row) : batch->slot;
	*value = ExecEvalExpr(key->state, context, &isnull);
	return isnull ? KEY_NULL : KEY_KNOWN;
}

#endif /* BF_KEY_SHORTCUT_H */
