/*
 * probe.h
 *	  One filter, as a BloomScan applies it to batches of rows.
 *
 * A probe only ever saves work.  The join, or the hand-written qual, checks
 * every row that it lets through, so it may let any row through.
 */
#ifndef BF_PROBE_H
#define BF_PROBE_H

#include "join/build.h"
#include "join/coder.h"
#include "join/column.h"
#include "join/membership.h"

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
	KeySetForm form; /* KEYSET_LIST if it was never ready */
} ProbeStatistics;

typedef struct Probe
{
	int position; /* in the plan; the scan sorts its probes as it runs */
	int nparts;
	ProbePart *parts;
	bool is_row; /* the parts' codes are folded */
	ExprContext *expression_context;

	/* Its filter comes from a join, a hand-written test, or comparisons. */
	int build_id;
	int key_mask;
	BuildState *build;
	List *lower_joins; /* hash joins on the way up to the build's */
	struct WrittenFilter *written;
	KeySet *range;
	const KeySet *set; /* as of the last bf_probe_prepare() */

	/* How it fared, and when to try again if that was badly. */
	int cost;
	double benefit; /* the part of the rows removed, over the cost */
	int nsampled;
	int nsampled_removed;
	int64 rows_to_skip;
	int64 next_pause;
	ProbeStatistics statistics;
} Probe;

typedef enum ProbeReadiness
{
	PROBE_READY,
	PROBE_PAUSED,
	PROBE_WAITING /* for its filter, which may never come */
} ProbeReadiness;

/* Fetches one part for a batch of rows, with bf_read_column()'s result. */
typedef bool (*PartReader)(const ProbePart *part, const void *rows, int nrows,
						   Datum *values, bool *isnull);

/* From a ProbeField list.  The descriptor is that of the scanned rows. */
extern Probe *bf_join_probe(List *fields, TupleDesc descriptor,
							bool reads_pages, ExprContext *expression_context);
extern void bf_probe_link(Probe *probe, BuildState *build,
						  const HashJoin *join);

/* Says whether to test so many rows now, and counts them off a pause. */
extern ProbeReadiness bf_probe_prepare(Probe *probe, int nrows);

/* Tests up to BF_BATCH rows.  The result and hits[] are as for bf_probe(). */
extern int bf_probe_test(Probe *probe, PartReader read, const void *rows,
						 int nrows, uint16 *hits);

/* Moves probes that remove more for their cost toward the front. */
extern void bf_sort_probes(Probe **probes, int nprobes);

/* For written.c and range.c.  Its parts are then set with
 * bf_probe_use_column(). */
extern Probe *bf_new_probe(int nparts, ExprContext *expression_context);
extern void bf_probe_use_column(ProbePart *part, TupleDesc descriptor,
								AttrNumber column, bool reads_pages);

#endif /* BF_PROBE_H */
