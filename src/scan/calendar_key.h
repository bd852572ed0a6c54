/*
 * calendar_key.h
 *	  The shortcut to keys such as ts::date and date_trunc('month', ts).
 */
#ifndef BF_CALENDAR_KEY_H
#define BF_CALENDAR_KEY_H

#include "nodes/nodes.h"

/* Within about 1,900 years of 2000, no function of a date can overflow. */
#define BF_MAX_DAYS_FROM_EPOCH 700000

/*
 * Is it a constant that names the day, the week, the month, the quarter or the
 * year?
 */
extern bool bf_is_unit_of_whole_days(Node *argument);

#endif /* BF_CALENDAR_KEY_H */
