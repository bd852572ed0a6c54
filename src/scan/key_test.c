/*
 * key_test.c
 *	  Tests a batch's keys against a set, for joins and users' filters alike.
 */
#include "postgres.h"

#include "scan/key_test.h"

#define FOLD_COST 3

/* What is known of a row apart from its code.  The higher value prevails. */
typedef enum Verdict
{
	VERDICT_OPEN,
	VERDICT_KEEP,
	VERDICT_DROP
} Verdict;

typedef struct Verdicts
{
	int nrows;
	bool has_any;
	uint8 by_index[BF_BATCH]; /* set only if has_any */
} Verdicts;

static void
give_verdict(Verdicts *verdicts, int index, Verdict verdict)
{
	if (!verdicts->has_any)
		memset(verdicts->by_index, VERDICT_OPEN, verdicts->nrows);
	verdicts->has_any = true;
	verdicts->by_index[index] = Max(verdicts->by_index[index], verdict);
}

/* Returns false for a value that is toasted, or that its hasher gave up on. */
static inline bool
try_coding(const Coder *coder, Datum value, int64 *code)
{
	if (coder->type_length == -1 && bf_is_toasted(value))
		return false;
	*code = (int64) bf_code(coder, value);
	if (likely(coder->hasher == NULL || !coder->hasher->has_failed))
		return true;
	coder->hasher->has_failed = false;
	return false;
}

static void
repeat_operand(const Operand *operand, int nrows, ColumnValues *values)
{
	Assert(operand->is_known);
	values->has_nulls = operand->isnull;
	for (int i = 0; i < nrows; i++)
	{
		values->datums[i] = operand->value;
		values->isnull[i] = operand->isnull;
	}
}

/* Reads one part of each row's key, and leaves its codes in integers[]. */
static void
code_part(const KeyPart *part, Batch *batch, const OffsetNumber *rows,
		  Verdicts *verdicts, ColumnValues *values)
{
	const Coder *coder = &part->coder;
	int nrows = verdicts->nrows;
	size_t total_size = 0;
	bool has_unknown = false;
	bool is_unknown[BF_BATCH];

	if (part->expression != NULL)
		has_unknown = bf_compute_keys(part->expression, batch, rows, nrows,
									  values, is_unknown);
	else if (part->operand != NULL)
		repeat_operand(part->operand, nrows, values);
	else if (coder->hasher != NULL)
		bf_read_column(part->column, batch, rows, nrows, values);
	else
	{
		bf_read_integers(part->column, batch, rows, nrows, values);
		return;
	}

	/* Backward, since a code may be wider than the datum that it replaces. */
	for (int i = nrows - 1; i >= 0; i--)
	{
		Datum value = values->datums[i];

		values->integers[i] = 0;
		if (bf_is_null(values, i))
			continue;
		if ((has_unknown && is_unknown[i]) ||
			!try_coding(coder, value, &values->integers[i]))
		{
			give_verdict(verdicts, i, VERDICT_KEEP);
			batch->has_doubt = true;
			continue;
		}
		if (coder->type_length == -1)
			total_size += VARSIZE_ANY(DatumGetPointer(value));
	}
	batch->test_cost += nrows * bf_code_cost(coder, total_size / nrows);
}

static void
fold_part(const KeyPart *part, const ColumnValues *values, int nrows,
		  uint64 *codes)
{
	for (int i = 0; i < nrows; i++)
		codes[i] = bf_fold_code(codes[i], &part->coder, values->integers[i],
								bf_is_null(values, i));
}

/*
 * Rewrites the hits so that they obey the verdicts, and returns their
 * number.
 */
static int
apply_verdicts(Verdicts *verdicts, uint16 *hits, int nhits)
{
	for (int i = 0; i < nhits; i++)
		give_verdict(verdicts, hits[i], VERDICT_KEEP);
	nhits = 0;
	for (int i = 0; i < verdicts->nrows; i++)
	{
		hits[nhits] = (uint16) i;
		nhits += verdicts->by_index[i] == VERDICT_KEEP;
	}
	return nhits;
}

/* Returns the rows' codes, which are in one of the last two arguments. */
static inline uint64 *
code_rows(const KeyTest *test, Batch *batch, const OffsetNumber *rows,
		  int nrows, Verdicts *verdicts, ColumnValues *values,
		  uint64 *row_codes)
{
	Assert(nrows > 0 && nrows <= BF_BATCH);
	Assert(test->is_row || test->nparts == 1);
	verdicts->nrows = nrows;
	verdicts->has_any = false;
	if (test->is_row)
	{
		memset(row_codes, 0, nrows * sizeof(uint64));
		batch->test_cost += (int64) nrows * test->nparts * FOLD_COST;
	}
	for (const KeyPart *part = test->parts; part < test->parts + test->nparts;
		 part++)
	{
		code_part(part, batch, rows, verdicts, values);
		for (int i = 0; values->has_nulls && !test->null_is_value && i < nrows;
			 i++)
		{
			if (values->isnull[i])
				give_verdict(verdicts, i, VERDICT_DROP);
		}
		if (test->is_row)
			fold_part(part, values, nrows, row_codes);
	}
	return test->is_row ? row_codes : (uint64 *) values->integers;
}

int
bf_test_keys(const KeyTest *test, const void *set, Batch *batch,
			 OffsetNumber *rows, int nrows)
{
	ColumnValues values;
	Verdicts verdicts;
	uint64 row_codes[BF_BATCH];
	uint16 hits[BF_BATCH];
	uint64 *codes =
		code_rows(test, batch, rows, nrows, &verdicts, &values, row_codes);
	int nhits = test->look_up(set, codes, nrows, hits);

	if (verdicts.has_any)
		nhits = apply_verdicts(&verdicts, hits, nhits);
	for (int i = 0; i < nhits; i++)
		rows[i] = rows[hits[i]];
	return nhits;
}

int
bf_code_keys(const KeyTest *test, Batch *batch, const OffsetNumber *rows,
			 int nrows, uint64 *codes)
{
	ColumnValues values;
	Verdicts verdicts;
	const uint64 *all =
		code_rows(test, batch, rows, nrows, &verdicts, &values, codes);
	int ncodes = 0;

	for (int i = 0; i < nrows; i++)
	{
		/* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign) */
		codes[ncodes] = all[i];
		ncodes += !verdicts.has_any || verdicts.by_index[i] == VERDICT_OPEN;
	}
	return ncodes;
}

void
bf_read_key_part(const KeyPart *part, Batch *batch, const OffsetNumber *rows,
				 int nrows, ColumnValues *values)
{
	bool is_unknown[BF_BATCH];

	Assert(part->operand == NULL);
	if (part->column != NULL)
		bf_read_column(part->column, batch, rows, nrows, values);
	else if (bf_compute_keys(part->expression, batch, rows, nrows, values,
							 is_unknown))
		elog(ERROR, "could not compute a join key a second time");
}
