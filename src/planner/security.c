/*
 * security.c
 *	  Finds the statements that hide rows from their user.
 */
#include "postgres.h"

#include "access/relation.h"
#include "utils/rel.h"

#include "planner/security.h"

/*
 * A filter runs ahead of the quals that hide rows, and EXPLAIN counts what it
 * drops.  The plan no longer marks those quals, but its range table still names
 * every table and view, those in inlined functions too.
 */
bool
bf_statement_hides_rows(const PlannedStmt *statement)
{
	ListCell *cell;

	foreach(cell, statement->rtable)
	{
		RangeTblEntry *entry = lfirst(cell);
		Relation relation;
		bool hides;

		if (entry->security_barrier)
			return true;
		if (!OidIsValid(entry->relid) || entry->rtekind == RTE_NAMEDTUPLESTORE)
			continue;
		relation = relation_open(entry->relid, NoLock);
		hides = relation->rd_rel->relrowsecurity ||
				(relation->rd_rel->relkind == RELKIND_VIEW &&
				 RelationIsSecurityView(relation));
		relation_close(relation, NoLock);
		if (hides)
			return true;
	}
	return false;
}
