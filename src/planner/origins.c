/*
 * origins.c
 *	  Follows a join's keys down to the tables that they come from.
 *
 * This is far freer than pushdown.c, since nothing in the plan is changed.  A
 * node may drop, repeat or group its rows: as long as it copies a column, each
 * of its values is one of the table's, or NULL, which matches nothing.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "optimizer/clauses.h"

#include "planner/failures.h"
#include "planner/origins.h"
#include "scan/key_expression.h"

static List *trace_keys(const Survey *survey, Plan *plan, List *keys,
						List *partners);

/*
 * It is strict, since an outer join on the way may have made its columns NULL.
 */
bool
bf_is_readable_key(Node *key)
{
	return bf_as_column(key) != NULL ||
		   (!contain_nonstrict_functions(key) &&
			(bf_has_key_shortcut(key) || !bf_expression_may_fail(key)));
}

static List *
readable_keys_below(List *keys, const Plan *plan, int varno)
{
	ListCell *cell;

	keys = bf_is_table_scan(plan) ? bf_keys_in_table(keys, (const Scan *) plan)
								  : bf_keys_below(keys, plan, varno);
	foreach(cell, keys)
	{
		if (lfirst(cell) != NULL && !bf_is_readable_key(lfirst(cell)))
			lfirst(cell) = NULL;
	}
	return keys;
}

static List *
partners_below(List *partners, const Plan *plan, int varno)
{
	List *below = NIL;
	ListCell *cell;

	foreach(cell, partners)
	{
		Partner partner = *(Partner *) lfirst(cell);

		partner.keys.consumer =
			readable_keys_below(partner.keys.consumer, plan, varno);
		if (bf_mask_of_keys(partner.keys.consumer) != 0)
			below = lappend(below, memcpy(palloc(sizeof(Partner)), &partner,
										  sizeof(Partner)));
	}
	return below;
}

static List *
trace_input(const Survey *survey, Plan *plan, int varno, Plan *input,
			List *keys, List *partners)
{
	keys = readable_keys_below(keys, plan, varno);
	if (input == NULL || bf_mask_of_keys(keys) == 0)
		return NIL;
	partners = partners_below(partners, plan, varno);
	if (bf_is_join(plan) && bf_needs_match((Join *) plan, varno))
	{
		Partner *partner = palloc(sizeof(Partner));

		*partner = (Partner){plan, varno, bf_join_keys(plan, varno)};
		partners = lappend(partners, partner);
	}
	return trace_keys(survey, input, keys, partners);
}

static List *
trace_table(const Survey *survey, Plan *scan, List *keys, List *partners)
{
	int varno = (int) ((Scan *) scan)->scanrelid;
	OriginTable *table = palloc(sizeof(OriginTable));
	Origin *origin = palloc(sizeof(Origin));

	*table = (OriginTable){bf_site_of_scan(survey, scan),
						   readable_keys_below(keys, scan, varno),
						   partners_below(partners, scan, varno)};
	*origin = (Origin){bf_mask_of_keys(table->keys), list_make1(table)};
	return origin->mask != 0 && bf_table_can_be_reread(survey, table->site)
			   ? list_make1(origin)
			   : NIL;
}

/* Partners from above are left out, as each child would read them again. */
static List *
trace_append(const Survey *survey, Plan *plan, List *keys)
{
	Origin *all = palloc(sizeof(Origin));
	ListCell *cell;

	*all = (Origin){PG_UINT32_MAX, NIL};
	foreach(cell, bf_appended_plans(plan))
	{
		List *origins =
			trace_input(survey, plan, OUTER_VAR, lfirst(cell), keys, NIL);

		if (origins == NIL)
			return NIL;
		all->mask &= ((Origin *) linitial(origins))->mask;
		all->tables =
			list_concat(all->tables, ((Origin *) linitial(origins))->tables);
	}
	return all->mask != 0 && all->tables != NIL ? list_make1(all) : NIL;
}

static List *
trace_keys(const Survey *survey, Plan *plan, List *keys, List *partners)
{
	check_stack_depth();
	if (bf_is_table_scan(plan))
		return trace_table(survey, plan, keys, partners);
	switch (nodeTag(plan))
	{
		case T_HashJoin:
		case T_MergeJoin:
		case T_NestLoop:
			return list_concat(trace_input(survey, plan, OUTER_VAR,
										   outerPlan(plan), keys, partners),
							   trace_input(survey, plan, INNER_VAR,
										   innerPlan(plan), keys, partners));
		case T_Append:
		case T_MergeAppend:
			return trace_append(survey, plan, keys);
		case T_SubqueryScan:
			return trace_input(survey, plan, (int) ((Scan *) plan)->scanrelid,
							   ((SubqueryScan *) plan)->subplan, keys,
							   partners);
		case T_CteScan:
			return trace_input(survey, plan, (int) ((Scan *) plan)->scanrelid,
							   bf_plan_of_cte(survey, (CteScan *) plan), keys,
							   partners);
		case T_Agg:
		case T_Gather:
		case T_GatherMerge:
		case T_Group:
		case T_Hash:
		case T_IncrementalSort:
		case T_Limit:
		case T_Material:
		case T_Memoize:
		case T_ProjectSet:
		case T_Result:
		case T_Sort:
		case T_Unique:
		case T_WindowAgg:
			return trace_input(survey, plan, OUTER_VAR, outerPlan(plan), keys,
							   partners);
		default:
			return NIL;
	}
}

List *
bf_find_origins(const Survey *survey, Plan *plan, List *keys)
{
	return trace_keys(survey, plan, keys, NIL);
}
