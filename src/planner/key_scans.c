/*
 * key_scans.c
 *	  Plans key scans, and decides which are worth running.
 *
 * A key scan may leave out any of its table's conditions, since that only
 * enlarges the set.  It keeps those that cannot fail, and whose outcome for a
 * row is the same all through the query.
 */
#include "postgres.h"

#include <math.h>

#include "catalog/pg_class.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parsetree.h"
#include "utils/lsyscache.h"

#include "join/join_plan.h"
#include "join/table_keys.h"
#include "planner/expressions.h"
#include "planner/failures.h"
#include "planner/hashable.h"
#include "planner/key_scans.h"
#include "scan/predicate.h"
#include "settings.h"

/*
 * A key scan is run whatever the estimates say if it costs at most the first
 * share of its consumers' work.  Up to the second, it must be expected to save
 * so many times its cost.
 */
#define AFFORDABLE_SHARE 0.01
#define LARGEST_SHARE 0.15
#define GAIN_MARGIN 3

/* So many tables may restrict one another, each if it halves the next. */
#define MAX_CHAIN_DEPTH 3
#define MAX_SHARE_KEPT_BY_CHAIN 0.5

/* For a condition of a scan whose estimate is for one look-up. */
#define DEFAULT_SHARE_KEPT 0.3

/* A batched predicate waits for a sub-select, and never makes one run. */
static bool
has_unsafe_operand(Node *node, const Bitmapset *constant_params)
{
	if (node == NULL || IsA(node, Var))
		return false;
	if (contain_var_clause(node))
		return expression_tree_walker(node, has_unsafe_operand,
									  (void *) constant_params);
	node = bf_strip_relabel(node);
	if (IsA(node, Param) && ((Param *) node)->paramkind == PARAM_EXEC)
		return !bms_is_member(((Param *) node)->paramid, constant_params);
	return bf_expression_may_fail(node);
}

static bool
reads_system_column(Node *node, void *context)
{
	if (node != NULL && IsA(node, Var))
		return ((Var *) node)->varattno <= 0;
	return expression_tree_walker(node, reads_system_column, context);
}

static bool
can_keep_condition(const Survey *survey, const KeyScanDraft *draft, Node *qual)
{
	if (!bf_condition_may_fail(qual))
		return !reads_system_column(qual, NULL);
	return bf_is_predicate(qual) &&
		   !has_unsafe_operand(
			   qual, draft->is_for_workers ? NULL : survey->constant_params);
}

/*
 * The scan's estimate is for all its conditions, and we keep so many of them.
 */
static double
share_kept_by_conditions(const ScanSite *site, int nkept, int nconditions)
{
	Plan *scan = *site->link;

	if (nkept == 0)
		return 1;
	if (site->placement.is_rescanned && nkept < nconditions)
		return pow(DEFAULT_SHARE_KEPT, nkept);
	return pow(
		Min(bf_rows_in_all_processes(scan) / Max(site->table_rows, 1), 1),
		(double) nkept / nconditions);
}

List *
bf_plan_of_draft(const KeyScanDraft *draft)
{
	/* In the order of KeyScanField. */
	return list_make2(draft->equalities, draft->tables);
}

double
bf_cost_of_draft(const Survey *survey, const KeyScanDraft *draft)
{
	return bf_reading_cost(bf_plan_of_draft(draft), survey->statement->rtable);
}

/* Adds the partner's ChainFields to the list, and lowers the share to match. */
static List *
add_chains(const Survey *survey, const KeyScanDraft *draft,
		   const Partner *partner, List *chains, double *share)
{
	Plan *other = *bf_link_to_side(partner->join, bf_other_side(partner->side));
	ListCell *cell;

	foreach(cell, bf_find_origins(survey, other, partner->keys.source))
	{
		uint32 mask = ((Origin *) lfirst(cell))->mask &
					  bf_mask_of_keys(partner->keys.consumer);
		KeyScanDraft chain = {
			.equalities = bf_select_keys(partner->keys.equalities, mask),
			.is_for_workers = draft->is_for_workers,
			.chain_budget = draft->chain_budget,
			.chain_depth = draft->chain_depth + 1};
		double share_kept;

		if (mask == 0)
			continue;
		bf_draft_origin(survey, &chain, lfirst(cell), mask);
		share_kept = bf_share_kept(&chain, partner->join, partner->side);
		if (chain.is_impossible ||
			(!bf_is_forced() &&
			 (share_kept > MAX_SHARE_KEPT_BY_CHAIN ||
			  bf_cost_of_draft(survey, &chain) > draft->chain_budget)))
			continue;
		*share *= share_kept;
		chains = lappend(
			chains, list_make2(bf_select_keys(partner->keys.consumer, mask),
							   bf_plan_of_draft(&chain)));
	}
	return chains;
}

