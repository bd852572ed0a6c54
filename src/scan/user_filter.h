/*
 * user_filter.h
 *	  Supplies a probe with the filter of a hand-written "key <@ filter".
 */
#ifndef BF_WRITTEN_H
#define BF_WRITTEN_H

#include "scan/membership.h"
#include "scan/scan_filter.h"

extern ScanFilter *bf_written_probe(MembershipTest *test, TupleDesc descriptor,
									ExprContext *expression_context);

#endif /* BF_WRITTEN_H */
