/*
 * keys.h
 *	  Finds a join's keys, and restates keys in terms of a node's input.
 *
 * A key is an expression whose Vars stand for the columns of some node's
 * output, whatever their varno.  A list of keys has NULL for one that is lost.
 */
#ifndef BF_KEYS_H
#define BF_KEYS_H

#include "nodes/plannodes.h"

/* The keys by which one side of a join might filter the other. */
typedef struct JoinKeys
{
	List *equalities; /* see join/join_plan.h */
	List *consumer;	  /* over the output of the side to be filtered */
	List *source;	  /* over that of the other side */
} JoinKeys;

/* Adds a key, with the operator's arguments in any order.  False if useless. */
extern bool bf_add_join_key(JoinKeys *keys, const OpExpr *clause,
							Node *consumer, Node *source);

/*
 * "side" is the consumer's: OUTER_VAR or INNER_VAR.  A hash join has one entry
 * for each of its hash keys, up to BF_MAX_JOIN_KEYS.
 */
extern JoinKeys bf_join_keys(Plan *join, int side);

/* Puts a target list's expressions in place of the Vars that number them. */
extern Node *bf_expand_columns(Node *expression, List *targetlist);

/*
 * Is it a small expression of ordinary columns of this varno, and of no more?
 */
extern bool bf_is_key_over(Node *expression, int varno);

/* The keys in terms of the node's input of this varno. */
extern List *bf_keys_below(List *keys, const Plan *plan, int varno);

/* The keys in terms of the table that a scan reads, whatever its kind. */
extern List *bf_keys_in_table(List *keys, const Scan *scan);

/* The mask of the keys that are not lost. */
extern uint32 bf_mask_of_keys(List *keys);

/* A copy whose Vars are those of an outer plan. */
extern Node *bf_as_outer(Node *expression);

#endif /* BF_KEYS_H */
