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
#include "scan/key_test.h"

/* False if it would take a predicate lock that the query itself would not. */
extern bool bf_may_read_keys(List *key_scan);

/* In the unit of scan/costs.h, for the tables as they are now. */
extern double bf_reading_cost(List *key_scan, List *range_table);

/*
 * Is given rows that pass, and the means to read their keys.  Returns false to
 * end the key scan.  It may leak into the current context.
 */
typedef bool (*KeyTaker)(void *taker, const KeyTest *keys, Batch *batch,
						 const OffsetNumber *rows, int nrows);

/* Runs the key scan, and returns whether it got to the end. */
extern bool bf_take_keys(List *key_scan, EState *estate, KeyTaker take,
						 void *taker);

/*
 * Makes a finished set in the given context, fills a list of KeyBounds, and
 * counts the rows.  Returns false, and all is useless, if a key was beyond us.
 */
extern bool bf_read_keys(List *key_scan, EState *estate, MemoryContext context,
						 KeySet *set, List *bounds, uint64 *nrows);

/* Names the tables, as in "customer (by nation (by region))". */
extern char *bf_describe_tables(List *key_scan, List *range_table);

#endif /* BF_TABLE_KEYS_H */
