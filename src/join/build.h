/*
 * build.h
 *	  BloomBuild: passes rows to a Hash node, and collects their keys.
 */
#ifndef BF_BUILD_H
#define BF_BUILD_H

#include "nodes/execnodes.h"

#include "join/keyset.h"

typedef struct BuildState BuildState;

extern const struct CustomScanMethods bf_build_methods;

/* Counted so that plans without filters are not even walked. */
extern uint64 bf_nbuilds_created;

/* Tells the node its join.  Until then it only passes rows. */
extern void bf_build_link(BuildState *build, HashJoinState *join);

/*
 * The filter over the keys in the mask, or NULL while it is not known to cover
 * the join's present hash table.  It holds only until the caller returns a row.
 */
extern const KeySet *bf_build_result(BuildState *build, int key_mask);

#endif /* BF_BUILD_H */
