/*
 * gates.h
 *	  Decides where gates go.
 */
#ifndef BF_GATES_H
#define BF_GATES_H

#include "planner/key_scans.h"

/* A gate on a look-up, as its nested loop sees it. */
typedef struct LookupGate
{
	int key_scan_id;
	KeyScanDraft draft;
	List *keys;	   /* over parameters */
	Origin origin; /* the tables that it looks them up in */
} LookupGate;

/* Records a gate in the survey and in the site, or else the site's obstacle. */
extern void bf_choose_lookup_gate(Survey *survey, LookupSite *site);

/* For a nested loop that passes no parameters.  Returns why not, or NULL. */
extern const char *bf_choose_replay_gate(Survey *survey, JoinSite *site);

/*
 * The gate's keys, over the loop's outer row.  NIL unless that gives them all.
 */
extern List *bf_outer_keys_of_gate(const LookupGate *gate,
								   const NestLoop *loop);

#endif /* BF_GATES_H */
