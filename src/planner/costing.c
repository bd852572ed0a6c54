/*
 * costing.c
 *	  Offers the planner a hash join where its filter would beat look-ups.
 *
 * The planner prices a sequential scan as the server runs it, and so may choose
 * to look a table's rows up by the hundred thousand.  For such a nested loop we
 * offer a hash join with the sides swapped: the loop's outer rows are hashed,
 * and their keys filter a scan of the table.
 *
 * A discount on the planner's own figures would not do.  It overprices cached
 * random pages several times over, so the scan would win where look-ups are
 * faster.  Both ways are therefore priced afresh, in the unit of scan/costs.h.
 * If the outer rows turn out to be far fewer than expected, the scan skips
 * pages by the very index that the loop would have used.
 */
#include "postgres.h"

#include "catalog/pg_am.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "utils/lsyscache.h"

#include "compat.h"
#include "join/join_coder.h"
#include "join/key_bounds.h"
#include "planner/costing.h"
#include "planner/failures.h"
#include "planner/keys.h"
#include "planner/security.h"
#include "planner/volatility.h"
#include "scan/costs.h"
#include "scan/plan_nodes.h"
#include "settings.h"

/* Restarting an index scan, and descending the index. */
#define LOOKUP_COST 700

/* A row from the index alone; more from the table; and more for the first. */
#define INDEX_ROW_COST 40
#define TABLE_ROW_COST 80
#define FIRST_ROW_COST 1000

/* A cached page of a filtered scan, and each of its rows. */
#define FILTERED_PAGE_COST 400
#define FILTERED_ROW_COST 4

/* A row on either side of the hash join; and more if that has batches. */
#define HASHED_ROW_COST 80
#define BATCHED_ROW_COST 100

/* What a row takes in a hash table, apart from its values. */
#define HASHED_ROW_BYTES 48

/* With fewer bytes of work_mem for each key, a filter lets too much through. */
#define MIN_BYTES_PER_KEY 4

/* If more of the table's rows match, the filter makes too little difference. */
#define MAX_SHARE_MATCHING 0.25

/* The hash join may take this share of the look-ups' time. */
#define MAX_SHARE_OF_LOOKUPS 0.7

static set_join_pathlist_hook_type next_join_pathlist;

/* A call of the hook, with the inner side a plain table. */
typedef struct JoinOrder
{
	PlannerInfo *root;
	RelOptInfo *join;
	RelOptInfo *outer;
	RelOptInfo *table;
	JoinPathExtraData *extra;
} JoinOrder;

/* The index by which a nested loop of this order looks its rows up, or NULL. */
static IndexPath *
index_of_loop(const JoinOrder *order, Path *path)
{
	JoinPath *loop = (JoinPath *) path;
	Path *inner;

	if (!IsA(path, NestPath) || path->param_info != NULL ||
		loop->outerjoinpath->parent != order->outer)
		return NULL;
	inner = loop->innerjoinpath;
	if (IsA(inner, BitmapHeapPath))
		inner = ((BitmapHeapPath *) inner)->bitmapqual;
	return IsA(inner, IndexPath) && inner->parent == order->table &&
				   inner->param_info != NULL
			   ? (IndexPath *) inner
			   : NULL;
}

/* BF_NO_JOIN_TYPE if this server has no hash join of that kind. */
static JoinType
swapped_type(JoinType type)
{
	if (type == JOIN_SEMI)
		return BF_JOIN_RIGHT_SEMI;
	if (type == JOIN_ANTI)
		return BF_JOIN_RIGHT_ANTI;
	Assert(type == JOIN_INNER || type == JOIN_LEFT);
	return type == JOIN_LEFT ? JOIN_RIGHT : JOIN_INNER;
}

/* NULL if a setting or a hint has ruled it out. */
static Path *
find_sequential_scan(List *paths)
{
	ListCell *cell;

	foreach(cell, paths)
	{
		Path *path = lfirst(cell);

		if (path->pathtype == T_SeqScan && path->param_info == NULL &&
			!bf_path_is_disabled(path))
			return path;
	}
	return NULL;
}

/*
 * Returns the conditions that a hash join can hash by.  Adds to the keys those
 * that a filter can test in a column of the table.
 */
