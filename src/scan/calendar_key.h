/*
 * calendar_key.h
 *	  The shortcut to keys such as ts::date and date_trunc('month', ts).
 */
#ifndef BF_CALENDAR_KEY_H
#define BF_CALENDAR_KEY_H

#include "nodes/nodes.h"

/*
 * Is it a constant that names the day, the week, the month, the quarter or the
 * year?
 */
extern bool bf_is_unit_of_whole_days(Node *argument);

#endif /* BF_CALENDAR_KEY_H */
