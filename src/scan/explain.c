/*
 * explain.c
 *	  What EXPLAIN shows for BloomScan.
 */
#include "postgres.h"

#include "nodes/makefuncs.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/ruleutils.h"

#include "compat.h"
#include "scan/bloom_scan.h"
#include "scan/explain.h"

/* With more partitions than this, a few lines for each would drown the plan. */
#define MAX_PARTITIONS_IN_FULL 16

/* Columns are qualified as they would be for the node that this stands for. */
static char *
deparse_for_node(Node *expression, Plan *plan, List *ancestors,
				 ExplainState *es)
{
	List *context = set_deparse_context_plan(es->deparse_cxt, plan, ancestors);

	return deparse_expression(expression, context,
							  es->verbose || ((Scan *) plan)->scanrelid == 0,
							  false);
}

char *
bf_deparse_key(List *parts, Plan *plan, List *ancestors, ExplainState *es)
{
	char *text = deparse_for_node((Node *) parts, plan, ancestors, es);

	return list_length(parts) > 1 ? psprintf("(%s)", text) : text;
}

static char *
deparse_quals(List *quals, Plan *plan, List *ancestors, ExplainState *es)
{
	return deparse_for_node((Node *) make_ands_explicit(quals), plan, ancestors,
							es);
}

/* For each loop, like the server's own counts. */
static void
explain_removed_rows(const char *label, double nrows, const PlanState *node,
					 ExplainState *es)
{
	double nloops = node->instrument->nloops;

	ExplainPropertyFloat(label, NULL, nloops > 0 ? nrows / nloops : 0, 0, es);
}

/* One filter's totals.  Only a filter with a key has a set to describe. */
static void
explain_filter(const char *label, const char *name, const ScanFilter *filter,
			   const FilterCounts *counts, bool leader_only, ExplainState *es)
{
	static const char *const form_names[] = {[FORM_UNUSED] = "unused",
											 [FORM_BITMAP] = "bitmap",
											 [FORM_BLOOM] = "bloom"};
	const char *form = form_names[counts->form];
	uint64 kilobytes = (counts->max_size + 1023) / 1024;

	if (es->format == EXPLAIN_FORMAT_TEXT)
	{
		ExplainPropertyText(
			leader_only ? psprintf("%s in Leader", label) : label,
			psprintf("%s%s  Checked: " UINT64_FORMAT "  Removed: " UINT64_FORMAT
					 "  Switched Off: " UINT64_FORMAT,
					 name,
					 filter->key == NIL
						 ? ""
						 : psprintf("  Type: %s  Memory: " UINT64_FORMAT "kB",
									form, kilobytes),
					 counts->nchecked, counts->nremoved, counts->npauses),
			es);
		return;
	}
	ExplainOpenGroup(label, NULL, true, es);
	ExplainPropertyText(filter->key != NIL ? "Key" : "Qual", name, es);
	ExplainPropertyBool("Leader Only", leader_only, es);
	if (filter->key != NIL)
	{
		ExplainPropertyText("Type", form, es);
		ExplainPropertyUInteger("Memory", "kB", kilobytes, es);
	}
	ExplainPropertyUInteger("Checked", NULL, counts->nchecked, es);
	ExplainPropertyUInteger("Removed", NULL, counts->nremoved, es);
	ExplainPropertyUInteger("Switched Off", NULL, counts->npauses, es);
	ExplainCloseGroup(label, NULL, true, es);
}

static List *
filters_with_keys(const BloomScanState *scan)
{
	List *filters = NIL;
	ListCell *cell;

	foreach(cell, scan->filters)
	{
		if (((ScanFilter *) lfirst(cell))->key != NIL)
			filters = lappend(filters, lfirst(cell));
	}
	return filters;
}

/* Adds up a filter of the first scan, and its counterparts in the others. */
static FilterCounts
sum_over_scans(const ScanFilter *filter, List *scans)
{
	List *own = filters_with_keys(linitial(scans));
	FilterCounts sum = {0};
	int position = 0;
	ListCell *cell;

	while (list_nth(own, position) != filter)
		position++;
	foreach(cell, scans)
	{
		ScanFilter *other = list_nth(filters_with_keys(lfirst(cell)), position);

		bf_add_filter_counts(&sum, &other->counts);
	}
	return sum;
}

