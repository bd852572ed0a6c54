/*
 * index_build.h
 *	  Builds an index from its table.
 */
#ifndef BF_INDEX_BUILD_H
#define BF_INDEX_BUILD_H

#include "access/genam.h"

#include "type/builder.h"

/* The access method's ambuild, ambuildempty and ambuildphasename. */
extern IndexBuildResult *bf_index_build(Relation table, Relation index,
										IndexInfo *info);
extern void bf_index_build_empty(Relation index);
extern char *bf_build_phase_name(int64 phase);

/* Gives a builder the index's keys of the rows that the snapshot sees. */
extern void bf_collect_visible_keys(Relation table, Relation index,
									Snapshot snapshot, Builder *builder);

#endif /* BF_INDEX_BUILD_H */
