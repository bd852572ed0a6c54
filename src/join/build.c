/*
 * build.c
 *	  BloomBuild: passes rows to a Hash node, and collects their keys.
 *
 * A key that is an expression is evaluated here, once, and reaches the Hash
 * node through a parameter.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "port/pg_bitutils.h"
#include "utils/memutils.h"

#include "join/build.h"
#include "join/hash_source.h"
#include "join/join_coder.h"
#include "join/join_plan.h"
#include "join/key_bounds.h"
#include "scan/explain.h"
#include "scan/plan_nodes.h"
#include "scan/plan_version.h"
#include "scan/wrapper.h"

typedef struct BuildKey
{
	/* Either a column of the child's output, or these two. */
	AttrNumber column;
	ExprState *expression;
	ParamExecData *parameter;

	bool is_coded; /* some set uses it */

	/* In the current row. */
	Datum value;
	uint64 code;
} BuildKey;

typedef struct BuildState
{
	CustomScanState node;
	HashSource source;
	int nkeys;
	BuildKey *keys;
	bool has_expressions;
	bool keeps_nulls;
	uint64 max_keys;
} BuildState;

static List *
build_private(const CustomScanState *node, enum BuildPrivate field)
{
	return list_nth(((CustomScan *) node->ss.ps.plan)->custom_private, field);
}

static void
build_begin(CustomScanState *node, EState *estate, int eflags)
{
	BuildState *build = (BuildState *) node;
	List *expressions = ((CustomScan *) node->ss.ps.plan)->custom_exprs;
	List *options = build_private(node, BUILD_OPTIONS);
	uint32 coded_keys = bf_keys_in_masks(build_private(node, BUILD_MASKS));

	bf_wrapper_begin(node, estate, eflags);
	build->source.masks = build_private(node, BUILD_MASKS);
	build->source.budgets = build_private(node, BUILD_BUDGETS);
	build->source.base.ops = &bf_hash_source_ops;
	build->source.base.equalities = build_private(node, BUILD_EQUALITIES);
	build->keeps_nulls = list_nth_int(options, BUILD_KEEPS_NULLS);
	build->max_keys = list_nth_int(options, BUILD_MAX_KEYS);

	build->nkeys = list_length(expressions);
	build->keys = palloc0(build->nkeys * sizeof(BuildKey));
	Assert(coded_keys >> (build->nkeys - 1) == 1);
	for (int i = 0; i < build->nkeys; i++)
	{
		BuildKey *key = &build->keys[i];
		int parameter =
			list_nth_int(build_private(node, BUILD_KEY_PARAMETERS), i);

		key->is_coded = (coded_keys >> i) & 1;
		if (parameter < 0)
		{
			key->column = bf_as_column(list_nth(expressions, i))->varattno;
			continue;
		}
		key->expression = ExecInitExpr(list_nth(expressions, i), &node->ss.ps);
		key->parameter = &estate->es_param_exec_vals[parameter];
		build->has_expressions = true;
	}
}

void
bf_link_build(CustomScanState *node, HashJoinState *join, List **live_sources)
{
	BuildState *build = (BuildState *) node;
	HashSource *source = &build->source;

	Assert(source->join == NULL && source->phase == SOURCE_IDLE);
	source->join = join;
	source->live = live_sources;
	source->context = AllocSetContextCreate(CurrentMemoryContext, "BloomBuild",
											ALLOCSET_DEFAULT_SIZES);
	source->coders = palloc(build->nkeys * sizeof(Coder));
	for (int i = 0; i < build->nkeys; i++)
		source->coders[i] =
			bf_join_coder(list_nth(source->base.equalities, i), SOURCE_SIDE);
}

static HashSource *
source_of(CustomScanState *node)
{
	return &((BuildState *) node)->source;
}

KeySource *
bf_build_source(CustomScanState *node)
{
	return &source_of(node)->base;
}

/*
 * Sets the row's parameters, and its codes if they are wanted.  Returns false
 * if some key is NULL.  A join that drops such a row stops at that key, and so
 * must we, since a later one might fail.  One that keeps it hashes them all.
 */
static inline bool
evaluate_build_keys(BuildState *build, ExprContext *row, bool wants_codes)
{
	bool has_null = false;

	for (int i = 0; i < build->nkeys; i++)
	{
		BuildKey *key = &build->keys[i];
		Datum value = 0;
		bool isnull = true;

		if (!has_null || build->keeps_nulls)
			value =
				key->expression != NULL
					? ExecEvalExpr(key->expression, row, &isnull)
					: slot_getattr(row->ecxt_outertuple, key->column, &isnull);
		has_null |= isnull;
		key->value = value;
		if (key->parameter != NULL)
			*key->parameter = (ParamExecData){.value = value, .isnull = isnull};
		if (wants_codes && key->is_coded && !has_null)
			key->code = bf_code(&build->source.coders[i], value);
	}
	return !has_null;
}

