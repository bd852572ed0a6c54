/*
 * compat.h
 *	  Differences among PostgreSQL 14 to 18.  No other file tests the version.
 */
#ifndef BF_COMPAT_H
#define BF_COMPAT_H

/*
 * The scans and joins depend on how the executor behaves inside, which a new
 * major version may change without breaking the build.  CONTRIBUTING.md says
 * what to check before raising this bound.
 */
#if PG_VERSION_NUM < 140000 || PG_VERSION_NUM >= 190000
#error "bloomfilter has been tested only with PostgreSQL 14 to 18"
#endif

#if PG_VERSION_NUM >= 150000
#define BF_ANY_PORTAL_REWINDS false
#define BF_HAS_SHMEM_REQUEST_HOOK
#else
/* Even a NO SCROLL cursor can be taken back to its start. */
#define BF_ANY_PORTAL_REWINDS true
#define MarkGUCPrefixReserved(prefix) EmitWarningsOnPlaceholders(prefix)
#endif

/* Stands for a kind of join that the server lacks. */
#define BF_NO_JOIN_TYPE ((JoinType) -1)

#if PG_VERSION_NUM >= 160000
#include "nodes/miscnodes.h"
#include "varatt.h"
#define bf_is_right_join(type)                                                 \
	((type) == JOIN_RIGHT || (type) == JOIN_RIGHT_ANTI)
#define BF_JOIN_RIGHT_ANTI JOIN_RIGHT_ANTI
#define BF_BRIN_ALLOWS_HOT true
#define bf_relation_locator(relation) ((relation)->rd_locator)
#define bf_init_buffer_tag(tag, relation, block)                               \
	InitBufferTag(tag, &(relation)->rd_locator, MAIN_FORKNUM, block)
#define bf_table_count(relation, name) ((relation)->pgstat_info->counts.name)
#define bf_ask_for_slot(custom_scan_state, ops)                                \
	((custom_scan_state)->slotOps = (ops))
#else
/* Without soft errors, every error is thrown. */
#define ereturn(context, result, ...) ereport(ERROR, __VA_ARGS__)
#define SOFT_ERROR_OCCURRED(context) false
#define hex_decode_safe(source, length, target, context)                       \
	hex_decode(source, length, target)
#define BufferTagsEqual(a, b) BUFFERTAGS_EQUAL(*(a), *(b))
#define bf_is_right_join(type) ((type) == JOIN_RIGHT)
#define BF_JOIN_RIGHT_ANTI BF_NO_JOIN_TYPE
#define BF_BRIN_ALLOWS_HOT false
#define bf_relation_locator(relation) ((relation)->rd_node)
#define bf_init_buffer_tag(tag, relation, block)                               \
	INIT_BUFFERTAG(*(tag), (relation)->rd_node, MAIN_FORKNUM, block)
