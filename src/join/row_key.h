/*
 * row_key.h
 *	  Codes a key that the server computes, one row at a time.
 */
#ifndef BF_ROW_KEY_H
#define BF_ROW_KEY_H

#include "executor/executor.h"

#include "join/join_coder.h"

typedef struct RowKey
{
	List *parts; /* ExprStates */
	Coder *coders;
	int cost; /* for each row */
} RowKey;

/* There is one expression for each equality, and none of them can fail. */
extern RowKey bf_row_key(List *equalities, List *expressions, KeySide side);

/* Returns false if some part is NULL.  Leaks into the context's row memory. */
extern bool bf_code_row(const RowKey *key, ExprContext *context, uint64 *code);

#endif /* BF_ROW_KEY_H */
