/*
 * table_keys.h
 *	  Reads the keys that a key scan's plan asks for, straight from the pages.
 *
 * Each function takes that plan, which is a KeyScanField list.
 */
#ifndef BF_TABLE_KEYS_H
#define BF_TABLE_KEYS_H

#include "nodes/execnodes.h"

#include "join/key_set.h"

/* False if it would take a predicate lock that the query itself would not. */
extern bool bf_may_read_keys(List *key_scan);

/* In the unit of scan/costs.h, for the tables as they are now. */
extern double bf_reading_cost(List *key_scan, List *range_table);

/*
 * Makes a finished set in the given context, and counts the rows that went into
 * it.  Returns false, and the set is useless, if some key was beyond us.
 */
extern bool bf_read_keys(List *key_scan, EState *estate, MemoryContext context,
						 KeySet *set, uint64 *nrows);

/* Names the tables, as in "customer (by nation (by region))". */
extern char *bf_describe_tables(List *key_scan, List *range_table);

#endif /* BF_TABLE_KEYS_H */
