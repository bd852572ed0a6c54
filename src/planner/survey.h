/*
 * survey.h
 *	  Lists a plan's scans, look-ups and joins, and how each will be run.
 */
#ifndef BF_SURVEY_H
#define BF_SURVEY_H

#include "optimizer/cost.h"
#include "optimizer/optimizer.h"

#include "planner/plan_tree.h"
#include "planner/security.h"
#include "settings.h"

/* What the nodes above a node mean for it. */
typedef struct Placement
{
	double share_read;	  /* of its rows, as a LIMIT or an EXISTS leaves it */
	bool is_out_of_reach; /* a LIMIT will almost surely stop short of it */
	Drain drain;
	int nprocesses;
	bool feeds_join;
	bool is_hidden; /* it runs for rows that the user may not see */

	bool is_rescanned;	/* perhaps with other parameters */
	bool may_rewind;	/* with the same parameters */
	bool may_run_often; /* however few runs the planner expects */
	/* A sequential scan whose rows cause the runs, or NULL. */
	const Plan *driver;
} Placement;

/* The scans that are children of one Append. */
typedef struct Siblings
{
	const Plan *append;
	List *scans;
	double nrows; /* the sum of theirs; negative until it is needed */
} Siblings;

typedef struct ScanSite
{
	Plan **link;
	Placement placement;
	Exposure exposure;
	Siblings *siblings;		   /* or NULL */
	struct LookupSite *lookup; /* that it is part of, or NULL */

	/* Set by sizes.c. */
	bool is_measured;
	bool is_heap;
	bool reads_pages; /* it can take the page path */
	bool has_index;
	BlockNumber table_pages;
	double table_rows;
	double nrows; /* that its filters would see in a full run */

	/* What has been decided.  See bf_scan_is_filtered(). */
	List *hints;  /* as in SCAN_HINTS */
	List *offers; /* to the CTE that it reads; private to ctes.c */
	bool batches_quals;
	bool watches_jit;
} ScanSite;

/* A scan, or an Append of scans, that is run again with other parameters. */
typedef struct LookupSite
{
	Plan **link;
	Placement placement;
	List *scans;

	/* What has been decided: one of these is set. */
	struct LookupGate *gate;
	const char *obstacle;
} LookupSite;

/* The values are bits of a mask. */
enum FilterSource
{
	FILTERED_BY_BUILD = 1,
	FILTERED_BY_KEY_SCAN = 2,
	FILTERED_IN_CTE = 4,
	FILTERED_BY_GATE = 8,
	FILTERED_WITH_GATE = 16,
	FILTERED_ON_SHARDS = 32
};

/* What came of one side of a join. */
typedef struct Outcome
{
	/* Its scans are at these positions in the survey's list. */
	int first_scan;
	int end_scan;

	int sources;
	const char *obstacle;		/* completes "it is not filtered, as ..." */
	const char *shard_obstacle; /* the same, for some of its foreign scans */
} Outcome;

typedef struct JoinSite
{
	Plan *join;
	Placement placement;
	bool has_hidden_input;
	bool may_loop_often; /* a nested loop's inner side may_run_often */
	LookupSite *lookup;	 /* that is all of its inner side, but for a Memoize */
	Outcome outcomes[2];

	/* A hash join's BloomBuild, if it has masks. */
	List *equalities;
	List *masks;  /* as in BUILD_MASKS */
	int max_keys; /* as in BUILD_MAX_KEYS */
	int build_id;
} JoinSite;

typedef struct KeyScanSite
{
	int id;
	List *plan; /* a KeyScanField list */
} KeyScanSite;

typedef struct GateSite
{
	Plan **link;
	List *plan; /* a GatePrivate list */
} GateSite;

typedef struct SendSite
{
	/* As in SendPrivate and SendOption. */
	List *key_scan;
	List *types;
	int max_keys;

	List *scans;   /* the foreign scans that send its filter */
	List *columns; /* for each of those, its keys */
} SendSite;

typedef struct Survey
{
	PlannedStmt *statement;
	List *scans;
	List *lookups;
	List *joins;	   /* each before those beneath it */
	List *cte_readers; /* CteScans, with or without a site */
	List *sites_by_id; /* of the scans, with gaps of NULL */
	int next_id;	   /* the first plan_node_id that is free */
	bool has_our_node; /* another hook has planned it through ours already */

	/* The results of sub-selects; and of those that run at most once. */
	Bitmapset *init_params;
	Bitmapset *constant_params;

	/* Private to skips.c. */
	AppendRelInfo **parent_links; /* by position in the range table */
	List *bounds_requests;

	/* The nodes that are to be added. */
	List *key_scans;
	List *gates;
	List *sends;
} Survey;

/* "root" is the planner's state for the statement's top level. */
extern Survey bf_survey_statement(PlannedStmt *statement, PlannerInfo *root);

/* NULL if the scan is beneath another extension's node. */
static inline ScanSite *
bf_site_of_scan(const Survey *survey, const Plan *scan)
{
	return scan->plan_node_id < list_length(survey->sites_by_id)
			   ? list_nth(survey->sites_by_id, scan->plan_node_id)
			   : NULL;
}

static inline Plan *
bf_plan_of_cte(const Survey *survey, const CteScan *reader)
{
	return list_nth(survey->statement->subplans, reader->ctePlanId - 1);
}

static inline Outcome *
bf_outcome_of(JoinSite *site, int side)
{
	return &site->outcomes[side == INNER_VAR];
}

static inline bool
bf_scan_is_filtered(const ScanSite *site)
{
	return site->hints != NIL || site->batches_quals;
}

/* The least that the planner could charge for a scan that is worth a filter. */
static inline Cost
bf_least_costly_scan(void)
{
	return bf_min_probe_rows * cpu_tuple_cost;
}

#endif /* BF_SURVEY_H */
