/*
 * ctes.c
 *	  Takes filters into a CTE, if each of its readers has one.
 *
 * A CTE's rows are stored once for all its readers, so a row may be dropped
 * only if none of them could use it.  If each has a join on the same column,
 * one key scan reads the other sides of all those joins into one set.
 */
#include "postgres.h"

#include "join/join_plan.h"
#include "planner/ctes.h"
#include "planner/failures.h"
#include "planner/key_scans.h"
#include "planner/volatility.h"

/* One key of one join, which has reached a reader. */
typedef struct Offer
{
	JoinSite *join;
	int side;
	List *equality;
	Node *source_key;
	Route route; /* to the CTE's own plan, with that key alone */
} Offer;

void
bf_offer_to_ctes(const Survey *survey, JoinSite *join, int side,
				 const JoinKeys *keys, const KeySearch *search)
{
	ListCell *cell;

	foreach(cell, search->targets)
	{
		FilterTarget *target = lfirst(cell);
		ScanSite *reader = bf_site_of_scan(survey, target->scan);
		Route route;

		if (!IsA(target->scan, CteScan) || target->route.needs_build)
			continue;
		route = bf_route_below(&target->route, target->scan,
							   (int) ((Scan *) target->scan)->scanrelid);
		for (int i = 0; i < list_length(route.keys); i++)
		{
			Offer *offer;

			if (list_nth(route.keys, i) == NULL)
				continue;
			offer = palloc(sizeof(Offer));
			*offer = (Offer){join, side, list_nth(keys->equalities, i),
							 list_nth(keys->source, i), route};
			offer->route.keys =
				list_make1(bf_as_outer(list_nth(route.keys, i)));
			offer->route.risky_keys = (route.risky_keys >> i) & 1;
			reader->offers = lappend(reader->offers, offer);
		}
	}
}

static Origin *
origin_of_offer(const Survey *survey, const Offer *offer)
{
	List *origins = bf_find_origins(
		survey, *bf_link_to_side(offer->join->join, bf_other_side(offer->side)),
		list_make1(offer->source_key));

	return origins != NIL ? linitial(origins) : NULL;
}

/* From each reader an offer of the same key as the model's; or else NIL. */
static List *
find_like_offers(const Survey *survey, List *readers, const Offer *model)
{
	List *offers = NIL;
	ListCell *reader;
	ListCell *cell;

	foreach(reader, readers)
	{
		foreach(cell, ((ScanSite *) lfirst(reader))->offers)
		{
			Offer *offer = lfirst(cell);

			if (equal(offer->route.keys, model->route.keys) &&
				equal(offer->equality, model->equality) &&
				origin_of_offer(survey, offer) != NULL &&
				!bf_plan_is_volatile(offer->join->join))
			{
				offers = lappend(offers, offer);
				break;
			}
		}
		if (list_length(offers) <= foreach_current_index(reader))
			return NIL;
	}
	return offers;
}

/*
 * A reader whose hash joins have yet to build may want just one row, so the
 * filter waits until every reader's have.  Or it waits for those of any one
 * reader that is then sure to read the whole CTE, whatever the others want.
 */
static void
merge_awaits(Route *merged, List *offers)
{
	List *all_joins = NIL;
	ListCell *cell;

	merged->awaits = NIL;
	foreach(cell, offers)
	{
		const Route *route = &((Offer *) lfirst(cell))->route;
		List *joins = linitial(route->awaits);

		all_joins = list_concat(all_joins, joins);
		merged->drain = Min(merged->drain, route->drain);
		if (joins != NIL && route->drain == DRAIN_CERTAIN)
			merged->awaits = lappend(merged->awaits, joins);
	}
	if (merged->awaits != NIL)
		merged->drain = DRAIN_CERTAIN;
	else
		merged->awaits = list_make1(all_joins);
}

/*
 * Would a fetch that reads further only take more rows from a sort or the
 * like?
 */
