/*
 * key_expression.h
 *	  Computes a key that is an expression, for a batch of rows.
 */
#ifndef BF_KEY_EXPRESSION_H
#define BF_KEY_EXPRESSION_H

#include "scan/key_shortcut.h"

/* Can it be computed quickly, and without any risk of an error? */
extern bool bf_has_key_shortcut(Node *expression);

/* What the server spends on computing it for a row, at a high guess. */
extern int bf_server_key_cost(Node *expression);

/* The same for us.  0 for a plain column. */
extern int bf_key_cost(Node *expression);

/*
 * Fetching a toasted value can cost more than all that a filter saves, so no
 * expression is computed for a row that has one among these Columns.
 */
extern List *bf_varlena_inputs(Node *expression, RowLayout *layout);
extern void bf_flag_toasted_inputs(List *columns, Batch *batch,
								   const OffsetNumber *rows, int nrows,
								   bool *is_toasted);

/* Its Vars stand for the layout's columns, whatever their varno. */
extern KeyExpression *bf_key_expression(Node *expression, RowLayout *layout,
										ExprContext *expression_context);

/*
 * Fills the values as bf_read_column() would.  Returns whether some keys could
 * not be computed, and if so, flags them in is_unknown[].
 */
extern bool bf_compute_keys(KeyExpression *key, Batch *batch,
							const OffsetNumber *rows, int nrows,
							ColumnValues *values, bool *is_unknown);

#endif /* BF_KEY_EXPRESSION_H */
