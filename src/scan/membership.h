/*
 * membership.h
 *	  Recognises the "key <@ filter" quals that can be applied in batches.
 */
#ifndef BF_MEMBERSHIP_H
#define BF_MEMBERSHIP_H

#include "nodes/pg_list.h"

typedef struct MembershipShape
{
	Node *key;
	Node *filter; /* an operand */
	List *parts;  /* of the key, or the key itself: columns and operands */
	bool is_row;
} MembershipShape;

/* Returns false unless the qual is such a test.  The shape points into it. */
extern bool bf_match_membership_qual(Node *qual, MembershipShape *shape);

#endif /* BF_MEMBERSHIP_H */
