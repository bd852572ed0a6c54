/*
 * build.h
 *	  BloomBuild: passes rows to a Hash node, and collects their keys.
 */
#ifndef BF_BUILD_H
#define BF_BUILD_H

#include "nodes/extensible.h"

#include "join/key_source.h"

extern const CustomScanMethods bf_build_methods;

/* Tells a BloomBuild its join.  Until then it collects nothing. */
extern void bf_link_build(CustomScanState *node, HashJoinState *join,
						  List **live_sources);

extern KeySource *bf_build_source(CustomScanState *node);

#endif /* BF_BUILD_H */
