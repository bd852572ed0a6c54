/*
 * shard_scan.h
 *	  The inside of a postgres_fdw scan, which no other file looks into.
 */
#ifndef BF_SHARD_SCAN_H
#define BF_SHARD_SCAN_H

#include "nodes/plannodes.h"

/* Does it read one foreign table of postgres_fdw's? */
extern bool bf_is_shard_scan(const Plan *plan);

/* Why no filter may be sent with such a scan's query, or NULL. */
extern const char *bf_shard_obstacle(const ForeignScan *scan);

/* Can a shard test its column against a filter of keys of this base type? */
extern bool bf_shard_can_test(const Var *column, Oid key_type);

/* Has the shard test these columns against a BloomSend's value. */
extern void bf_filter_shard_scan(ForeignScan *scan, List *columns,
								 Param *filter);

#endif /* BF_SHARD_SCAN_H */
