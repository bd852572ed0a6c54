/*
 * shards.c
 *	  Decides which joins send a filter to the shards of a foreign table.
 *
 * Costs are in the unit of scan/costs.h.
 */
#include "postgres.h"

#include <limits.h>

#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"

#include "join/join_plan.h"
#include "planner/key_scans.h"
#include "planner/shard_scan.h"
#include "planner/shards.h"
#include "scan/costs.h"
#include "scan/operators.h"

/* Testing a row on the shard, which may not have the page path. */
#define REMOTE_TEST_COST 50

/* Getting a filter to one shard, and more for each of its keys. */
#define SEND_COST 50000
#define SEND_KEY_COST 40

/* The expected gain must be so many times the cost. */
#define GAIN_MARGIN 2

/*
 * Of a table that was never analyzed, nothing tells how many rows match.  Its
 * filter is sent if that adds no more than this share to the work.
 */
#define AFFORDABLE_SHARE 0.1

/* A foreign scan that a filter can be sent to. */
typedef struct Shard
{
	ScanSite *site;
	List *keys; /* by the join's key: the table's column, or NULL */
} Shard;

/* postgres_fdw sends its parameters again whenever the scan restarts. */
static bool
may_restart(const ScanSite *site, const Route *route)
{
	return site->placement.is_rescanned &&
		   (!bms_is_empty((*site->link)->extParam) || !route->is_materialized);
}

static bool
key_can_be_sent(Node *consumer, Node *source, List *equality)
{
	Oid collation = list_nth_oid(equality, EQUALITY_COLLATION);

	/* A stored filter knows only the server's own equalities. */
	return consumer != NULL && source != NULL && IsA(consumer, Var) &&
		   bf_is_builtin(list_nth_oid(equality, EQUALITY_OPERATOR)) &&
		   (!OidIsValid(collation) || bf_collation_is_bytewise(collation)) &&
		   bf_shard_can_test((Var *) consumer, getBaseType(exprType(source)));
}

/* Fills in the keys, and returns why the target can get no filter, or NULL. */
static const char *
examine_shard(Shard *shard, const FilterTarget *target, const JoinKeys *keys)
{
	const char *obstacle = bf_shard_obstacle((ForeignScan *) target->scan);

	if (obstacle != NULL)
		return obstacle;
	if (shard->site->exposure != EXPOSURE_OPEN)
		return "its rows are hidden by a security barrier or a policy";
	if (may_restart(shard->site, &target->route))
		return "the filter would be sent again for each loop";
	if (target->route.needs_build)
		return "an expression could fail on part of a group";

	shard->keys = bf_keys_in_table(target->route.keys, (Scan *) target->scan);
	for (int i = 0; i < list_length(shard->keys); i++)
	{
		if (!key_can_be_sent(list_nth(shard->keys, i),
							 list_nth(keys->source, i),
							 list_nth(keys->equalities, i)))
			lfirst(list_nth_cell(shard->keys, i)) = NULL;
	}
	return bf_mask_of_keys(shard->keys) == 0
			   ? "the key is not a column that a shard can test"
			   : NULL;
}

static bool
lack_statistics(const Survey *survey, List *shards)
{
	ListCell *cell;

	foreach(cell, shards)
	{
		if (bf_was_never_analyzed(survey, ((Shard *) lfirst(cell))->site))
			return true;
	}
	return false;
}

/* Returns the most keys that are worth sending, or 0. */
static double
most_keys_worth_sending(const Survey *survey, const KeyScanDraft *draft,
						List *shards, double nrows, double share_kept)
{
	double key_cost = list_length(shards) * SEND_KEY_COST;
	double cost = bf_cost_of_draft(survey, draft) +
				  list_length(shards) * SEND_COST +
				  draft->nrows_kept * key_cost;
	double work = nrows * BF_REMOTE_ROW_COST;

	if (lack_statistics(survey, shards) && cost <= AFFORDABLE_SHARE * work)
		share_kept = 0;
	work = (1 - share_kept) * work - nrows * REMOTE_TEST_COST;
	return work >= GAIN_MARGIN * cost ? work / key_cost : 0;
}

