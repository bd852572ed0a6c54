/*
 * user_filter.h
 *	  A user's "key <@ filter", as a ScanFilter.
 */
#ifndef BF_USER_FILTER_H
#define BF_USER_FILTER_H

#include "scan/membership.h"
#include "scan/scan_filter.h"

/* The last two arguments are as for bf_operand(). */
extern ScanFilter *bf_user_filter(const MembershipShape *shape,
								  RowLayout *layout, List *earlier_quals,
								  ExprContext *expression_context);

#endif /* BF_USER_FILTER_H */
