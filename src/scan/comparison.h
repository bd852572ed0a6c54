/*
 * comparison.h
 *	  Compares a batch's column with a value, a list or another column.
 */
#ifndef BF_COMPARISON_H
#define BF_COMPARISON_H

#include "scan/columns.h"
#include "scan/comparison_shape.h"
#include "scan/operand.h"

typedef struct Comparison Comparison;

/* The last two arguments are as for bf_operand(). */
extern Comparison *bf_comparison(const ComparisonShape *shape,
								 RowLayout *layout, List *earlier_quals,
								 ExprContext *expression_context);

/* These are as the operations of a ScanFilter. */
extern bool bf_prepare_comparison(Comparison *comparison, Batch *batch,
								  OffsetNumber next_row);
extern int bf_test_comparison(Comparison *comparison, Batch *batch,
							  OffsetNumber *rows, int nrows);
extern void bf_restart_comparison(Comparison *comparison,
								  const Bitmapset *changed);
extern void bf_finish_comparison(Comparison *comparison);

#endif /* BF_COMPARISON_H */
