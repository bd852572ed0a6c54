/*
 * hash_join.h
 *	  Questions about a running hash join.  No other file touches its fields.
 */
#ifndef BF_HASH_JOIN_H
#define BF_HASH_JOIN_H

#include "nodes/execnodes.h"

/*
 * Has it made its hash table?  It asks for no probe row while filling that, so
 * to a scan on the probe side this means that the table is complete.
 */
extern bool bf_join_has_table(const HashJoinState *join);

/* Do several processes fill one table?  Even a parallel plan may run alone. */
extern bool bf_join_is_shared(const HashJoinState *join);

/* The rows in its table, in all batches and from all processes. */
extern double bf_join_table_rows(const HashJoinState *join);

/* Is it certain to read no more probe rows until it has built a new table? */
extern bool bf_join_is_done_probing(const HashJoinState *join);

#endif /* BF_HASH_JOIN_H */