/* The totals of the filters that have keys, or of the others. */
static void
explain_filters(List *scans, bool with_keys, List *ancestors, ExplainState *es)
{
	BloomScanState *scan = linitial(scans);
	Plan *plan = scan->node.ss.ps.plan;
	const char *group = with_keys ? "Bloom Filters" : "Batched Quals";
	ListCell *cell;

	/* The server gives shared memory only to parallel-aware nodes. */
	bool leader_only =
		scan->node.ss.ps.worker_instrument != NULL && !plan->parallel_aware;

	ExplainOpenGroup(group, group, false, es);
	foreach(cell, bf_chain_filters(&scan->chain))
	{
		ScanFilter *filter = lfirst(cell);

		if (with_keys && filter->key != NIL)
		{
			FilterCounts sum = sum_over_scans(filter, scans);

			explain_filter("Bloom Filter",
						   bf_deparse_key(filter->key, plan, ancestors, es),
						   filter, &sum, leader_only, es);
		}
		else if (!with_keys && filter->key == NIL)
			explain_filter("Batched Qual",
						   deparse_quals(filter->quals, plan, ancestors, es),
						   filter, &filter->counts, leader_only, es);
	}
	ExplainCloseGroup(group, group, false, es);
}

/* What a Bitmap Heap Scan would show, under the same labels. */
static void
explain_bitmap(BloomScanState *scan, List *ancestors, ExplainState *es)
{
	CustomScan *plan = (CustomScan *) scan->node.ss.ps.plan;
	const BitmapCounts *counts = &scan->bitmap_counts;
	uint64 nremoved = counts->nrecheck_removed;
	ListCell *cell;

	if (plan->custom_exprs != NIL)
		ExplainPropertyText(
			"Recheck Cond",
			deparse_quals(plan->custom_exprs, &plan->scan.plan, ancestors, es),
			es);
	if (!es->analyze || scan->node.ss.ps.instrument == NULL)
		return;

	foreach(cell, scan->filters)
	{
		if (((ScanFilter *) lfirst(cell))->role == ROLE_RECHECK)
			nremoved += ((ScanFilter *) lfirst(cell))->counts.nremoved;
	}
	if (nremoved > 0 || es->format != EXPLAIN_FORMAT_TEXT)
		explain_removed_rows("Rows Removed by Index Recheck", nremoved,
							 &scan->node.ss.ps, es);
	if (es->format == EXPLAIN_FORMAT_TEXT)
	{
		ExplainPropertyText(
			"Heap Blocks",
			psprintf("exact=" UINT64_FORMAT " lossy=" UINT64_FORMAT,
					 counts->nexact_pages, counts->nlossy_pages),
			es);
		return;
	}
	ExplainPropertyUInteger("Exact Heap Blocks", NULL, counts->nexact_pages,
							es);
	ExplainPropertyUInteger("Lossy Heap Blocks", NULL, counts->nlossy_pages,
							es);
}

/* Under the first of an Append's scans, the total for them all. */
static void
explain_skipped_partitions(BloomScanState *scan, ExplainState *es)
{
	List *scans = scan->siblings != NIL ? scan->siblings : list_make1(scan);
	bool can_skip = false;
	double nskipped = 0;
	ListCell *cell;

	foreach(cell, scan == linitial(scans) ? scans : NIL)
	{
		BloomScanState *sibling = lfirst(cell);

		can_skip |= sibling->skipping.can_skip_partition;
		nskipped += sibling->node.ss.ps.instrument->ntuples2;
	}
	if (can_skip)
		ExplainPropertyFloat("Partitions Skipped", NULL, nskipped, 0, es);
}

