/*
 * security.c
 *	  Finds the scans that see rows which their user may not.
 *
 * The finished plan no longer says which quals are a policy's, nor where a
 * barrier view begins.  The planner's own state for each query level does, for
 * inlined functions too.  The plan's range table is made of copies of those
 * levels' entries, and a copy shares its original's "eref".
 */
#include "postgres.h"

#include "miscadmin.h"
#include "parser/parsetree.h"

#include "planner/security.h"

typedef struct Levels
{
	List *all;
	List *barriers; /* the top levels of barrier views */
} Levels;

/* The partitioned table or the UNION ALL that an entry is part of, or 0. */
static int
parent_of(const PlannerInfo *level, int index)
{
	AppendRelInfo *link =
		level->append_rel_array != NULL && index < level->simple_rel_array_size
			? level->append_rel_array[index]
			: NULL;

	/* By now the link's two ends are numbered as in the plan's range table. */
	return link != NULL
			   ? index + (int) link->parent_relid - (int) link->child_relid
			   : 0;
}

/* The planner flattens a view that is a UNION ALL, even if it is a barrier. */
static bool
is_barrier(const PlannerInfo *level, int index)
{
	return index != 0 && (level->simple_rte_array[index]->security_barrier ||
						  is_barrier(level, parent_of(level, index)));
}

static void
list_levels(PlannerInfo *level, Levels *levels)
{
	check_stack_depth();
	levels->all = lappend(levels->all, level);
	for (int i = 1; i < level->simple_rel_array_size; i++)
	{
		RelOptInfo *rel = level->simple_rel_array[i];

		if (rel == NULL || rel->subroot == NULL)
			continue;
		if (is_barrier(level, i))
			levels->barriers = lappend(levels->barriers, rel->subroot);
		list_levels(rel->subroot, levels);
	}
}

/* Is each row that the view's scans return one of the view's own rows? */
static bool
only_restricts_one_table(const PlannerInfo *view)
{
	const Query *query = view->parse;

	return bms_membership(view->all_baserels) == BMS_SINGLETON &&
		   !query->hasAggs && !query->hasWindowFuncs && !query->hasTargetSRFs &&
		   query->groupClause == NIL && query->groupingSets == NIL &&
		   !view->hasHavingQual && query->distinctClause == NIL &&
		   query->limitCount == NULL && query->limitOffset == NULL &&
		   query->setOperations == NULL && query->rowMarks == NIL;
}

static Exposure
exposure_of_level(const PlannerInfo *level, const Levels *levels)
{
	for (const PlannerInfo *above = level->parent_root; above != NULL;
		 above = above->parent_root)
	{
		if (list_member_ptr(levels->barriers, above))
			return EXPOSURE_HIDDEN;
	}
	if (!list_member_ptr(levels->barriers, level))
		return EXPOSURE_OPEN;
	return only_restricts_one_table(level) ? EXPOSURE_GUARDED : EXPOSURE_HIDDEN;
}

/* A partition is under its ancestors' policies. */
static bool
has_security_quals(const PlannerInfo *level, int index)
{
	return index != 0 &&
		   (rt_fetch(index, level->parse->rtable)->securityQuals != NIL ||
			has_security_quals(level, parent_of(level, index)));
}

static void
expose_level(const PlannerInfo *level, Exposure of_level, Exposure *exposures)
{
	ListCell *cell;
	ListCell *copy;

	foreach(cell, level->parse->rtable)
	{
		Exposure exposure = of_level;

		if (has_security_quals(level, foreach_current_index(cell) + 1))
			exposure = Max(exposure, EXPOSURE_GUARDED);
		if (exposure == EXPOSURE_OPEN)
			continue;
		foreach(copy, level->glob->finalrtable)
		{
			Exposure *known = &exposures[foreach_current_index(copy) + 1];

			if (lfirst_node(RangeTblEntry, copy)->eref ==
				lfirst_node(RangeTblEntry, cell)->eref)
				*known = Max(*known, exposure);
		}
	}
}

Exposure *
bf_find_exposures(PlannerInfo *root)
{
	Exposure *exposures = NULL;
	Levels levels = {NIL};
	ListCell *cell;

	list_levels(root, &levels);
	foreach(cell, root->glob->subroots)
		list_levels(lfirst(cell), &levels);
	foreach(cell, levels.all)
	{
		PlannerInfo *level = lfirst(cell);
		Exposure exposure = exposure_of_level(level, &levels);

		if (exposure == EXPOSURE_OPEN && level->qual_security_level == 0)
			continue;
		if (exposures == NULL)
			exposures = palloc0((list_length(root->glob->finalrtable) + 1) *
								sizeof(Exposure));
		expose_level(level, exposure, exposures);
	}
	return exposures;
}

bool
bf_level_may_hide_rows(const PlannerInfo *level)
{
	ListCell *cell;

	for (const PlannerInfo *above = level->parent_root; above != NULL;
		 above = above->parent_root)
	{
		foreach(cell, above->parse->rtable)
		{
			if (lfirst_node(RangeTblEntry, cell)->security_barrier)
				return true;
		}
	}
	return level->qual_security_level > 0;
}