static List *
find_hash_clauses(const JoinOrder *order, JoinType type, JoinKeys *keys)
{
	List *clauses = NIL;
	ListCell *cell;

	foreach(cell, order->extra->restrictlist)
	{
		RestrictInfo *info = lfirst(cell);
		OpExpr *clause = (OpExpr *) info->clause;
		bool is_on_left = bms_equal(info->left_relids, order->table->relids);

		if (!info->can_join || !OidIsValid(info->hashjoinoperator) ||
			(IS_OUTER_JOIN(type) &&
			 RINFO_IS_PUSHED_DOWN(info, order->join->relids)) ||
			!bms_equal(is_on_left ? info->left_relids : info->right_relids,
					   order->table->relids) ||
			!bms_is_subset(is_on_left ? info->right_relids : info->left_relids,
						   order->outer->relids) ||
			!OidIsValid(get_commutator(clause->opno)))
			continue;
		clauses = lappend(clauses, info);
		if (bf_as_column(list_nth(clause->args, !is_on_left)) != NULL)
			bf_add_join_key(keys, clause, list_nth(clause->args, !is_on_left),
							list_nth(clause->args, is_on_left));
	}
	return clauses;
}

/* Could the scan skip by the loop's index, if the keys were few after all? */
static bool
can_fall_back_on(const IndexOptInfo *index, const JoinKeys *keys)
{
	ListCell *cell;

	if (!enable_bitmapscan || index->relam != BTREE_AM_OID ||
		index->indpred != NIL)
		return false;
	foreach(cell, keys->consumer)
	{
		if (lfirst_node(Var, cell)->varattno == index->indexkeys[0] &&
			OidIsValid(bf_family_of_bounds(
				list_nth(keys->equalities, foreach_current_index(cell)))))
			return true;
	}
	return false;
}

static double
cost_of_lookups(const JoinPath *loop, const IndexPath *index, double nmatches)
{
	const RelOptInfo *table = index->path.parent;
	double nlookups = loop->outerjoinpath->rows;
	double in_table =
		index->path.pathtype == T_IndexOnlyScan ? 1 - table->allvisfrac : 1;
	double npages = Min(nlookups, nmatches) * in_table;
	double uncached = Max(1 - (double) NBuffers / table->pages, 0);

	if (loop->jointype == JOIN_SEMI || loop->jointype == JOIN_ANTI)
		nmatches = Min(nmatches, nlookups);
	return nlookups * LOOKUP_COST +
		   nmatches * (INDEX_ROW_COST + in_table * TABLE_ROW_COST) +
		   npages * FIRST_ROW_COST +
		   Min(npages, table->pages) * uncached * BF_READ_COST;
}

static double
cost_of_filtered_join(const JoinPath *loop, const Path *scan,
					  const JoinKeys *keys, double nmatches)
{
	const Path *build = loop->outerjoinpath;
	const RelOptInfo *table = scan->parent;
	double row_cost =
		FILTERED_ROW_COST +
		bf_hashing_cost(keys->equalities, keys->consumer, CONSUMER_SIDE);
	bool has_batches =
		build->rows * (build->pathtarget->width + HASHED_ROW_BYTES) >
		(double) get_hash_memory_limit();

	/* A parallel scan's rows are those of one process. */
	return scan->rows / table->rows *
			   (table->pages *
					(FILTERED_PAGE_COST + bf_uncached_page_cost(table->pages)) +
				table->tuples * row_cost) +
		   nmatches * BF_ROW_COST +
		   (build->rows + Min(nmatches, loop->path.rows)) *
			   (HASHED_ROW_COST + has_batches * BATCHED_ROW_COST);
}

static bool
conditions_may_fail(Node *tree, void *context)
{
	if (IsA(tree, FromExpr))
		return bf_condition_may_fail(((FromExpr *) tree)->quals) ||
			   expression_tree_walker((Node *) ((FromExpr *) tree)->fromlist,
									  conditions_may_fail, context);
	return IsA(tree, JoinExpr) &&
		   (bf_condition_may_fail(((JoinExpr *) tree)->quals) ||
			conditions_may_fail(((JoinExpr *) tree)->larg, context) ||
			conditions_may_fail(((JoinExpr *) tree)->rarg, context));
}

/*
 * Another plan tests the conditions on other rows, so none of them may be able
 * to fail.  The rest is a cautious forecast that the scan will get its filter.
 */
