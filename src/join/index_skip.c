/*
 * index_skip.c
 *	  Asks an index which of a table's pages can hold a join's keys.
 *
 * The scan stays sequential, and reads each of those pages whole.  Whether the
 * search pays depends on how the keys lie in the table, which no estimate
 * tells.  So we begin it, and give it up as soon as it goes badly.
 */
#include "postgres.h"

#include "access/brin.h"
#include "access/genam.h"
#include "access/relation.h"
#include "access/relscan.h"
#include "access/visibilitymap.h"
#include "access/xact.h"
#include "catalog/pg_am.h"
#include "miscadmin.h"
#include "optimizer/optimizer.h"
#include "storage/bufmgr.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "compat.h"
#include "join/index_skip.h"
#include "join/join_plan.h"
#include "scan/costs.h"
#include "settings.h"

/* Checking one BRIN summary; descending a B-tree, and taking a row from it. */
#define SUMMARY_COST 200
#define DESCENT_COST 600
#define ENTRY_COST 15

/*
 * As shares of what reading the pages would cost: a B-tree search is judged
 * once it has cost the first, and all of it may cost the second.  A BRIN index
 * gives no sign on the way, so its searches may cost only the third.
 */
#define TRIAL_SHARE 0.015
#define BTREE_SHARE 0.3
#define BRIN_SHARE 0.1

/* So many searches of a BRIN index, each of which reads all of it. */
#define MAX_BRIN_SEARCHES 24

/* Reading the pages that were found may cost this share of reading all. */
#define MAX_READING_SHARE 0.5

/*
 * A cached page that does not follow the last costs as much as so many that do.
 */
#define CACHED_RUN_COST 1.5

/* How far into a span a search is taken to be, until it gets to the end. */
#define PROGRESS_IN_SPAN 0.2

/* Of more transactions than this, we take it that some have committed. */
#define MAX_TRANSACTIONS_TO_CHECK 64

typedef struct Search
{
	Relation index;
	ScanKeyData keys[2];  /* for a span's low end and its high one */
	const PageSet *known; /* the scan's pages so far */
	double npages;		  /* their number */
	PageSet found;
	int64 nruns;   /* of adjacent pages among those */
	Cost run_cost; /* of the first page of each, as the planner counts */
	double cost;
} Search;

static bool
column_is_searchable(Relation index, int position,
					 const SpanOperators *operators)
{
	Oid family = index->rd_opfamily[position];
	Oid left;
	Oid right;

	op_input_types(operators->at_least, &left, &right);
	return index->rd_opcintype[position] == left &&
		   index->rd_indcollation[position] == operators->collation &&
		   op_in_opfamily(operators->at_least, family) &&
		   op_in_opfamily(operators->at_most, family);
}

AttrNumber
bf_searchable_column(Relation index, AttrNumber column,
					 const SpanOperators *operators)
{
	Oid method = index->rd_rel->relam;
	int ncolumns = method == BRIN_AM_OID
					   ? IndexRelationGetNumberOfKeyAttributes(index)
					   : 1;

	if (method != BRIN_AM_OID && method != BTREE_AM_OID)
		return InvalidAttrNumber;
	for (int i = 0; i < ncolumns; i++)
	{
		if (index->rd_index->indkey.values[i] == column &&
			column_is_searchable(index, i, operators))
			return (AttrNumber) (i + 1);
	}
	return InvalidAttrNumber;
}

static void
prepare_key(ScanKey key, Relation index, AttrNumber column, Oid opno,
			Oid collation)
{
	int strategy;
	Oid left;
	Oid right;

	get_op_opfamily_properties(opno, index->rd_opfamily[column - 1], false,
							   &strategy, &left, &right);
	ScanKeyEntryInitialize(key, 0, column, strategy, right, collation,
						   get_opcode(opno), 0);
}

static void
start_span(Search *search, IndexScanDesc scan, const KeySpans *spans, int span)
{
	search->keys[0].sk_argument = spans->lows[span];
	search->keys[1].sk_argument = spans->highs[span];
	index_rescan(scan, search->keys, lengthof(search->keys), NULL, 0);
}

static inline void
add_page(Search *search, BlockNumber block)
{
	PageSet *found = &search->found;

	if (bf_has_page(found, block) || !bf_has_page(search->known, block))
		return;
	bf_add_page(found, block);
	search->nruns +=
		1 - (block > 0 && bf_has_page(found, block - 1)) -
		(block + 1 < found->nblocks && bf_has_page(found, block + 1));
}

/* Would the pages be worth it, if this share of them has been found so far? */
static bool
pages_are_few(const Search *search, double progress)
{
	double cost =
		(double) search->nruns * search->run_cost +
		(double) (search->found.count - search->nruns) * seq_page_cost;

	return bf_is_forced() || cost / progress <= MAX_READING_SHARE *
													search->npages *
													seq_page_cost;
}

static bool
btree_search_goes_well(const Search *search, double progress)
{
	double reading = search->npages * BF_SERVER_PAGE_COST;

	if (search->cost <= TRIAL_SHARE * reading || bf_is_forced())
		return pages_are_few(search, 1);
	return search->cost / progress <= BTREE_SHARE * reading &&
		   pages_are_few(search, progress);
}

