/*
 * index_skip.h
 *	  Asks an index which of a table's pages can hold a join's keys.
 */
#ifndef BF_INDEX_SKIP_H
#define BF_INDEX_SKIP_H

#include "nodes/execnodes.h"

#include "join/key_spans.h"
#include "scan/page_set.h"

/*
 * The index's column, from 1, that can be searched for this one's spans; or 0.
 */
extern AttrNumber bf_searchable_column(Relation index, AttrNumber column,
									   const SpanOperators *operators);

/*
 * Narrows a sequential scan's pages, if that seems to pay.  The skip is a
 * SkipField list with an index.  May leak into the current context.
 */
extern void bf_narrow_by_index(List *skip, AttrNumber column, List *equality,
							   KeyBounds *bounds, ScanState *scan,
							   PageSet *pages);

#endif /* BF_INDEX_SKIP_H */
