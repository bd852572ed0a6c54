/*
 * send.h
 *	  BloomSend: makes the filter that a query sends to its shards.
 */
#ifndef BF_SEND_H
#define BF_SEND_H

#include "nodes/extensible.h"

/*
 * The node is an InitPlan, whose custom_private is a SendPrivate list.  Its one
 * value is a bloomfilter as text; an empty text if no key can match; or NULL if
 * the shards are not to filter after all.
 */
extern const CustomScanMethods bf_send_methods;

#endif /* BF_SEND_H */
