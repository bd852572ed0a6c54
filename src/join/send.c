/*
 * send.c
 *	  BloomSend: makes the filter that a query sends to its shards.
 *
 * A foreign scan opens its cursor before a hash join builds, so the keys come
 * from a key scan.  They are hashed as a stored filter's, which any server that
 * has the extension can probe.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "compat.h"
#include "join/join_plan.h"
#include "join/send.h"
#include "join/statistics.h"
#include "join/table_keys.h"
#include "scan/plan_version.h"
#include "scan/wrapper.h"
#include "settings.h"
#include "type/builder.h"
#include "type/external.h"
#include "type/key.h"

/* A row that passes in error costs as much as some hundred bytes of filter. */
#define FALSE_POSITIVE_RATE 0.001

/* For its hash while the filter is built, and its share of the text. */
#define BYTES_PER_KEY 16

typedef struct SendState
{
	CustomScanState node;
	bool is_done;

	/* While the keys are read. */
	Builder *builder;
	Coder *coders;
	uint64 max_keys;

	/* For EXPLAIN. */
	uint64 nkeys;
	size_t size; /* of the text; 0 if there is no filter */
} SendState;

static List *
send_private(const SendState *send, enum SendPrivate field)
{
	return list_nth(((CustomScan *) send->node.ss.ps.plan)->custom_private,
					field);
}

static int
send_option(const SendState *send, enum SendOption option)
{
	return list_nth_int(send_private(send, SEND_OPTIONS), option);
}

static bool
add_keys(void *taker, const KeyTest *keys, Batch *batch,
		 const OffsetNumber *rows, int nrows)
{
	SendState *send = taker;
	KeyPart parts[BF_MAX_JOIN_KEYS];
	KeyTest stored = *keys;
	uint64 codes[BF_BATCH];
	int ncodes;

	for (int i = 0; i < keys->nparts; i++)
	{
		parts[i] = keys->parts[i];
		parts[i].coder = send->coders[i];
	}
	stored.parts = parts;
	ncodes = bf_code_keys(&stored, batch, rows, nrows, codes);
	if (!stored.is_row && send->coders[0].hasher == NULL)
		bf_hash_words(codes, ncodes, codes);
	for (int i = 0; i < ncodes; i++)
		bf_builder_add(send->builder, codes[i]);
	send->nkeys += ncodes;
	return !batch->has_doubt && send->builder->bag.count <= send->max_keys;
}

static void
start_filter(SendState *send)
{
	List *types = send_private(send, SEND_TYPES);
	int nparts = list_length(types);
	Oid part_types[BF_MAX_JOIN_KEYS] = {InvalidOid};
	Oid collations[BF_MAX_JOIN_KEYS] = {InvalidOid};

	send->coders = palloc(nparts * sizeof(Coder));
	for (int i = 0; i < nparts; i++)
	{
		part_types[i] = list_nth_oid(types, i);
		send->coders[i] = bf_stored_coder(part_types[i]);
	}
	send->builder = bf_builder_create(
		CurrentMemoryContext,
		(BuilderParameters){BF_KIND_BITS, 0, FALSE_POSITIVE_RATE}, NULL);
	send->builder->signature =
		(nparts > 1 ? bf_parts_hasher(nparts, part_types, collations)
					: bf_key_hasher(part_types[0], InvalidOid))
			->signature;
	send->max_keys =
		Min((uint64) send_option(send, SEND_MAX_KEYS),
			Min((uint64) work_mem * 1024, MaxAllocSize) / BYTES_PER_KEY);
	send->nkeys = 0;
}

/* Returns the node's value.  It leaks into the current context. */
static char *
make_filter(SendState *send)
{
	List *key_scan = send_private(send, SEND_KEY_SCAN);
	BfFilter view;

	/* A cached plan outlives a change of the setting. */
	if (!bf_enable_join_filters || !bf_may_read_keys(key_scan))
		return NULL;
	start_filter(send);
	if (!bf_take_keys(key_scan, send->node.ss.ps.state, add_keys, send))
		return NULL;
	bf_count_statistic(STAT_FILTERS_BUILT, 1);
	bf_count_statistic(STAT_KEY_SCANS, 1);
	if (send->nkeys == 0)
		return "";
	return DatumGetCString(DirectFunctionCall1(
		bloomfilter_out,
		PointerGetDatum(bf_builder_result(send->builder, &view))));
}

static TupleTableSlot *
send_next(CustomScanState *node)
{
	SendState *send = (SendState *) node;
	TupleTableSlot *slot = ExecClearTuple(node->ss.ps.ps_ResultTupleSlot);
	ExprContext *context = node->ss.ps.ps_ExprContext;
	MemoryContext caller;
	char *filter;

	/* By the second call, the server has its own copy of the value. */
	ResetExprContext(context);
	if (send->is_done)
		return NULL;
	send->is_done = true;

	caller = MemoryContextSwitchTo(context->ecxt_per_tuple_memory);
	filter = make_filter(send);
	slot->tts_isnull[0] = filter == NULL;
	slot->tts_values[0] = filter != NULL ? CStringGetTextDatum(filter) : 0;
	MemoryContextSwitchTo(caller);

	send->size = filter != NULL ? strlen(filter) : 0;
	return ExecStoreVirtualTuple(slot);
}

/* EvalPlanQual copies the parameter, even if this node has yet to set it. */
static void
send_begin(CustomScanState *node, EState *estate, int eflags)
{
	estate->es_param_exec_vals[send_option((SendState *) node, SEND_PARAMETER)]
		.isnull = true;
}

static void
send_rescan(CustomScanState *node)
{
	((SendState *) node)->is_done = false;
}

/* It holds nothing but memory between two calls. */
static void
send_end(CustomScanState *node)
{
}

static void
send_explain(CustomScanState *node, List *ancestors, ExplainState *es)
{
	SendState *send = (SendState *) node;

	ExplainPropertyList(
		"Bloom Key Scan",
		list_make1(bf_describe_tables(send_private(send, SEND_KEY_SCAN),
									  node->ss.ps.state->es_range_table)),
		es);
	if (!es->analyze || !send->is_done)
		return;
	ExplainPropertyUInteger("Keys Read", NULL, send->nkeys, es);
	ExplainPropertyUInteger("Filter Size", "kB", (send->size + 1023) / 1024,
							es);
}

static const CustomExecMethods send_exec_methods = {
	.CustomName = "BloomSend",
	.BeginCustomScan = send_begin,
	.ExecCustomScan = send_next,
	.EndCustomScan = send_end,
	.ReScanCustomScan = send_rescan,
	.ExplainCustomScan = send_explain,
};

static Node *
create_send_state(CustomScan *plan)
{
	bf_check_plan_stamp(plan);
	return bf_make_state(sizeof(SendState), &send_exec_methods);
}

const CustomScanMethods bf_send_methods = {"BloomSend", create_send_state};
