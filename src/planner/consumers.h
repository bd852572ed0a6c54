/*
 * consumers.h
 *	  The scans that could use a key set, and what it could save them.
 *
 * Costs are in the unit of scan/costs.h.
 */
#ifndef BF_CONSUMERS_H
#define BF_CONSUMERS_H

#include "planner/pushdown.h"
#include "planner/sizes.h"

typedef struct Consumer
{
	ScanSite *site;
	const Route *route;
	List *keys;	 /* as the scan's filter would read them, by the join's key */
	uint32 mask; /* of those that it is to test */
	List *skips; /* by the join's key, as from bf_find_skips() */
	int row_cost;
	bool is_late_only;
} Consumer;

/* What a set would mean for some consumers, in all processes together. */
typedef struct Prospect
{
	double work;	/* that it spares them, if it removes every row */
	double testing; /* what it costs them */
} Prospect;

/*
 * Returns the Consumers among a search's targets.  If some target is none, the
 * search's obstacle says why.  The set is to be made from so many rows.
 */
extern List *bf_find_consumers(Survey *survey, KeySearch *search,
							   double nsource_rows);

extern Prospect bf_prospect(List *consumers, List *equalities);

/* Has the scan use the source's set of this mask.  The flags are HintFlags. */
extern void bf_add_hint(Survey *survey, const Consumer *consumer, int source_id,
						uint32 set_mask, int flags);

#endif /* BF_CONSUMERS_H */
