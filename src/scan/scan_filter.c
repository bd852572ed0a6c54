/*
 * scan_filter.c
 *	  One filter, as a BloomScan applies it to batches of rows.
 */
#include "postgres.h"

#include "executor/executor.h"

#include "scan/plan_nodes.h"
#include "scan/scan_filter.h"

/* A probe is judged after each sample of this many rows. */
#define SAMPLE_ROWS 1024

/* Removing a row saves about 25 times what probing an integer costs. */
#define MIN_BENEFIT 0.04

/* Pauses double between these, since the rows to remove may be clustered. */
#define MIN_PAUSE_ROWS ((int64) 4 * SAMPLE_ROWS)
#define MAX_PAUSE_ROWS ((int64) 64 * SAMPLE_ROWS)

/* What is known of a row before its code is probed. */
typedef enum Verdict
{
	VERDICT_OPEN,
	VERDICT_PASS,
	VERDICT_DROP
} Verdict;

typedef struct Batch
{
	int nrows;
	uint64 codes[BF_BATCH];
	bool has_verdicts;
	uint8 verdicts[BF_BATCH]; /* set only if has_verdicts */
} Batch;

ScanFilter *
bf_new_probe(int nparts, ExprContext *expression_context)
{
	ScanFilter *probe = palloc0(sizeof(ScanFilter));

	probe->nparts = nparts;
	probe->parts = palloc0(nparts * sizeof(ProbePart));
	probe->expression_context = expression_context;
	probe->benefit = 1;
	probe->next_pause = MIN_PAUSE_ROWS;
	return probe;
}

void
bf_probe_use_column(ProbePart *part, TupleDesc descriptor, AttrNumber column,
					bool reads_pages)
{
	part->column = column;
	part->is_varlena = TupleDescAttr(descriptor, column - 1)->attlen == -1;
	if (reads_pages)
		part->heap_column = bf_heap_column(descriptor, column);
}

ProbeReadiness
bf_probe_prepare(ScanFilter *probe, int nrows)
{
	if (probe->rows_to_skip > 0)
	{
		probe->rows_to_skip -= nrows;
		return PROBE_PAUSED;
	}
	return probe->ops->prepare(probe) ? PROBE_READY : PROBE_WAITING;
}

static void
give_verdict(Batch *batch, int row, Verdict verdict)
{
	if (!batch->has_verdicts)
		memset(batch->verdicts, VERDICT_OPEN, batch->nrows);
	batch->has_verdicts = true;
	batch->verdicts[row] = Max(batch->verdicts[row], verdict);
}

/* Codes one part of each row.  A toasted value is not worth fetching twice. */
static void
code_values(const ProbePart *part, const Datum *values, const bool *isnull,
			Batch *batch, uint64 *codes)
{
	int nrows = batch->nrows;

	for (int i = 0; i < nrows; i++)
	{
		codes[i] = 0;
		if (isnull != NULL && isnull[i])
			continue;
		if (part->is_varlena &&
			(VARATT_IS_EXTERNAL(DatumGetPointer(values[i])) ||
			 VARATT_IS_COMPRESSED(DatumGetPointer(values[i]))))
			give_verdict(batch, i, VERDICT_PASS);
		else
			codes[i] = bf_code(&part->coder, values[i]);
	}
}

/* Returns whether any value is NULL, and fills isnull[] only if so. */
static bool
read_codes(const ProbePart *part, PartReader read, const void *rows,
		   Batch *batch, uint64 *codes, bool *isnull)
{
	Datum values[BF_BATCH];
	bool has_nulls = part->isnull;

	/* An integer from a tuple is a sign-extended datum, and so its own code. */
	if (part->heap_column != NULL && part->coder.hasher == NULL &&
		SIZEOF_DATUM == sizeof(uint64))
		return read(part, rows, batch->nrows, (Datum *) codes, isnull);

	if (part->column != 0)
		has_nulls = read(part, rows, batch->nrows, values, isnull);
	else
	{
		for (int i = 0; i < batch->nrows; i++)
		{
			values[i] = part->value;
			isnull[i] = part->isnull;
		}
	}
	code_values(part, values, has_nulls ? isnull : NULL, batch, codes);
	return has_nulls;
}

