/*
 * predicate.h
 *	  A scan's plain quals, as filters.
 */
#ifndef BF_PREDICATE_H
#define BF_PREDICATE_H

#include "scan/scan_filter.h"

/* Can this qual, one term of a scan's top-level AND, be applied in batches? */
extern bool bf_is_predicate(Node *qual);

/*
 * Adds a filter for such a qual to the list, and returns the list.  Quals on
 * one column may share a filter, since the two ends of a range are of little
 * use apart.  The last two arguments are as for bf_operand().
 */
extern List *bf_add_predicate(List *filters, Node *qual, FilterRole role,
							  RowLayout *layout, List *earlier_quals,
							  ExprContext *expression_context);

#endif /* BF_PREDICATE_H */