#define bf_table_count(relation, name)                                         \
	((relation)->pgstat_info->t_counts.t_##name)
#define bf_ask_for_slot(custom_scan_state, ops) ((void) 0)
#endif

#if PG_VERSION_NUM >= 170000
#include "common/file_utils.h"
#include "storage/read_stream.h"
#define BF_HAS_READ_STREAMS
#define BF_HEAP_PREPARES_PINNED_PAGES true
#define bf_prepare_heap_page(scan, block) heap_prepare_pagescan(scan)
#define bf_test_for_old_snapshot(snapshot, relation, page) ((void) 0)
#else
#define RestrictSearchPath() ((void) 0)
#define BF_HEAP_PREPARES_PINNED_PAGES false
#define bf_prepare_heap_page(scan, block) heapgetpage(scan, block)
#define bf_test_for_old_snapshot(snapshot, relation, page)                     \
	TestForOldSnapshot(snapshot, relation, page)
#endif

#if PG_VERSION_NUM >= 180000
#include "commands/explain_format.h"
#include "commands/explain_state.h"
#define BF_HAS_DISABLED_NODES
#define BF_MODULE_MAGIC                                                        \
	PG_MODULE_MAGIC_EXT(.name = "bloomfilter", .version = BLOOMFILTER_VERSION)
#define BF_SEQUENTIAL_STREAM (READ_STREAM_SEQUENTIAL | READ_STREAM_USE_BATCHING)
#define bf_is_semi_join(type) ((type) == JOIN_SEMI || (type) == JOIN_RIGHT_SEMI)
#define BF_JOIN_RIGHT_SEMI JOIN_RIGHT_SEMI
#define bf_path_is_disabled(path) ((path)->disabled_nodes > 0)
#define bf_bitmap_count(scan_state, name) ((scan_state)->stats.name)
#define bf_bitmap_needs_recheck(scan_state) ((scan_state)->recheck)
#else
#define BF_MODULE_MAGIC PG_MODULE_MAGIC
#define BF_SEQUENTIAL_STREAM READ_STREAM_SEQUENTIAL
#define bf_is_semi_join(type) ((type) == JOIN_SEMI)
#define BF_JOIN_RIGHT_SEMI BF_NO_JOIN_TYPE
#define bf_path_is_disabled(path) ((path)->total_cost >= disable_cost)
#define bf_bitmap_count(scan_state, name) ((scan_state)->name)
#define bf_bitmap_needs_recheck(scan_state) ((scan_state)->tbmres->recheck)
#endif

#if PG_VERSION_NUM >= 180000
#define bf_begin_index_scan(table, index, snapshot, nkeys)                     \
	index_beginscan(table, index, snapshot, NULL, nkeys, 0)
#define bf_begin_bitmap_scan(index, snapshot, nkeys)                           \
	index_beginscan_bitmap(index, snapshot, NULL, nkeys)
#define bf_count_index_search(scan)                                            \
	((scan)->instrument != NULL ? (void) (scan)->instrument->nsearches++       \
								: (void) 0)
#define BfBitmapIterator TBMPrivateIterator
#define bf_begin_bitmap tbm_begin_private_iterate
#define bf_end_bitmap tbm_end_private_iterate
#define bf_next_bitmap_page(iterator, page)                                    \
	(tbm_private_iterate(iterator, page) ? (page) : NULL)
#else
#define bf_begin_index_scan(table, index, snapshot, nkeys)                     \
	index_beginscan(table, index, snapshot, nkeys, 0)
#define bf_begin_bitmap_scan index_beginscan_bitmap
#define bf_count_index_search(scan) ((void) 0)
#define BfBitmapIterator TBMIterator
#define bf_begin_bitmap tbm_begin_iterate
#define bf_end_bitmap tbm_end_iterate
#define bf_next_bitmap_page(iterator, page)                                    \
	((void) (page), tbm_iterate(iterator))
#endif

/* Those of ExecutorRun(), after the query. */
#if PG_VERSION_NUM >= 180000
#define BF_RUN_PARAMETERS ScanDirection direction, uint64 count
#define BF_RUN_ARGUMENTS direction, count
#else
#define BF_RUN_PARAMETERS ScanDirection direction, uint64 count, bool once
#define BF_RUN_ARGUMENTS direction, count, once
#endif

/* Counts a hit of a shared buffer in pg_stat_io. */
#if PG_VERSION_NUM >= 180000
#define bf_count_io_hit(strategy)                                              \
	pgstat_count_io_op(IOOBJECT_RELATION, IOContextForStrategy(strategy),      \
					   IOOP_HIT, 1, 0)
#elif PG_VERSION_NUM >= 160000
#define bf_count_io_hit(strategy)                                              \
	pgstat_count_io_op(IOOBJECT_RELATION, IOContextForStrategy(strategy),      \
					   IOOP_HIT)
#else
#define bf_count_io_hit(strategy) ((void) 0)
#endif

#endif /* BF_COMPAT_H */