static void
code_part(const ScanFilter *probe, const ProbePart *part, PartReader read,
		  const void *rows, Batch *batch)
{
	bool isnull[BF_BATCH];
	uint64 codes[BF_BATCH];
	bool has_nulls = read_codes(part, read, rows, batch,
								probe->is_row ? codes : batch->codes, isnull);
	/* In a stored filter's row a NULL is a value; otherwise it never matches.
	 */
	bool null_is_value = probe->is_row && probe->key != NULL;

	for (int i = 0; has_nulls && !null_is_value && i < batch->nrows; i++)
	{
		if (isnull[i])
			give_verdict(batch, i, VERDICT_DROP);
	}
	for (int i = 0; probe->is_row && i < batch->nrows; i++)
	{
		uint64 row = part == probe->parts ? 0 : batch->codes[i];

		batch->codes[i] = has_nulls && isnull[i]
							  ? bf_hash_fold(row, BF_HASH_OF_NULL)
							  : bf_fold_code(row, &part->coder, codes[i]);
	}
}

static int
apply_verdicts(Batch *batch, uint16 *hits, int nhits)
{
	for (int i = 0; i < nhits; i++)
		batch->verdicts[hits[i]] = Max(batch->verdicts[hits[i]], VERDICT_PASS);
	nhits = 0;
	for (int row = 0; row < batch->nrows; row++)
	{
		hits[nhits] = (uint16) row;
		nhits += batch->verdicts[row] == VERDICT_PASS;
	}
	return nhits;
}

static void
judge(ScanFilter *probe, int nchecked, int nremoved)
{
	ProbeStatistics *statistics = &probe->statistics;

	statistics->nchecked += nchecked;
	statistics->nremoved += nremoved;
	probe->nsampled += nchecked;
	probe->nsampled_removed += nremoved;
	if (probe->nsampled < SAMPLE_ROWS)
		return;

	probe->benefit = (double) probe->nsampled_removed / probe->nsampled /
					 Min(probe->cost, 0.5 / MIN_BENEFIT);
	probe->nsampled = probe->nsampled_removed = 0;
	if (probe->benefit >= MIN_BENEFIT)
	{
		probe->next_pause = MIN_PAUSE_ROWS;
		return;
	}
	probe->rows_to_skip = probe->next_pause;
	probe->next_pause = Min(2 * probe->next_pause, MAX_PAUSE_ROWS);
	statistics->npauses++;
}

int
bf_probe_test(ScanFilter *probe, PartReader read, const void *rows, int nrows,
			  uint16 *hits)
{
	MemoryContext scratch = probe->expression_context->ecxt_per_tuple_memory;
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	Batch batch;
	int nhits;

	batch.nrows = nrows;
	batch.has_verdicts = false;
	for (int i = 0; i < probe->nparts; i++)
		code_part(probe, &probe->parts[i], read, rows, &batch);
	MemoryContextSwitchTo(caller);
	if (!scratch->isReset)
		MemoryContextReset(scratch);

	nhits = probe->ops->look_up(probe, batch.codes, nrows, hits);
	if (batch.has_verdicts)
		nhits = apply_verdicts(&batch, hits, nhits);
	judge(probe, nrows, nrows - nhits);
	return nhits;
}

/* One pass of a bubble sort: the order settles over a few batches. */
void
bf_sort_probes(ScanFilter **probes, int nprobes)
{
	for (int i = 1; i < nprobes; i++)
	{
		ScanFilter *probe = probes[i];

		if (probe->benefit > probes[i - 1]->benefit)
		{
			probes[i] = probes[i - 1];
			probes[i - 1] = probe;
		}
	}
}