static bool
search_btree(Search *search, const KeySpans *spans, Relation table,
			 Snapshot snapshot)
{
	IndexScanDesc scan = bf_begin_index_scan(table, search->index, snapshot,
											 lengthof(search->keys));
	bool goes_well = true;

	for (int i = 0; goes_well && i < spans->count; i++)
	{
		double progress = (i + PROGRESS_IN_SPAN) / spans->count;
		ItemPointer row;

		start_span(search, scan, spans, i);
		search->cost += DESCENT_COST;
		while ((goes_well = btree_search_goes_well(search, progress)) &&
			   (row = index_getnext_tid(scan, ForwardScanDirection)) != NULL)
		{
			CHECK_FOR_INTERRUPTS();
			add_page(search, ItemPointerGetBlockNumber(row));
			search->cost += ENTRY_COST;
		}
	}
	index_endscan(scan);
	return goes_well;
}

static void
add_bitmap(Search *search, TIDBitmap *bitmap)
{
	BfBitmapIterator *iterator = bf_begin_bitmap(bitmap);
	TBMIterateResult space;
	const TBMIterateResult *page;

	while ((page = bf_next_bitmap_page(iterator, &space)) != NULL)
		add_page(search, page->blockno);
	bf_end_bitmap(iterator);
}

static bool
any_commit_since(Snapshot snapshot)
{
	TransactionId next = ReadNextTransactionId();
	TransactionId xid = snapshot->xmin;

	if (next - xid > MAX_TRANSACTIONS_TO_CHECK)
		return true;
	while (TransactionIdPrecedes(xid, next))
	{
		if (XidInMVCCSnapshot(xid, snapshot) && TransactionIdDidCommit(xid))
			return true;
		TransactionIdAdvance(xid);
	}
	return false;
}

/*
 * Where an update of a BRIN index's column can be HOT, a summary that is made
 * after its commit leaves out the old row, which our snapshot may still see.
 * There is no such row on a page that is all-visible.
 */
static void
add_changed_pages(Search *search, Relation table)
{
	Buffer map = InvalidBuffer;

	for (BlockNumber block = 0; block < search->found.nblocks; block++)
	{
		CHECK_FOR_INTERRUPTS();
		if (!VM_ALL_VISIBLE(table, block, &map))
			add_page(search, block);
	}
	if (BufferIsValid(map))
		ReleaseBuffer(map);
}

static bool
search_brin(Search *search, const KeySpans *spans, Relation table,
			Snapshot snapshot)
{
	double nsummaries =
		(double) search->found.nblocks / BrinGetPagesPerRange(search->index);
	double nsearches = BRIN_SHARE * search->npages * BF_SERVER_PAGE_COST /
					   ((nsummaries + 1) * SUMMARY_COST);
	bool goes_well = true;
	IndexScanDesc scan;
	KeySpans joined;

	if (nsearches < 1 && !bf_is_forced())
		return false;
	if (spans->count == 0)
		return true;
	joined = bf_join_spans(
		spans, bf_is_forced() ? MAX_BRIN_SEARCHES
							  : (int) Min(nsearches, MAX_BRIN_SEARCHES));
	scan =
		bf_begin_bitmap_scan(search->index, snapshot, lengthof(search->keys));
	for (int i = 0; goes_well && i < joined.count; i++)
	{
		TIDBitmap *bitmap = tbm_create(work_mem * 1024L, NULL);

		start_span(search, scan, &joined, i);
		index_getbitmap(scan, bitmap);
		add_bitmap(search, bitmap);
		tbm_free(bitmap);
		goes_well = pages_are_few(search, 1);
	}
	index_endscan(scan);
	if (goes_well && BF_BRIN_ALLOWS_HOT && any_commit_since(snapshot))
		add_changed_pages(search, table);
	return goes_well;
}

void
bf_narrow_by_index(List *skip, AttrNumber column, List *equality,
				   KeyBounds *bounds, ScanState *scan, PageSet *pages)
{
	Oid time_type = bf_skip_object(skip, SKIP_TIME_TYPE);
	Relation table = scan->ss_currentRelation;
	EState *estate = scan->ps.state;
	Search search = {.known = pages};
	SpanOperators operators;
	KeySpans spans;
	AttrNumber index_column;
	bool has_paid;

	/* A serializable scan finds its conflicts in the rows that it passes. */
	if (IsolationIsSerializable() || !bf_key_spans(bounds, time_type, &spans) ||
		!bf_find_span_operators(equality, time_type, &operators))
		return;

	/* It may have been dropped under a cursor, by this very transaction. */
	search.index =
		try_relation_open(bf_skip_object(skip, SKIP_INDEX), AccessShareLock);
	if (search.index == NULL)
		return;
	index_column = bf_searchable_column(search.index, column, &operators);
	prepare_key(&search.keys[0], search.index, index_column, operators.at_least,
				operators.collation);
	prepare_key(&search.keys[1], search.index, index_column, operators.at_most,
				operators.collation);
	search.found =
		bf_no_pages(RelationGetNumberOfBlocks(table), estate->es_query_cxt);
	search.npages = pages->bits != NULL ? pages->count : search.found.nblocks;
	search.run_cost =
		bf_uncached_page_cost(search.found.nblocks) > 0
			? random_page_cost
			: Min(random_page_cost, CACHED_RUN_COST * seq_page_cost);

	has_paid = search.index->rd_rel->relam == BRIN_AM_OID
				   ? search_brin(&search, &spans, table, estate->es_snapshot)
				   : search_btree(&search, &spans, table, estate->es_snapshot);
	index_close(search.index, NoLock);
	if (has_paid)
	{
		search.found.nskipped = pages->nskipped;
		bf_reset_pages(pages);
		*pages = search.found;
	}
	else
		bf_reset_pages(&search.found);
}
