/*
 * join_filters.c
 *	  Gives each side of each join the best filter that it can have.
 *
 * A hash join's build is the cheapest source, and the most exact.  A key scan
 * serves the scans that no build can.  A nested loop's inner side gets a gate.
 */
#include "postgres.h"

#include "join/join_plan.h"
#include "planner/builds.h"
#include "planner/ctes.h"
#include "planner/gates.h"
#include "planner/join_filters.h"
#include "planner/shards.h"
#include "planner/volatility.h"
#include "settings.h"

/* Planning a key scan is not worth it for less than so many small scans. */
#define MIN_SCANS_FOR_KEY_SCAN 10

/* One side of a join, while its filters are chosen. */
typedef struct Side
{
	JoinSite *site;
	int side;
	Outcome *outcome;
	JoinKeys keys;
} Side;

static void
note_obstacle(const Side *side, const char *obstacle)
{
	if (side->outcome->obstacle == NULL)
		side->outcome->obstacle = obstacle;
}

static bool
join_is_volatile(const Side *side)
{
	Plan *join = side->site->join;

	/* A nested loop runs its own conditions on rows that do not match, too. */
	bool is_volatile = IsA(join, NestLoop)
						   ? bf_plan_is_volatile(join)
						   : bf_plan_is_volatile(outerPlan(join)) ||
								 bf_plan_is_volatile(innerPlan(join));

	if (is_volatile)
		note_obstacle(side, BF_VOLATILE_OBSTACLE);
	return is_volatile;
}

static bool
has_shard(const Survey *survey, const Outcome *outcome)
{
	for (int i = outcome->first_scan; i < outcome->end_scan; i++)
	{
		if (IsA(*((ScanSite *) list_nth(survey->scans, i))->link, ForeignScan))
			return true;
	}
	return false;
}

/* A quick test, which spares most small queries the search. */
static bool
has_large_scan(const Survey *survey, const Outcome *outcome)
{
	for (int i = outcome->first_scan; i < outcome->end_scan; i++)
	{
		ScanSite *scan = list_nth(survey->scans, i);

		if (!bf_is_table_scan(*scan->link) || bf_scan_is_large(survey, scan))
			return true;
	}
	return false;
}

static bool
could_repay_key_scan(const Side *side)
{
	Plan *input = *bf_link_to_side(side->site->join, side->side);
	double share_read =
		bf_reads_all_first(input) ? 1 : side->site->placement.share_read;

	if (!bf_enable_key_scans)
		note_obstacle(side, "bloomfilter.enable_key_scans is off");
	else if (input->total_cost * share_read <
			 MIN_SCANS_FOR_KEY_SCAN * bf_least_costly_scan())
		note_obstacle(side, "too few of its rows are expected to be read");
	else
		return true;
	return false;
}

/*
 * Copies of the consumers that can use a key scan's set of exactly these keys.
 */
static List *
consumers_of_keys(List *consumers, uint32 mask)
{
	List *result = NIL;
	ListCell *cell;

	foreach(cell, consumers)
	{
		Consumer consumer = *(Consumer *) lfirst(cell);

		if ((consumer.mask & mask) != mask || consumer.route->needs_build)
			continue;
		consumer.mask = mask;
		result = lappend(result, memcpy(palloc(sizeof(Consumer)), &consumer,
										sizeof(Consumer)));
	}
	return result;
}

static void
choose_key_scan(Survey *survey, const Side *side, const Origin *origin,
				uint32 mask, List *consumers)
{
	Prospect prospect = bf_prospect(consumers, side->keys.equalities);
	KeyScanDraft draft = bf_draft_key_scan(
		bf_select_keys(side->keys.equalities, mask), consumers, prospect);

	bf_draft_origin(survey, &draft, origin, mask);
	if (bf_key_scan_pays(survey, &draft, consumers, prospect,
						 bf_share_kept(&draft, side->site->join, side->side)))
	{
		bf_use_key_scan(survey, consumers, bf_add_key_scan(survey, &draft), 0);
		side->outcome->sources |= FILTERED_BY_KEY_SCAN;
	}
	else
		note_obstacle(
			side,
			draft.is_impossible
				? "parallel workers cannot read the other side's keys"
				: "reading the other side's keys would cost more than it saves");
}

static void
choose_key_scans(Survey *survey, const Side *side, List *consumers)
{
	Plan *source =
		*bf_link_to_side(side->site->join, bf_other_side(side->side));
	List *origins = bf_find_origins(survey, source, side->keys.source);
	ListCell *origin;
	ListCell *cell;

	foreach(origin, origins)
	{
		List *masks = NIL;

		/* Each consumer gets the set of all the keys that it shares with it. */
		foreach(cell, consumers)
			masks = list_append_unique_int(
				masks, (int) (((Consumer *) lfirst(cell))->mask &
							  ((Origin *) lfirst(origin))->mask));
		foreach(cell, masks)
		{
			List *users = consumers_of_keys(consumers, lfirst_int(cell));

			if (lfirst_int(cell) != 0 && users != NIL)
				choose_key_scan(survey, side, lfirst(origin), lfirst_int(cell),
								users);
		}
	}
	note_obstacle(side,
				  origins == NIL
					  ? "the other side's keys cannot be read from a table"
					  : "an expression could fail on part of a group");
}

/* Returns the consumers that are left without a build. */
static List *
choose_build(Survey *survey, const Side *side, List *consumers)
{
	List *served = NIL;
	List *rest = NIL;
	ListCell *cell;

	foreach(cell, consumers)
	{
		if (bf_build_can_serve(side->site, lfirst(cell)))
			served = lappend(served, lfirst(cell));
		else
			rest = lappend(rest, lfirst(cell));
	}
	if (served == NIL)
		return rest;
	if (bf_choose_build(survey, side->site, served, side->keys.equalities))
		side->outcome->sources |= FILTERED_BY_BUILD;
	else
		note_obstacle(side,
					  "collecting the keys would cost more than it saves");
	return rest;
}