/* The first scan's indexes, and the total for all the scans. */
static void
explain_skipped_pages(List *scans, bool has_counts, ExplainState *es)
{
	List *indexes = NIL;
	List *names = NIL;
	uint64 nskipped = 0;
	ListCell *cell;

	foreach(cell, ((BloomScanState *) linitial(scans))->filters)
		indexes = list_concat_unique_oid(
			indexes, ((ScanFilter *) lfirst(cell))->skip_indexes);
	foreach(cell, indexes)
	{
		char *name = get_rel_name(lfirst_oid(cell));

		names = lappend(names, es->format == EXPLAIN_FORMAT_TEXT
								   ? (char *) quote_identifier(name)
								   : name);
	}
	foreach(cell, scans)
		nskipped += ((BloomScanState *) lfirst(cell))->skipping.pages.nskipped;
	if (names != NIL)
		ExplainPropertyList("Bloom Index", names, es);
	if (has_counts && (names != NIL || nskipped > 0))
		ExplainPropertyUInteger("Pages Skipped", NULL, nskipped, es);
}

void
bf_explain_scan(CustomScanState *node, List *ancestors, ExplainState *es)
{
	BloomScanState *scan = (BloomScanState *) node;
	Plan *plan = node->ss.ps.plan;
	bool has_counts = es->analyze && node->ss.ps.instrument != NULL;
	bool is_brief = scan->partitions != NIL && !es->verbose &&
					es->format == EXPLAIN_FORMAT_TEXT;
	List *scans = is_brief ? scan->partitions : list_make1(scan);
	List *keys = NIL;
	List *key_scans = NIL;
	List *batched = NIL;
	ListCell *cell;

	if (bf_scan_option(scan, SCAN_BITMAP_ID) >= 0)
		explain_bitmap(scan, ancestors, es);
	if (scan != linitial(scans))
		return;

	foreach(cell, scan->filters)
	{
		ScanFilter *filter = lfirst(cell);
		char *key_scan = filter->ops->describe_key_scan != NULL
							 ? filter->ops->describe_key_scan(filter)
							 : NULL;

		if (filter->key != NIL)
			keys =
				lappend(keys, bf_deparse_key(filter->key, plan, ancestors, es));
		if (key_scan != NULL)
			key_scans = lappend(key_scans, key_scan);
		batched = list_concat(batched, filter->quals);
	}

	if (is_brief)
		ExplainPropertyInteger("Bloom Partitions", NULL, list_length(scans),
							   es);
	ExplainPropertyText("Bloom Path",
						bf_scan_reads_pages(scan) ? "page" : "row", es);
	if (batched != NIL)
		ExplainPropertyText("Batched Filter",
							deparse_quals(batched, plan, ancestors, es), es);
	if (batched != NIL && has_counts &&
		(es->verbose || es->format != EXPLAIN_FORMAT_TEXT))
		explain_filters(scans, false, ancestors, es);
	if (keys != NIL)
		ExplainPropertyList("Bloom Key", keys, es);
	if (key_scans != NIL)
		ExplainPropertyList("Bloom Key Scan", key_scans, es);
	if (has_counts)
		explain_skipped_partitions(scan, es);
	explain_skipped_pages(scans, has_counts, es);
	if (keys != NIL && has_counts && !is_brief)
		explain_removed_rows("Rows Removed by Bloom Filter",
							 node->ss.ps.instrument->nfiltered2, &node->ss.ps,
							 es);
	if (keys != NIL && has_counts)
		explain_filters(scans, true, ancestors, es);
}

void
bf_explain_together(List *scans)
{
	int nkeys;
	List *alike = NIL;
	ListCell *cell;

	foreach(cell, scans)
		((BloomScanState *) lfirst(cell))->siblings = scans;
	if (list_length(scans) <= MAX_PARTITIONS_IN_FULL)
		return;
	nkeys = list_length(filters_with_keys(linitial(scans)));
	foreach(cell, scans)
	{
		if (list_length(filters_with_keys(lfirst(cell))) == nkeys &&
			bf_scan_reads_pages(lfirst(cell)) ==
				bf_scan_reads_pages(linitial(scans)))
			alike = lappend(alike, lfirst(cell));
	}
	foreach(cell, alike)
		((BloomScanState *) lfirst(cell))->partitions = alike;
}
