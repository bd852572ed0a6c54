/*
 * planner.c
 *	  Adds BloomBuild and BloomScan to a finished plan, where they should pay.
 *
 * Everything is decided on the plan as the planner left it, and only then is
 * the plan changed.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/tableam.h"
#include "jit/jit.h"
#include "optimizer/plancat.h"
#include "optimizer/planner.h"
#include "parser/parsetree.h"

#include "planner/failures.h"
#include "planner/planner.h"
#include "planner/security.h"
#include "planner/volatility.h"
#include "join/build.h"
#include "scan/scan_node.h"
#include "join/join.h"
#include "scan/membership.h"
#include "planner/plan_tree.h"
#include "planner/pushdown.h"

/* Collecting a key costs about as much as dropping a row saves, over this. */
#define MAX_KEYS_PER_PROBED_ROW 2

typedef struct Consumer
{
	Plan **link;
	bool reads_pages;
	double nrows;	 /* that a filter would see */
	double survival; /* the part of them that its filters should let through */
	List *probes;
	bool has_membership_test;
} Consumer;

typedef struct Supplier
{
	Hash *hash;
	int build_id;
	bool builds_first;
	List *masks;
} Supplier;

typedef struct Rewrite
{
	PlannedStmt *statement;
	int nnodes; /* one more than the highest plan_node_id that came with it */
	int next_id;
	bool has_hash_join;
	bool has_extension_qual;
	bool was_rewritten;
	bool joins_allowed;
	bool is_rescanned;	  /* at the node being visited */
	Consumer **consumers; /* by plan_node_id */
	List *suppliers;
} Rewrite;

static planner_hook_type next_planner;

static bool
survey(Plan **link, void *context)
{
	Rewrite *rewrite = context;
	Plan *plan = *link;

	rewrite->nnodes = Max(rewrite->nnodes, plan->plan_node_id + 1);
	rewrite->has_hash_join |= IsA(plan, HashJoin);
	rewrite->has_extension_qual |=
		IsA(plan, SeqScan) && bf_find_membership_tests((Scan *) plan) != NIL;
	rewrite->was_rewritten |= bf_plan_is(plan, &bf_scan_methods);
	return bf_visit_children(plan, survey, context);
}

static Consumer *
get_consumer(Rewrite *rewrite, Plan **link)
{
	Plan *plan = *link;
	Consumer *consumer = rewrite->consumers[plan->plan_node_id];

	if (consumer != NULL)
		return consumer;
	consumer = palloc0(sizeof(Consumer));
	consumer->link = link;
	consumer->survival = 1;
	consumer->nrows = plan->plan_rows;
	if (IsA(plan, SeqScan) && bf_enable_batch_scan)
	{
		Relation table = table_open(
			rt_fetch(((Scan *) plan)->scanrelid, rewrite->statement->rtable)
				->relid,
			NoLock);
		BlockNumber npages;
		double all_visible;

		/* On a page the filters come before the quals, and see every row. */
		consumer->reads_pages = table->rd_tableam == GetHeapamTableAmRoutine();
		if (consumer->reads_pages)
			estimate_rel_size(table, NULL, &npages, &consumer->nrows,
							  &all_visible);
		table_close(table, NoLock);
	}
	return rewrite->consumers[plan->plan_node_id] = consumer;
}

/* Returns a ProbeField list, whose mask is 0 if the scan can read no key. */
static List *
make_probe(const Consumer *consumer, const FilterTarget *target, int build_id)
{
	List *columns = NIL;
	int mask = 0;

	for (int key = 0; key < BF_MAX_JOIN_KEYS; key++)
	{
		AttrNumber column = target->columns[key];

		if (column != 0 && consumer->reads_pages)
		{
			Var *var = (Var *) bf_strip_relabel(
				(Node *) get_tle_by_resno((*target->link)->targetlist, column)
					->expr);

			column = IsA(var, Var) ? var->varattno : 0;
		}
		if (column > 0)
		{
			mask |= 1 << key;
			columns = lappend_int(columns, column);
		}
	}
	return list_concat(list_make2_int(build_id, mask), columns);
}

static void
consider_join(Rewrite *rewrite, HashJoin *join)
{
	Hash *hash = (Hash *) innerPlan(join);
	List *targets = bf_find_filter_targets(join, rewrite->is_rescanned);
	double nkeys = Max(hash->rows_total, hash->plan.plan_rows);
	double nprobed = 0;
	Supplier *supplier;
	ListCell *cell;

	foreach(cell, targets)
	{
		Consumer *consumer =
			get_consumer(rewrite, ((FilterTarget *) lfirst(cell))->link);

		if (consumer->nrows < bf_min_probe_rows)
			targets = foreach_delete_current(targets, cell);
		else
			nprobed += consumer->nrows;
	}
	if (targets == NIL ||
		(bf_min_probe_rows > 0 && nkeys > nprobed * MAX_KEYS_PER_PROBED_ROW) ||
		bf_plan_is_volatile(outerPlan(join)) ||
		bf_plan_is_volatile(&hash->plan))
		return;

	supplier = palloc(sizeof(Supplier));
	*supplier = (Supplier){hash, rewrite->next_id++, false, NIL};
	foreach(cell, targets)
	{
		FilterTarget *target = lfirst(cell);
		Consumer *consumer = get_consumer(rewrite, target->link);
		List *probe = make_probe(consumer, target, supplier->build_id);
		int mask = list_nth_int(probe, PROBE_KEY_MASK);

		if (mask == 0)
			continue;
		/* The joins nearest to the scan come first: the planner chose so. */
		consumer->probes = lcons(probe, consumer->probes);
		consumer->survival *= Min(
			join->join.plan.plan_rows / Max(outerPlan(join)->plan_rows, 1), 1);
		supplier->masks = list_append_unique_int(supplier->masks, mask);
		supplier->builds_first |= target->is_read_ahead;
	}

	/*
	 * A join may fetch a probe row first, to skip its build if there is none,
	 * and that would fill a sort or a lower hash table unfiltered.  We forgo
	 * the shortcut only if it cannot be hiding an error.
	 */
	supplier->builds_first =
		supplier->builds_first && !bf_plan_may_fail(&hash->plan) &&
		!bf_expression_may_fail((Node *) join->hashclauses);
	if (supplier->masks != NIL)
		rewrite->suppliers = lappend(rewrite->suppliers, supplier);
}

