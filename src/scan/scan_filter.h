/*
 * scan_filter.h
 *	  One filter, as a BloomScan applies it to batches of rows.
 *
 * A probe only ever saves work.  The join, or the hand-written qual, checks
 * every row that it lets through, so it may let any row through.
 */
#ifndef BF_PROBE_H
#define BF_PROBE_H

#include "nodes/execnodes.h"

#include "filter/kernels.h"
#include "scan/coder.h"
#include "scan/columns.h"

typedef struct ProbePart
{
	AttrNumber
		column; /* of the table or the child; 0 if the same for all rows */
	bool is_varlena;
	HeapColumn *heap_column; /* in a page scan */
	Coder coder;

	/* For a part that is the same for all rows. */
	ExprState *expression;
	Datum value;
	bool isnull;
} ProbePart;

/* For EXPLAIN. */
typedef struct ProbeStatistics
{
	uint64 nchecked;
	uint64 nremoved;
	uint64 npauses;
	uint64 max_size; /* of the filter, in bytes */
	int form;		 /* 0 if it was never ready, 1 for a bitmap, 2 for Bloom */
} ProbeStatistics;

struct ScanFilter;

/* What differs among a join's keys, a user's filter and comparisons. */
typedef struct ScanFilterOps
{
	bool (*prepare)(struct ScanFilter *probe); /* can it test rows now? */
	int (*look_up)(struct ScanFilter *probe, uint64 *codes, int ncodes,
				   uint16 *hits);
	void (*restart)(
		struct ScanFilter *probe); /* optional: a parameter changed */
	bool is_qual;				   /* counted with the quals, and not shown */
} ScanFilterOps;

typedef struct ScanFilter
{
	const ScanFilterOps *ops;
	void *source; /* belongs to the operations */
	Node *key;	  /* as the user wrote it, if they did */

	int position; /* in the plan; the scan sorts its probes as it runs */
	int nparts;
	ProbePart *parts;
	bool is_row; /* the parts' codes are folded */
	ExprContext *expression_context;

	/* How it fared, and when to try again if that was badly. */
	int cost;
	double benefit; /* the part of the rows removed, over the cost */
	int nsampled;
	int nsampled_removed;
	int64 rows_to_skip;
	int64 next_pause;
	ProbeStatistics statistics;
} ScanFilter;

typedef enum ProbeReadiness
{
	PROBE_READY,
	PROBE_PAUSED,
	PROBE_WAITING /* for its filter, which may never come */
} ProbeReadiness;

/* Fetches one part for a batch of rows, with bf_read_column()'s result. */
typedef bool (*PartReader)(const ProbePart *part, const void *rows, int nrows,
						   Datum *values, bool *isnull);

/* Says whether to test so many rows now, and counts them off a pause. */
extern ProbeReadiness bf_probe_prepare(ScanFilter *probe, int nrows);

/* Tests up to BF_BATCH rows.  The result and hits[] are as for bf_probe(). */
extern int bf_probe_test(ScanFilter *probe, PartReader read, const void *rows,
						 int nrows, uint16 *hits);

/* Moves probes that remove more for their cost toward the front. */
extern void bf_sort_probes(ScanFilter **probes, int nprobes);

/* For written.c and range.c.  Its parts are then set with
 * bf_probe_use_column(). */
extern ScanFilter *bf_new_probe(int nparts, ExprContext *expression_context);
extern void bf_probe_use_column(ProbePart *part, TupleDesc descriptor,
								AttrNumber column, bool reads_pages);

#endif /* BF_PROBE_H */
