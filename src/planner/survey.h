/*
 * survey.h
 *	  Lists a plan's scans and hash joins, and how each will be run.
 */
#ifndef BF_SURVEY_H
#define BF_SURVEY_H

#include "nodes/plannodes.h"

/* What the nodes above a node mean for it. */
typedef struct Placement
{
	double share_read;	  /* of its rows, as a LIMIT or an EXISTS leaves it */
	bool is_out_of_reach; /* a LIMIT will almost surely stop short of it */
	bool feeds_join;
	bool is_rescanned; /* perhaps with other parameters */
	bool may_rewind;   /* with the same parameters */
} Placement;

typedef struct ScanSite
{
	Plan **link;
	Placement placement;

	/* Set by bf_scan_is_large(). */
	bool is_measured;
	bool reads_pages; /* it can take the page path */
	double nrows;	  /* that its filters would see in a full run */

	/* What has been decided.  See bf_scan_is_filtered(). */
	List *hints; /* as in SCAN_HINTS */
	bool batches_quals;
	bool watches_jit;
} ScanSite;

typedef struct JoinSite
{
	HashJoin *join;
	Placement placement;

	/* What has been decided.  A join without masks is left alone. */
	List *masks;  /* as in BUILD_MASKS */
	int max_keys; /* as in BUILD_MAX_KEYS */
	int build_id;
} JoinSite;

typedef struct Survey
{
	PlannedStmt *statement;
	List *scans;
	List *joins;	   /* each before those beneath it */
	int next_id;	   /* the first plan_node_id that is free */
	bool has_our_node; /* another hook has planned it through ours already */
} Survey;

extern Survey bf_survey_statement(PlannedStmt *statement);

/*
 * Is enough of the scan going to be read to repay setting filters up?  If so,
 * the site's measurements have been filled in.
 */
extern bool bf_scan_is_large(const Survey *survey, ScanSite *site);

static inline bool
bf_scan_is_filtered(const ScanSite *site)
{
	return site->hints != NIL || site->batches_quals;
}

#endif /* BF_SURVEY_H */