static void
consider_scan(Rewrite *rewrite, Plan **link)
{
	Consumer *consumer;

	if (bf_find_membership_tests((Scan *) *link) == NIL)
		return;
	consumer = get_consumer(rewrite, link);
	consumer->has_membership_test = consumer->reads_pages &&
									consumer->nrows >= bf_min_probe_rows &&
									!bf_plan_is_volatile(*link);
}

static bool
consider(Plan **link, void *context)
{
	Rewrite *rewrite = context;
	Plan *plan = *link;
	bool is_rescanned = rewrite->is_rescanned;

	/* Other extensions' nodes may hold pointers to their children. */
	if (IsA(plan, CustomScan) || IsA(plan, ForeignScan))
		return false;
	if (IsA(plan, HashJoin) && rewrite->joins_allowed)
		consider_join(rewrite, (HashJoin *) plan);
	if (IsA(plan, SeqScan) && rewrite->has_extension_qual)
		consider_scan(rewrite, link);

	if (IsA(plan, RecursiveUnion) || IsA(plan, NestLoop))
	{
		consider(&plan->lefttree, rewrite);
		rewrite->is_rescanned = true;
		consider(&plan->righttree, rewrite);
		rewrite->is_rescanned = is_rescanned;
		return false;
	}
	return bf_visit_children(plan, consider, context);
}

static bool
consider_root(Plan **link, void *context)
{
	Rewrite *rewrite = context;

	/* An uncorrelated subplan is run once, or else materialized. */
	rewrite->is_rescanned = link != &rewrite->statement->planTree &&
							!bms_is_empty((*link)->extParam);
	return consider(link, context);
}

/* Any node may be the one that runs a subplan, so this rules out every filter.
 */
static bool
has_volatile_subplan(const PlannedStmt *statement)
{
	ListCell *cell;

	foreach(cell, statement->subplans)
	{
		if (lfirst(cell) != NULL && bf_plan_is_volatile(lfirst(cell)))
			return true;
	}
	return false;
}

/*
 * Compiled expressions never see the rows that a page scan drops.  Compiling
 * for them anyway could take longer than the filtered query does.
 */
static void
reconsider_jit(PlannedStmt *statement, Cost saved)
{
	Cost cost = Max(statement->planTree->total_cost - saved, 0);

	if (cost < jit_above_cost)
		statement->jitFlags = PGJIT_NONE;
	if (cost < jit_optimize_above_cost)
		statement->jitFlags &= ~PGJIT_OPT3;
	if (cost < jit_inline_above_cost)
		statement->jitFlags &= ~PGJIT_INLINE;
}

static void
apply(Rewrite *rewrite)
{
	Cost saved = 0;
	ListCell *cell;

	for (int id = 0; id < rewrite->nnodes; id++)
	{
		Consumer *consumer = rewrite->consumers[id];

		if (consumer == NULL ||
			(consumer->probes == NIL && !consumer->has_membership_test))
			continue;
		if (consumer->reads_pages)
			saved += (1 - consumer->survival) * (*consumer->link)->total_cost;
		*consumer->link =
			consumer->reads_pages
				? bf_replace_scan((Scan *) *consumer->link, consumer->probes)
				: bf_wrap_plan(*consumer->link, &bf_scan_methods,
							   rewrite->next_id++, consumer->probes);
	}
	foreach(cell, rewrite->suppliers)
	{
		Supplier *supplier = lfirst(cell);
		Plan *hash = &supplier->hash->plan;

		hash->lefttree =
			bf_wrap_plan(hash->lefttree, &bf_build_methods, supplier->build_id,
						 lcons_int(supplier->builds_first, supplier->masks));
		hash->lefttree->parallel_aware = hash->parallel_aware;
	}
	if (saved > 0)
		reconsider_jit(rewrite->statement, saved);
}

static void
rewrite_statement(PlannedStmt *statement)
{
	Rewrite rewrite = {.statement = statement};

	bf_visit_roots(statement, survey, &rewrite);
	rewrite.joins_allowed = rewrite.has_hash_join && bf_enable_join_filters;
	if ((!rewrite.joins_allowed && !rewrite.has_extension_qual) ||
		rewrite.was_rewritten || bf_statement_hides_rows(statement) ||
		has_volatile_subplan(statement))
		return;

	rewrite.next_id = rewrite.nnodes;
	rewrite.consumers = palloc0(rewrite.nnodes * sizeof(Consumer *));
	bf_visit_roots(statement, consider_root, &rewrite);
	apply(&rewrite);
}

static PlannedStmt *
plan_with_filters(Query *query, const char *query_string, int cursor_options,
				  ParamListInfo parameters)
{
	PlannedStmt *statement = (next_planner ? next_planner : standard_planner)(
		query, query_string, cursor_options, parameters);

	if (bf_enable_join_filters || bf_enable_batch_scan)
		rewrite_statement(statement);
	return statement;
}

void
bf_install_planner_hook(void)
{
	next_planner = planner_hook;
	planner_hook = plan_with_filters;
}
