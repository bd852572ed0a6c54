/*
 * comparison_shape.h
 *	  Recognises the comparisons that can be made in batches.
 */
#ifndef BF_COMPARISON_SHAPE_H
#define BF_COMPARISON_SHAPE_H

#include "nodes/primnodes.h"

typedef enum ComparisonMethod
{
	COMPARE_INTEGERS, /* also dates and times */
	COMPARE_BYTES,	  /* for equality: text or bytea */
	COMPARE_PADDED,	  /* the same without trailing blanks: char(n) */
	COMPARE_PATTERN,  /* LIKE, by its function */
	COMPARE_BY_FUNCTION
} ComparisonMethod;

/* "column op other", "other op column" or "column op ANY/ALL (other)". */
typedef struct ComparisonShape
{
	Var *column;
	Node *other; /* a Var, or an operand */
	bool column_is_right;
	bool is_list;
	bool needs_all; /* of the list, rather than any */
	ComparisonMethod method;
	int outcomes; /* that pass, as "column op other"; 0 if by a function */
	Oid function;
	Oid collation;
} ComparisonShape;

/*
 * Returns false unless the qual is a comparison that is strict and cannot fail.
 * The shape points into the qual.
 */
extern bool bf_match_comparison(Node *qual, ComparisonShape *shape);

#endif /* BF_COMPARISON_SHAPE_H */