static bool
needs_no_wait(const Route *merged, Plan *cte)
{
	ListCell *cell;

	foreach(cell, merged->nodes)
	{
		if (bf_is_join(lfirst(cell)) ||
			bf_appended_plans(lfirst(cell)) != NIL ||
			bf_node_may_fail(lfirst(cell)))
			return false;
	}
	return bf_can_read_further(cte, DRAIN_UNLIKELY);
}

static Route
merge_routes(List *offers, Plan *cte)
{
	Route merged = ((Offer *) linitial(offers))->route;
	ListCell *cell;

	for_each_from(cell, offers, 1)
	{
		const Route *route = &((Offer *) lfirst(cell))->route;

		merged.risky_keys |= route->risky_keys;
		merged.row_cost += route->row_cost;
		merged.has_conditions |= route->has_conditions;
		merged.join_may_fail |= route->join_may_fail;
		merged.nodes = list_concat_copy(merged.nodes, route->nodes);
		merged.other_sides =
			list_concat_copy(merged.other_sides, route->other_sides);
		merged.source_sides =
			list_concat_copy(merged.source_sides, route->source_sides);
	}
	if (needs_no_wait(&merged, cte))
	{
		merged.awaits = list_make1(NIL);
		merged.drain = DRAIN_UNLIKELY;
	}
	else
		merge_awaits(&merged, offers);
	return merged;
}

static void
filter_cte(Survey *survey, Plan *cte, List *offers)
{
	KeySearch search = {list_make1(((Offer *) linitial(offers))->equality)};
	Route route = merge_routes(offers, cte);
	List *consumers;
	Prospect prospect;
	KeyScanDraft draft;
	double share_kept = 0;
	ListCell *cell;

	bf_search_plan(&search, cte, &route);
	consumers = bf_find_consumers(survey, &search, 0);
	foreach(cell, consumers)
	{
		if (((Consumer *) lfirst(cell))->route->needs_build)
			consumers = foreach_delete_current(consumers, cell);
	}
	if (consumers == NIL)
		return;

	prospect = bf_prospect(consumers, search.equalities);
	draft = bf_draft_key_scan(search.equalities, consumers, prospect);
	foreach(cell, offers)
	{
		Offer *offer = lfirst(cell);

		bf_draft_origin(survey, &draft, origin_of_offer(survey, offer), 1);
		share_kept = Max(share_kept,
						 bf_share_kept(&draft, offer->join->join, offer->side));
	}
	if (!bf_key_scan_pays(survey, &draft, consumers, prospect, share_kept))
		return;
	bf_use_key_scan(survey, consumers, bf_add_key_scan(survey, &draft), 0);
	foreach(cell, offers)
	{
		Offer *offer = lfirst(cell);

		bf_outcome_of(offer->join, offer->side)->sources |= FILTERED_IN_CTE;
	}
}

/* The sites of all who read the same CTE, or NIL if this is not the first. */
static List *
readers_of_cte(const Survey *survey, const CteScan *first)
{
	List *readers = NIL;
	ListCell *cell;

	foreach(cell, survey->cte_readers)
	{
		CteScan *reader = lfirst(cell);
		ScanSite *site = bf_site_of_scan(survey, (Plan *) reader);

		if (reader->ctePlanId != first->ctePlanId)
			continue;
		if (site == NULL || (readers == NIL && reader != first))
			return NIL;
		readers = lappend(readers, site);
	}
	return readers;
}

void
bf_choose_cte_filters(Survey *survey)
{
	ListCell *first;
	ListCell *cell;

	foreach(first, survey->cte_readers)
	{
		List *readers = readers_of_cte(survey, lfirst(first));

		foreach(cell,
				readers != NIL ? ((ScanSite *) linitial(readers))->offers : NIL)
		{
			List *offers = find_like_offers(survey, readers, lfirst(cell));

			/* An earlier offer of the same key has led to these already. */
			if (offers != NIL && linitial(offers) == lfirst(cell))
				filter_cte(survey, bf_plan_of_cte(survey, lfirst(first)),
						   offers);
		}
	}
}
