/*
 * volatility.h
 *	  Finds the plans whose side effects depend on the rows that they see.
 */
#ifndef BF_VOLATILITY_H
#define BF_VOLATILITY_H

#include "nodes/plannodes.h"

/* Does this node or one beneath it call anything volatile?  Not subplans. */
extern bool bf_plan_is_volatile(Plan *plan);

#endif /* BF_VOLATILITY_H */
