/*
 * compat.h
 *	  Differences among PostgreSQL 14 to 18.  No other file tests the version.
 */
#ifndef BF_COMPAT_H
#define BF_COMPAT_H

#if PG_VERSION_NUM < 140000
#error "PostgreSQL 14 or later is required"
#endif

#if PG_VERSION_NUM < 150000
#define MarkGUCPrefixReserved(prefix) EmitWarningsOnPlaceholders(prefix)
#endif

#if PG_VERSION_NUM >= 160000
#include "nodes/miscnodes.h"
#include "varatt.h"
#else
/* Without soft errors, every error is thrown. */
#define ereturn(context, result, ...) ereport(ERROR, __VA_ARGS__)
#define SOFT_ERROR_OCCURRED(context) false
#define hex_decode_safe(source, length, target, context)                       \
	hex_decode(source, length, target)
#endif

#if PG_VERSION_NUM >= 160000
#define bf_is_right_join(type)                                                 \
	((type) == JOIN_RIGHT || (type) == JOIN_RIGHT_ANTI)
#define bf_relation_locator(relation) ((relation)->rd_locator)
#define bf_init_buffer_tag(tag, relation, block)                               \
	InitBufferTag(tag, &(relation)->rd_locator, MAIN_FORKNUM, block)
#define bf_tuples_returned(status) ((status)->counts.tuples_returned)
#define bf_ask_for_slot(custom_scan_state, ops)                                \
	((custom_scan_state)->slotOps = (ops))
#else
#define bf_is_right_join(type) ((type) == JOIN_RIGHT)
#define bf_tuples_returned(status) ((status)->t_counts.t_tuples_returned)
#define bf_ask_for_slot(custom_scan_state, ops) ((void) 0)
#define bf_relation_locator(relation) ((relation)->rd_node)
#define bf_init_buffer_tag(tag, relation, block)                               \
	INIT_BUFFERTAG(*(tag), (relation)->rd_node, MAIN_FORKNUM, block)
#endif

#if PG_VERSION_NUM >= 170000
#define BF_HEAP_SCAN_STREAMS
#endif

#if PG_VERSION_NUM >= 180000
#include "commands/explain_format.h"
#include "commands/explain_state.h"
#define bf_prunes_at_run_time(append) ((append)->part_prune_index >= 0)
#define bf_is_semi_join(type) ((type) == JOIN_SEMI || (type) == JOIN_RIGHT_SEMI)
#define BF_MODULE_MAGIC                                                        \
	PG_MODULE_MAGIC_EXT(.name = "bloomfilter", .version = BLOOMFILTER_VERSION)
#else
#define bf_prunes_at_run_time(append) ((append)->part_prune_info != NULL)
#define bf_is_semi_join(type) ((type) == JOIN_SEMI)
#define BF_MODULE_MAGIC PG_MODULE_MAGIC
#endif

#endif /* BF_COMPAT_H */
