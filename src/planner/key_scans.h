/*
 * key_scans.h
 *	  Plans key scans, and decides which are worth running.
 */
#ifndef BF_KEY_SCANS_H
#define BF_KEY_SCANS_H

#include "planner/consumers.h"
#include "planner/origins.h"

/* A key scan that is being planned. */
typedef struct KeyScanDraft
{
	List *equalities;
	List *tables; /* TableField lists */

	/* What it may use, which is set before any table is added. */
	bool is_for_workers; /* who may lack the query's own scans of the tables */
	double chain_budget; /* for each table that restricts one of ours */
	int chain_depth;

	bool is_impossible;
	int nconditions_left_out;
	double nrows;	   /* in the tables */
	double nrows_kept; /* by their conditions and chains */
} KeyScanDraft;

/* A draft without tables, for consumers of such a prospect. */
extern KeyScanDraft bf_draft_key_scan(List *equalities, List *consumers,
									  Prospect prospect);

/* Adds all of an origin's tables, for the keys in the mask. */
extern void bf_draft_origin(const Survey *survey, KeyScanDraft *draft,
							const Origin *origin, uint32 mask);

/* As a KeyScanField list. */
extern List *bf_plan_of_draft(const KeyScanDraft *draft);

/* Of running it once; see scan/costs.h. */
extern double bf_cost_of_draft(const Survey *survey, const KeyScanDraft *draft);

/* The share of the rows of a join's side that the draft's set would keep. */
extern double bf_share_kept(const KeyScanDraft *draft, Plan *join, int side);

extern bool bf_key_scan_pays(const Survey *survey, const KeyScanDraft *draft,
							 List *consumers, Prospect prospect,
							 double share_kept);

/* Records the key scan in the survey, and returns its plan_node_id. */
extern int bf_add_key_scan(Survey *survey, const KeyScanDraft *draft);

/* Has each consumer use the key scan's set.  The flags are HintFlags. */
extern void bf_use_key_scan(Survey *survey, List *consumers, int key_scan_id,
							int flags);

#endif /* BF_KEY_SCANS_H */
