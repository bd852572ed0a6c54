/*
 * key_scan.h
 *	  BloomKeyScan: reads a table a second time, for the keys that can match.
 */
#ifndef BF_KEY_SCAN_H
#define BF_KEY_SCAN_H

#include "nodes/extensible.h"

#include "join/gate_index.h"
#include "join/key_source.h"

/*
 * The node is one of the statement's subplans, so that every process has it,
 * and it returns no rows.  Its custom_private is a KeyScanPrivate list.
 */
extern const CustomScanMethods bf_key_scan_methods;

extern KeySource *bf_key_scan_source(CustomScanState *node);

/* What running it would cost; or 0 if it has run, or may not. */
extern double bf_key_scan_price(KeySource *source);

/* Makes its set now, whatever is at stake.  The price must not be 0. */
extern void bf_run_key_scan(KeySource *source);

/* As bf_open_gate_indexes(), for its tables.  The price must not be 0. */
extern GateIndexes *bf_key_scan_indexes(KeySource *source, List *looked_up);

#endif /* BF_KEY_SCAN_H */