static bool
level_may_be_replanned(PlannerInfo *level)
{
	return !conditions_may_fail((Node *) level->parse->jointree, NULL) &&
		   !bf_level_may_hide_rows(level) &&
		   !bf_any_plan_is_volatile(level->glob->subplans) &&
		   !contain_volatile_functions((Node *) level->parse);
}

/* Returns the hash join to offer in place of a path, or NULL. */
static Path *
make_rival(const JoinOrder *order, Path *path, bool is_partial)
{
	IndexPath *index = index_of_loop(order, path);
	JoinPath *loop = (JoinPath *) path;
	JoinPathExtraData extra = *order->extra;
	JoinKeys keys = {NIL};
	JoinCostWorkspace workspace;
	JoinType type;
	Path *scan;
	Path *rival;
	List *clauses;
	double nlookups;
	double nmatches;
	double share;
	bool pays;

	if (index == NULL || bf_path_is_disabled(path) ||
		(type = swapped_type(loop->jointype)) == BF_NO_JOIN_TYPE ||
		(is_partial && (type != JOIN_INNER || !enable_parallel_hash)))
		return NULL;
	nlookups = loop->outerjoinpath->rows;
	scan = find_sequential_scan(is_partial ? order->table->partial_pathlist
										   : order->table->pathlist);
	if (scan == NULL || nlookups < bf_min_probe_rows ||
		order->outer->rows * MIN_BYTES_PER_KEY > work_mem * 1024.0)
		return NULL;
	clauses = find_hash_clauses(order, loop->jointype, &keys);
	if (!can_fall_back_on(index->indexinfo, &keys))
		return NULL;

	nmatches = nlookups * index->indexselectivity * order->table->tuples;
	share = cost_of_filtered_join(loop, scan, &keys, nmatches) /
			cost_of_lookups(loop, index, nmatches);
	pays = share <= MAX_SHARE_OF_LOOKUPS &&
		   path->rows <= MAX_SHARE_MATCHING * scan->rows;
	if ((!pays && !bf_is_forced()) || !level_may_be_replanned(order->root))
		return NULL;

	extra.inner_unique = false;
	initial_cost_hashjoin(order->root, &workspace, type, clauses, scan,
						  loop->outerjoinpath, &extra, is_partial);
	rival = (Path *) create_hashjoin_path(
		order->root, order->join, type, &workspace, &extra, scan,
		loop->outerjoinpath, is_partial, extra.restrictlist, NULL, clauses);
	rival->total_cost = loop->outerjoinpath->total_cost +
						(path->total_cost - loop->outerjoinpath->total_cost) *
							Min(share, MAX_SHARE_OF_LOOKUPS);
	rival->startup_cost = Min(rival->startup_cost, rival->total_cost);
	return rival;
}

/* Adding a path may free others, so all the rivals are made first. */
static List *
make_rivals(const JoinOrder *order, List *paths, bool is_partial)
{
	List *rivals = NIL;
	ListCell *cell;

	foreach(cell, paths)
	{
		Path *rival = make_rival(order, lfirst(cell), is_partial);

		if (rival != NULL)
			rivals = lappend(rivals, rival);
	}
	return rivals;
}

static void
offer_filtered_joins(PlannerInfo *root, RelOptInfo *join, RelOptInfo *outer,
					 RelOptInfo *inner, JoinType type, JoinPathExtraData *extra)
{
	JoinOrder order = {root, join, outer, inner, extra};
	ListCell *cell;

	if (next_join_pathlist != NULL)
		next_join_pathlist(root, join, outer, inner, type, extra);
	if (!bf_enable_join_costing || !bf_enable_join_filters ||
		!bf_enable_batch_scan || !enable_hashjoin ||
		outer->rows < bf_min_probe_rows || inner->indexlist == NIL ||
		inner->pages == 0 || inner->tuples < bf_min_probe_rows ||
		!bms_is_empty(join->lateral_relids) ||
		!bms_is_empty(inner->lateral_relids))
		return;
	foreach(cell, make_rivals(&order, join->pathlist, false))
		add_path(join, lfirst(cell));
	foreach(cell, make_rivals(&order, join->partial_pathlist, true))
		add_partial_path(join, lfirst(cell));
}

void
bf_install_costing_hook(void)
{
	next_join_pathlist = set_join_pathlist_hook;
	set_join_pathlist_hook = offer_filtered_joins;
}