/*
 * The outer side shares the set of the gate on the inner side.  It has the key
 * scan run only if that pays by the estimates, and otherwise waits for the
 * gate.
 */
static void
follow_gate(Survey *survey, const Side *side, const LookupGate *gate,
			List *consumers)
{
	Prospect prospect;
	bool pays;

	consumers =
		consumers_of_keys(consumers, bf_mask_of_keys(side->keys.consumer));
	for (int i = list_length(consumers) - 1; i >= 0; i--)
	{
		if (((Consumer *) list_nth(consumers, i))->route->crosses_gather)
			consumers = list_delete_nth_cell(consumers, i);
	}
	if (consumers == NIL)
		return;
	prospect = bf_prospect(consumers, side->keys.equalities);
	pays =
		bf_enable_key_scans &&
		bf_key_scan_pays(survey, &gate->draft, consumers, prospect,
						 Max(gate->draft.nrows_kept / Max(gate->draft.nrows, 1),
							 bf_share_of_rows(side->site->join, OUTER_VAR)));
	bf_use_key_scan(survey, consumers, gate->key_scan_id,
					pays ? 0 : HINT_FOLLOWS_GATE);
	side->outcome->sources |= FILTERED_WITH_GATE;
}

/*
 * Fills in the side's keys, and returns the gate that they are those of, if
 * any.
 */
static const LookupGate *
find_keys(Side *side)
{
	const JoinSite *site = side->site;
	const LookupGate *gate = side->side == OUTER_VAR && site->lookup != NULL
								 ? site->lookup->gate
								 : NULL;

	if (gate != NULL)
		side->keys =
			(JoinKeys){gate->draft.equalities,
					   bf_outer_keys_of_gate(gate, (NestLoop *) site->join),
					   ((OriginTable *) linitial(gate->origin.tables))->keys};
	if (side->keys.consumer != NIL)
		return gate;
	side->keys = bf_join_keys(site->join, side->side);
	return NULL;
}

static void
filter_side(Survey *survey, Side *side)
{
	JoinSite *site = side->site;
	bool has_build = IsA(site->join, HashJoin) && side->side == OUTER_VAR;
	Plan *source = *bf_link_to_side(site->join, bf_other_side(side->side));
	const LookupGate *gate = find_keys(side);
	KeySearch search;
	List *consumers;

	if (bf_mask_of_keys(side->keys.consumer) == 0)
	{
		note_obstacle(side, "the join has no equality that can be hashed");
		return;
	}
	if (!has_build && gate == NULL && !has_shard(survey, side->outcome) &&
		!could_repay_key_scan(side))
		return;
	search = bf_search_side(site->join, side->side, site->placement.drain,
							&side->keys);
	if (gate == NULL && bf_enable_key_scans)
		bf_offer_to_ctes(survey, site, side->side, &side->keys, &search);
	if (search.shards != NIL && !join_is_volatile(side))
		bf_choose_sends(
			survey, site, side->side, &side->keys,
			gate != NULL ? list_make1((Origin *) &gate->origin)
						 : bf_find_origins(survey, source, side->keys.source),
			search.shards);
	consumers = bf_find_consumers(
		survey, &search, has_build ? bf_rows_in_all_processes(source) : 0);
	if (consumers != NIL && !join_is_volatile(side))
	{
		if (has_build)
			consumers = choose_build(survey, side, consumers);
		if (gate != NULL)
			follow_gate(survey, side, gate, consumers);
		else if (consumers != NIL && could_repay_key_scan(side))
			choose_key_scans(survey, side, consumers);
	}
	note_obstacle(side, search.obstacle);
}

static void
choose_for_side(Survey *survey, JoinSite *site, int which)
{
	Side side = {site, which, bf_outcome_of(site, which)};

	if (!bf_needs_match((Join *) site->join, which))
		note_obstacle(&side, "the join keeps its rows that have no match");
	else if (!has_large_scan(survey, side.outcome))
		note_obstacle(&side, "it reads no large table");
	else
		filter_side(survey, &side);
}

/* A look-up's gate may be deep inside the inner side, as under a LATERAL. */
static void
note_gates(Survey *survey, JoinSite *site)
{
	Outcome *inner = bf_outcome_of(site, INNER_VAR);

	if (((NestLoop *) site->join)->nestParams == NIL)
	{
		inner->obstacle = bf_choose_replay_gate(survey, site);
		inner->sources |= inner->obstacle == NULL ? FILTERED_BY_GATE : 0;
		return;
	}
	for (int i = inner->first_scan; i < inner->end_scan; i++)
	{
		const LookupSite *lookup =
			((ScanSite *) list_nth(survey->scans, i))->lookup;

		if (lookup != NULL && lookup->gate != NULL)
			inner->sources |= FILTERED_BY_GATE;
		else if (lookup != NULL)
			inner->obstacle = lookup->obstacle;
	}
}

void
bf_choose_join_filters(Survey *survey)
{
	ListCell *cell;

	foreach(cell, survey->lookups)
		bf_choose_lookup_gate(survey, lfirst(cell));
	foreach(cell, survey->joins)
	{
		JoinSite *site = lfirst(cell);

		if (IsA(site->join, NestLoop))
			note_gates(survey, site);
		choose_for_side(survey, site, OUTER_VAR);
		choose_for_side(survey, site, INNER_VAR);
	}
	bf_choose_cte_filters(survey);
}
