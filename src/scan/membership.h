/*
 * membership.h
 *	  Finds the hand-written "key <@ filter" quals that a page scan can speed
 *up.
 */
#ifndef BF_MEMBERSHIP_H
#define BF_MEMBERSHIP_H

#include "nodes/plannodes.h"

typedef struct MembershipTest
{
	Node *key;
	Node *filter; /* the same for every row */

	/* The key, or its parts: each a column, or else the same for every row. */
	List *parts;
	bool is_row;

	/* No qual comes before it, so every row would evaluate its operands. */
	bool is_first;
} MembershipTest;

/* Returns a list of MembershipTests, which point into the scan's quals. */
extern List *bf_find_membership_tests(const Scan *scan);

#endif /* BF_MEMBERSHIP_H */
