/*
 * partition_skip.h
 *	  Tells whether a partition can hold any of a join's keys.
 */
#ifndef BF_PARTITION_SKIP_H
#define BF_PARTITION_SKIP_H

#include "utils/rel.h"
#include "utils/snapshot.h"

#include "join/key_spans.h"

/* Do this column's values choose the table's partition, as they compare? */
extern bool bf_can_skip_partitions(Relation parent, AttrNumber column,
								   const SpanOperators *operators);

/*
 * Is it sure that the snapshot sees no key in the partition?  The skip is a
 * SkipField list.  May leak into the current context.
 */
extern bool bf_partition_lacks_keys(List *skip, List *equality,
									KeyBounds *bounds, Snapshot snapshot);

#endif /* BF_PARTITION_SKIP_H */
