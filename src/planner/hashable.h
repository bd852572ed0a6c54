/*
 * hashable.h
 *	  Finds the join keys that can be hashed whatever their value.
 */
#ifndef BF_HASHABLE_H
#define BF_HASHABLE_H

#include "nodes/pg_list.h"

/*
 * Is it safe to code values of these types that might never reach the join? The
 * equality is as in join/join_plan.h.
 */
extern bool bf_codes_any_values(List *equality, Oid consumer_type,
								Oid source_type);

/* For a list of such equalities. */
extern bool bf_workers_can_code(List *equalities);

#endif /* BF_HASHABLE_H */