/* Plans one filter, for those of the shards that have these keys. */
static bool
choose_send(Survey *survey, JoinSite *site, int side, const JoinKeys *keys,
			const Origin *origin, uint32 mask, List *all_shards)
{
	SendSite *send = palloc0(sizeof(SendSite));
	List *shards = NIL;
	double nrows = 0;
	double max_keys;
	KeyScanDraft draft;
	ListCell *cell;

	foreach(cell, all_shards)
	{
		Shard *shard = lfirst(cell);

		if ((bf_mask_of_keys(shard->keys) & origin->mask) != mask)
			continue;
		shards = lappend(shards, shard);
		nrows +=
			(*shard->site->link)->plan_rows * shard->site->placement.share_read;
		send->scans = lappend(send->scans, *shard->site->link);
		send->columns =
			lappend(send->columns, bf_select_keys(shard->keys, mask));
	}
	draft = bf_draft_key_scan(bf_select_keys(keys->equalities, mask), NIL,
							  (Prospect){.work = nrows * BF_REMOTE_ROW_COST});
	bf_draft_origin(survey, &draft, origin, mask);
	Assert(!draft.is_impossible);
	max_keys =
		bf_is_forced()
			? INT_MAX
			: most_keys_worth_sending(survey, &draft, shards, nrows,
									  bf_share_kept(&draft, site->join, side));
	if (max_keys == 0)
		return false;

	foreach(cell, bf_select_keys(keys->source, mask))
		send->types =
			lappend_oid(send->types, getBaseType(exprType(lfirst(cell))));
	send->key_scan = bf_plan_of_draft(&draft);
	send->max_keys = (int) Min(max_keys, INT_MAX);
	survey->sends = lappend(survey->sends, send);
	return true;
}

/* Returns why none of them gets a filter, or NULL. */
static const char *
choose_sends(Survey *survey, JoinSite *site, int side, const JoinKeys *keys,
			 List *origins, List *shards)
{
	bool has_origin = false;
	bool has_send = false;
	ListCell *origin;
	ListCell *cell;

	if (!bf_enable_key_scans)
		return "bloomfilter.enable_key_scans is off";
	foreach(origin, origins)
	{
		List *masks = NIL;

		foreach(cell, shards)
			masks = list_append_unique_int(
				masks, (int) (bf_mask_of_keys(((Shard *) lfirst(cell))->keys) &
							  ((Origin *) lfirst(origin))->mask));
		foreach(cell, list_delete_int(masks, 0))
		{
			has_origin = true;
			has_send |= choose_send(survey, site, side, keys, lfirst(origin),
									lfirst_int(cell), shards);
		}
	}
	if (has_send)
		return NULL;
	if (!has_origin)
		return "the other side's keys cannot be read from a table";
	return lack_statistics(survey, shards)
			   ? "a foreign table that was never analyzed counts as small"
			   : "sending the filter would cost more than it saves";
}

void
bf_choose_sends(Survey *survey, JoinSite *site, int side, const JoinKeys *keys,
				List *origins, List *targets)
{
	Outcome *outcome = bf_outcome_of(site, side);
	const char *obstacle;
	List *shards = NIL;
	ListCell *cell;

	foreach(cell, targets)
	{
		FilterTarget *target = lfirst(cell);
		Shard *shard = palloc0(sizeof(Shard));

		shard->site = bf_site_of_scan(survey, target->scan);
		obstacle = examine_shard(shard, target, keys);
		if (obstacle == NULL)
			shards = lappend(shards, shard);
		else
			outcome->shard_obstacle = obstacle;
	}
	if (shards == NIL)
		return;
	obstacle = choose_sends(survey, site, side, keys, origins, shards);
	if (obstacle == NULL)
		outcome->sources |= FILTERED_ON_SHARDS;
	else
		outcome->shard_obstacle = obstacle;
}