static inline uint64
code_of_keys(const BuildState *build, uint32 mask)
{
	uint64 code = 0;

	if ((mask & (mask - 1)) == 0)
		return build->keys[pg_rightmost_one_pos32(mask)].code;
	for (; mask != 0; mask &= mask - 1)
	{
		int i = pg_rightmost_one_pos32(mask);

		code = bf_fold_code(code, &build->source.coders[i], build->keys[i].code,
							false);
	}
	return code;
}

/* What it evaluates lasts until the next row, by when the Hash node is done. */
static inline void
take_build_row(BuildState *build, TupleTableSlot *slot)
{
	HashSource *source = &build->source;
	bool is_collecting = source->phase == SOURCE_COLLECTING;
	ExprContext *row = build->node.ss.ps.ps_ExprContext;
	MemoryContext caller;
	ListCell *cell;

	if (!row->ecxt_per_tuple_memory->isReset)
		ResetExprContext(row);
	row->ecxt_outertuple = slot;
	caller = MemoryContextSwitchTo(row->ecxt_per_tuple_memory);
	is_collecting &= evaluate_build_keys(build, row, is_collecting);
	foreach(cell, is_collecting ? source->base.bounds : NIL)
	{
		KeyBounds *bounds = lfirst(cell);

		bf_add_to_bounds(bounds, build->keys[bounds->key].value);
	}
	MemoryContextSwitchTo(caller);
	if (!is_collecting)
		return;

	for (int i = 0; i < list_length(source->masks); i++)
		bf_key_set_add(&source->sets[i],
					   code_of_keys(build, list_nth_int(source->masks, i)));
}

static TupleTableSlot *
build_next(CustomScanState *node)
{
	BuildState *build = (BuildState *) node;
	HashSource *source = &build->source;
	TupleTableSlot *slot;

	if (unlikely(source->phase == SOURCE_IDLE))
		bf_start_source(source);
	Assert(source->phase == SOURCE_COLLECTING ||
		   source->phase == SOURCE_ABSENT);

	slot = ExecProcNode(outerPlanState(node));
	if (unlikely(TupIsNull(slot)))
	{
		if (source->phase == SOURCE_COLLECTING)
			bf_finish_source(source);
		return NULL;
	}
	if (source->phase == SOURCE_COLLECTING &&
		unlikely(++source->base.nrows > build->max_keys))
		bf_abandon_source(source);
	if (source->phase == SOURCE_COLLECTING || build->has_expressions)
		take_build_row(build, slot);
	return slot;
}

/* The join rescans its build side if, and only if, it builds a new table. */
static void
build_rescan(CustomScanState *node)
{
	source_of(node)->phase = SOURCE_IDLE;
	bf_wrapper_rescan(node);
}

static Size
build_estimate_dsm(CustomScanState *node, ParallelContext *context)
{
	return sizeof(SharedSets);
}

static void
build_attach_dsm(CustomScanState *node, shm_toc *toc, void *memory)
{
	source_of(node)->shared = memory;
	source_of(node)->phase = SOURCE_IDLE;
}

static void
build_initialize_dsm(CustomScanState *node, ParallelContext *context,
					 void *memory)
{
	bf_init_shared_sets(memory);
	build_attach_dsm(node, context->toc, memory);
}

/* The leader's own rescan may come after the new workers start, or never. */
static void
build_reinitialize_dsm(CustomScanState *node, ParallelContext *context,
					   void *memory)
{
	bf_discard_sets(memory, node->ss.ps.state->es_query_dsa);
	build_initialize_dsm(node, context, memory);
}

/* The shared memory is about to go. */
static void
build_shutdown(CustomScanState *node)
{
	source_of(node)->shared = NULL;
}

static void
build_explain(CustomScanState *node, List *ancestors, ExplainState *es)
{
	CustomScan *plan = (CustomScan *) node->ss.ps.plan;
	List *keys = NIL;
	ListCell *cell;

	foreach(cell, build_private(node, BUILD_MASKS))
		keys = lappend(keys, bf_deparse_key(bf_select_keys(plan->custom_exprs,
														   lfirst_int(cell)),
											&plan->scan.plan, ancestors, es));
	ExplainPropertyList("Bloom Key", keys, es);
}

static const CustomExecMethods build_exec_methods = {
	.CustomName = "BloomBuild",
	.BeginCustomScan = build_begin,
	.ExecCustomScan = build_next,
	.EndCustomScan = bf_wrapper_end,
	.ReScanCustomScan = build_rescan,
	.EstimateDSMCustomScan = build_estimate_dsm,
	.InitializeDSMCustomScan = build_initialize_dsm,
	.ReInitializeDSMCustomScan = build_reinitialize_dsm,
	.InitializeWorkerCustomScan = build_attach_dsm,
	.ShutdownCustomScan = build_shutdown,
	.ExplainCustomScan = build_explain,
};

static Node *
create_build_state(CustomScan *plan)
{
	bf_check_plan_stamp(plan);
	return bf_make_state(sizeof(BuildState), &build_exec_methods);
}

const CustomScanMethods bf_build_methods = {"BloomBuild", create_build_state};
