/*
 * key_test.h
 *	  Tests a batch's keys against a set, for joins and users' filters alike.
 */
#ifndef BF_KEY_TEST_H
#define BF_KEY_TEST_H

#include "scan/coder.h"
#include "scan/key_expression.h"
#include "scan/operand.h"

typedef struct KeyPart
{
	/* One of these is set.  An operand is known by the time of a test. */
	Column *column;
	KeyExpression *expression;
	Operand *operand;

	Coder coder;
} KeyPart;

/*
 * Writes the positions of the codes that the set may hold to hits[], in order,
 * and returns their number.  It may overwrite the codes.
 */
typedef int (*SetLookup)(const void *set, uint64 *codes, int ncodes,
						 uint16 *hits);

typedef struct KeyTest
{
	int nparts;
	KeyPart *parts;
	bool is_row;		/* the parts' codes are folded, even if there is one */
	bool null_is_value; /* as in a stored row; otherwise it matches nothing */
	SetLookup look_up;
} KeyTest;

/* As a ScanFilter's test().  The caller adds the cost of the look-ups. */
extern int bf_test_keys(const KeyTest *test, const void *set, Batch *batch,
						OffsetNumber *rows, int nrows);

/*
 * Writes the codes of the keys that have no NULL, and returns their number.
 * If the batch then reports a doubt, some are missing.
 */
extern int bf_code_keys(const KeyTest *test, Batch *batch,
						const OffsetNumber *rows, int nrows, uint64 *codes);

/* Fills datums[], for rows whose keys have been coded without a doubt. */
extern void bf_read_key_part(const KeyPart *part, Batch *batch,
							 const OffsetNumber *rows, int nrows,
							 ColumnValues *values);

#endif /* BF_KEY_TEST_H */
