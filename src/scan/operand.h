/*
 * operand.h
 *	  A value that is the same for every row of a scan.
 */
#ifndef BF_OPERAND_H
#define BF_OPERAND_H

#include "nodes/execnodes.h"

#include "scan/batch.h"

typedef struct Operand
{
	bool is_known;
	Datum value;
	bool isnull;

	/* Holds the value and what is derived from it, until it is forgotten. */
	MemoryContext context;

	/* The rest is private. */
	Node *expression;
	ExprState *state;
	Bitmapset *parameters; /* the PARAM_EXEC ones that it reads */
	List *earlier_quals;
	ExprState *earlier_state;
	ExprContext *expression_context;
} Operand;

/* Does the expression have one value for a whole scan? */
extern bool bf_is_operand(Node *expression);

/* Is it a constant or a parameter, which takes no evaluating? */
extern bool bf_is_plain_operand(Node *expression);

/* The same, and known from the start: not the result of a sub-select. */
extern bool bf_is_ready_operand(Node *expression);

/*
 * Unless the operand is plain, the server must be sure to evaluate it for a row
 * that passes the earlier quals.  So it may not be inside an OR.
 */
extern Operand *bf_operand(Node *expression, List *earlier_quals,
						   ExprContext *expression_context);

/*
 * Makes the value known, and returns true, if that cannot raise an error that
 * the server's own scan would not.  next_row is as for a filter's prepare().
 */
extern bool bf_evaluate_operand(Operand *operand, Batch *batch,
								OffsetNumber next_row);

/* Forgets the value if it depends on one of these parameters. */
extern void bf_restart_operand(Operand *operand, const Bitmapset *changed);

#endif /* BF_OPERAND_H */