/* Its keys are as many as the equalities. */
static void
draft_table(const Survey *survey, KeyScanDraft *draft, ScanSite *site,
			List *keys, List *partners)
{
	Scan *scan = (Scan *) *site->link;
	List *conditions = bf_scan_conditions(scan);
	List *quals = NIL;
	List *chains = NIL;
	List *table;
	double share;
	ListCell *cell;

	Assert(site->is_heap && site->exposure == EXPOSURE_OPEN);
	foreach(cell, conditions)
	{
		if (can_keep_condition(survey, draft, lfirst(cell)))
			quals = lappend(quals, lfirst(cell));
	}
	share = share_kept_by_conditions(site, list_length(quals),
									 list_length(conditions));
	foreach(cell, partners)
	{
		if (draft->chain_depth < MAX_CHAIN_DEPTH)
			chains = add_chains(survey, draft, lfirst(cell), chains, &share);
	}

	draft->is_impossible |=
		draft->is_for_workers &&
		(!bf_workers_can_code(draft->equalities) ||
		 get_rel_persistence(
			 rt_fetch(scan->scanrelid, survey->statement->rtable)->relid) ==
			 RELPERSISTENCE_TEMP);
	draft->nconditions_left_out += list_length(conditions) - list_length(quals);
	draft->nrows += site->table_rows;
	draft->nrows_kept += site->table_rows * share;

	/* In the order of TableField and TableOption. */
	table =
		list_make4(list_make2_int((int) scan->scanrelid,
								  IsA(scan, SeqScan) && site->siblings == NULL),
				   keys, quals, chains);

	/* Two readers of a CTE may be joined to the same rows. */
	if (site->siblings != NULL || !list_member(draft->tables, table))
		draft->tables = lappend(draft->tables, table);
}

void
bf_draft_origin(const Survey *survey, KeyScanDraft *draft, const Origin *origin,
				uint32 mask)
{
	ListCell *cell;

	Assert((mask & ~origin->mask) == 0);
	foreach(cell, origin->tables)
	{
		OriginTable *table = lfirst(cell);

		draft_table(survey, draft, table->site,
					bf_select_keys(table->keys, mask), table->partners);
	}
}

KeyScanDraft
bf_draft_key_scan(List *equalities, List *consumers, Prospect prospect)
{
	KeyScanDraft draft = {.equalities = equalities,
						  .chain_budget = AFFORDABLE_SHARE * prospect.work};
	ListCell *cell;

	foreach(cell, consumers)
		draft.is_for_workers |=
			((Consumer *) lfirst(cell))->route->crosses_gather;
	return draft;
}

/*
 * Either the set holds only so much of the tables, or the join's estimate tells
 * more.  That is for the rows that really reach the join, and we may have more.
 */
double
bf_share_kept(const KeyScanDraft *draft, Plan *join, int side)
{
	Plan *source = *bf_link_to_side(join, bf_other_side(side));
	JoinType type = ((Join *) join)->jointype;
	double share = draft->nrows_kept / Max(draft->nrows, 1);

	/* An anti join's estimate is of the rows that do not match. */
	if (type != JOIN_INNER && type != JOIN_LEFT && type != JOIN_RIGHT &&
		!bf_is_semi_join(type))
		return share;
	return Min(share, bf_share_of_rows(join, side) *
						  Max(draft->nrows_kept /
								  Max(bf_rows_in_all_processes(source), 1),
							  1));
}

bool
bf_key_scan_pays(const Survey *survey, const KeyScanDraft *draft,
				 List *consumers, Prospect prospect, double share_kept)
{
	int nprocesses =
		((Consumer *) linitial(consumers))->site->placement.nprocesses;
	double cost;

	if (draft->is_impossible || bf_is_forced())
		return !draft->is_impossible;

	/* Each process makes the set for itself. */
	cost = bf_cost_of_draft(survey, draft) * nprocesses;
	return cost <= AFFORDABLE_SHARE * prospect.work ||
		   (cost <= LARGEST_SHARE * prospect.work &&
			(1 - share_kept) * prospect.work - prospect.testing >=
				GAIN_MARGIN * cost);
}

int
bf_add_key_scan(Survey *survey, const KeyScanDraft *draft)
{
	KeyScanSite *site = palloc(sizeof(KeyScanSite));

	Assert(!draft->is_impossible && draft->tables != NIL);
	*site = (KeyScanSite){survey->next_id++, bf_plan_of_draft(draft)};
	survey->key_scans = lappend(survey->key_scans, site);
	return site->id;
}

void
bf_use_key_scan(Survey *survey, List *consumers, int key_scan_id, int flags)
{
	ListCell *cell;

	foreach(cell, consumers)
	{
		Consumer *consumer = lfirst(cell);

		/* A key scan has one set, of all its keys. */
		bf_add_hint(survey, consumer, key_scan_id,
					(1U << pg_popcount32(consumer->mask)) - 1, flags);
	}
}
