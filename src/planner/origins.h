/*
 * origins.h
 *	  Follows a join's keys down to the tables that they come from.
 */
#ifndef BF_ORIGINS_H
#define BF_ORIGINS_H

#include "planner/keys.h"
#include "planner/sizes.h"

/* A join on the way, which a table's row must find a match in to be of use. */
typedef struct Partner
{
	Plan *join;
	int side;	   /* on which the table is */
	JoinKeys keys; /* the consumer's are over the table's columns */
} Partner;

typedef struct OriginTable
{
	ScanSite *site;
	List *keys; /* over its columns */
	List *partners;
} OriginTable;

/* Some tables' rows hold, between them, every value of the keys in the mask. */
typedef struct Origin
{
	uint32 mask;
	List *tables;
} Origin;

/* Returns a list of Origins, whose masks do not overlap. */
extern List *bf_find_origins(const Survey *survey, Plan *plan, List *keys);

/* Can a key scan compute this key, which is over a table's columns? */
extern bool bf_is_readable_key(Node *key);

#endif /* BF_ORIGINS_H */
