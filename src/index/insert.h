/*
 * insert.h
 *	  Adds the key of a new row to an index.
 */
#ifndef BF_INSERT_H
#define BF_INSERT_H

#include "access/genam.h"
#include "nodes/execnodes.h"

/* Rises with each insert by this backend, so that its readers can notice. */
extern uint64 bf_index_inserts;

/* The access method's aminsert. */
extern bool bf_index_insert(Relation index, Datum *values, bool *isnull,
							ItemPointer row, Relation table,
							IndexUniqueCheck uniqueness, bool is_unchanged,
							IndexInfo *info);

#endif /* BF_INSERT_H */
