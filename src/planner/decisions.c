/*
 * decisions.c
 *	  Tells the user which filters each join has got, or why it has none.
 */
#include "postgres.h"

#include "lib/stringinfo.h"
#include "parser/parsetree.h"
#include "utils/builtins.h"

#include "planner/decisions.h"

#define MAX_NAMES 3

/* The names that the query gives to a side's tables, as in "(s, c)". */
static char *
name_side(const Survey *survey, const Outcome *outcome)
{
	List *names = NIL;
	StringInfoData text;
	ListCell *cell;

	/* A partition has its parent's name. */
	for (int i = outcome->first_scan; i < outcome->end_scan; i++)
	{
		Scan *scan = (Scan *) *((ScanSite *) list_nth(survey->scans, i))->link;

		names = list_append_unique(
			names,
			makeString(rt_fetch(scan->scanrelid, survey->statement->rtable)
						   ->eref->aliasname));
	}
	if (names == NIL)
		return "a side without a table";

	initStringInfo(&text);
	foreach(cell, names)
	{
		if (foreach_current_index(cell) <= MAX_NAMES)
			appendStringInfo(&text, "%s%s", text.len > 0 ? ", " : "",
							 foreach_current_index(cell) < MAX_NAMES
								 ? quote_identifier(strVal(lfirst(cell)))
								 : "...");
	}
	return list_length(names) > 1 ? psprintf("(%s)", text.data) : text.data;
}

static void
describe_outcome(StringInfo text, const char *name, const Outcome *outcome)
{
	static const struct
	{
		int source;
		const char *words;
	} sources[] = {
		{FILTERED_BY_BUILD, "the hash table's keys"},
		{FILTERED_BY_KEY_SCAN, "a key scan"},
		{FILTERED_IN_CTE, "a key scan inside its CTE"},
		{FILTERED_BY_GATE, "a gate"},
		{FILTERED_WITH_GATE, "the gate's keys"},
		{FILTERED_ON_SHARDS, "a key scan that is sent to its shards"},
	};
	const char *separator = "by";

	if (outcome->sources == 0)
	{
		appendStringInfo(
			text, "%s is not filtered, as %s", name,
			outcome->shard_obstacle != NULL ? outcome->shard_obstacle
			: outcome->obstacle != NULL		? outcome->obstacle
											: "no filter can reach its scans");
		return;
	}
	appendStringInfo(text, "%s is filtered", name);
	for (size_t i = 0; i < lengthof(sources); i++)
	{
		if (outcome->sources & sources[i].source)
		{
			appendStringInfo(text, " %s %s", separator, sources[i].words);
			separator = "and";
		}
	}
	if (outcome->shard_obstacle != NULL)
		appendStringInfo(text, ", but a foreign table is not, as %s",
						 outcome->shard_obstacle);
}

static void
report_join(const Survey *survey, JoinSite *site, const char *obstacle)
{
	const Outcome *outer = bf_outcome_of(site, OUTER_VAR);
	const Outcome *inner = bf_outcome_of(site, INNER_VAR);
	const char *outer_name = name_side(survey, outer);
	const char *inner_name = name_side(survey, inner);
	StringInfoData text;

	initStringInfo(&text);
	if (obstacle != NULL)
		appendStringInfo(&text, "nothing is filtered, as %s", obstacle);
	else
	{
		describe_outcome(&text, outer_name, outer);
		appendStringInfoString(&text, "; ");
		describe_outcome(&text, inner_name, inner);
	}
	ereport(NOTICE, errmsg("%s of %s and %s: %s",
						   IsA(site->join, HashJoin)	? "hash join"
						   : IsA(site->join, MergeJoin) ? "merge join"
														: "nested loop",
						   outer_name, inner_name, text.data));
}

void
bf_report_decisions(const Survey *survey, const char *obstacle)
{
	ListCell *cell;

	foreach(cell, survey->joins)
		report_join(survey, lfirst(cell), obstacle);
}
