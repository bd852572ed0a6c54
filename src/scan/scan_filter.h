/*
 * scan_filter.h
 *	  The one thing that a scan applies.
 *
 * A join's key set, a user's "key <@ filter" and a plain predicate are each a
 * ScanFilter.  The scan tells them apart only by the fields below.
 */
#ifndef BF_SCAN_FILTER_H
#define BF_SCAN_FILTER_H

#include "nodes/execnodes.h"

#include "scan/batch.h"
#include "scan/columns.h"

/* Who checks the rows that a filter keeps.  The values are bits of a mask. */
typedef enum FilterRole
{
	/* The filter does the work of a bitmap scan's recheck condition. */
	ROLE_RECHECK = 1,

	/* It does the work of one or more of the scan's quals. */
	ROLE_QUAL = 2,

	/* It drops rows that a node above would drop.  It may keep any row. */
	ROLE_HINT = 4
} FilterRole;

/* How a filter holds its keys, for EXPLAIN. */
typedef enum SetForm
{
	FORM_UNUSED, /* it was never ready, or has no keys */
	FORM_BITMAP,
	FORM_BLOOM
} SetForm;

/* For EXPLAIN: totals over all of a scan's loops. */
typedef struct FilterCounts
{
	uint64 nchecked;
	uint64 nremoved;
	uint64 npauses;
	uint64 max_size; /* of its set, in bytes */
	SetForm form;
} FilterCounts;

typedef struct ScanFilter ScanFilter;

typedef struct ScanFilterOps
{
	/*
	 * Called before each test; false means "not yet", and the rows are then
	 * kept.  The given row is one that the scan is sure to reach.
	 */
	bool (*prepare)(ScanFilter *filter, Batch *batch, OffsetNumber next_row);

	/*
	 * Shortens rows[], keeping their order, and returns how many are left.
	 * There are 1 to BF_BATCH.  Fills in the batch's report.
	 *
	 * It must not raise an error on account of a row, because the query might
	 * never have looked at that row; but see is_late_only.  It may leak into
	 * the current context.
	 */
	int (*test)(ScanFilter *filter, Batch *batch, OffsetNumber *rows,
				int nrows);

	/*
	 * Only for a filter that has can_skip_partition or skip_indexes.  Rules out
	 * the scan's partition, or some of its pages; see skipping.h.  False means
	 * "not yet".  Once it has returned true, it is not called until a restart.
	 */
	bool (*skip)(ScanFilter *filter);

	/* Optional.  The scan starts again, and these parameters have changed. */
	void (*restart)(ScanFilter *filter, const Bitmapset *changed);

	/* Optional.  The scan has reached the end of its rows. */
	void (*finish)(ScanFilter *filter);

	/*
	 * Optional.  For EXPLAIN, the tables that are read for its keys, or NULL.
	 */
	char *(*describe_key_scan)(ScanFilter *filter);
} ScanFilterOps;

struct ScanFilter
{
	const ScanFilterOps *ops;
	FilterRole role;

	/* What EXPLAIN shows: the parts of a key, or else the quals. */
	List *key;
	List *quals;

	/* For quals: the server has an earlier one that is not batched. */
	bool follows_unbatched;

	/*
	 * For a hint: what a row that passes the quals costs until it is
	 * dropped.
	 */
	int row_saving;

	/*
	 * For a hint whose key might fail: it is given only the rows that have
	 * passed the quals, on which the server would compute that key too.
	 */
	bool is_late_only;

	/* For a hint: how it may spare the scan some reading.  A list of OIDs. */
	bool can_skip_partition;
	List *skip_indexes;

	FilterCounts counts;
};

/* Notes the set that a test has used. */
static inline void
bf_count_set(ScanFilter *filter, SetForm form, uint64 size)
{
	filter->counts.form = form;
	filter->counts.max_size = Max(filter->counts.max_size, size);
}

#endif /* BF_SCAN_FILTER_H */
