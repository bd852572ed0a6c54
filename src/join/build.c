/*
 * build.c
 *	  BloomBuild: passes rows to a Hash node, and collects their keys.
 *
 * Under Parallel Hash each process sees part of the rows.  It publishes its
 * part before it reports their end, and the join's own barrier follows.  So by
 * the time that any probe row is asked for, all the parts are in, and each
 * process merges them for itself.  Nothing here ever waits.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "executor/hashjoin.h"
#include "port/pg_bitutils.h"
#include "storage/spin.h"
#include "utils/dsa.h"
#include "utils/memutils.h"

#include "join/build.h"
#include "scan/coder.h"
#include "scan/explain.h"
#include "join/join.h"
#include "utils/ruleutils.h"
#include "join/join_coder.h"
#include "scan/wrapper.h"

uint64 bf_nbuilds_created;

typedef enum BuildPhase
{
	BUILD_IDLE,
	BUILD_COLLECTING,
	BUILD_PUBLISHED,
	BUILD_READY,
	BUILD_ABANDONED
} BuildPhase;

typedef struct BuildKey
{
	ExprState *expression;
	Coder coder;
	uint64 code; /* in the current row */
} BuildKey;

typedef struct BuildFilter
{
	uint32 key_mask;
	KeySet set;
} BuildFilter;

typedef struct SharedPart
{
	dsa_pointer next;
	int filter;
	KeySetHeader header;
	uint64 data[FLEXIBLE_ARRAY_MEMBER];
} SharedPart;

typedef struct SharedBuild
{
	slock_t mutex;
	dsa_pointer parts;
	uint64 nrows;
} SharedBuild;

struct BuildState
{
	CustomScanState node;
	HashJoinState *join;
	BuildPhase phase;
	MemoryContext context; /* of the sets */
	uint64 nrows;
	int nkeys;
	BuildKey *keys;
	int nfilters;
	BuildFilter *filters;
	SharedBuild *shared;
};

void
bf_build_link(BuildState *build, HashJoinState *join)
{
	HashJoin *plan = (HashJoin *) join->js.ps.plan;
	List *keys = ((Hash *) innerPlan(plan))->hashkeys;
	List *fields = ((CustomScan *) build->node.ss.ps.plan)->custom_private;

	build->join = join;
	if (list_nth_int(fields, BUILD_BEFORE_PROBING) && bf_enable_join_filters)
		join->hj_OuterNotEmpty = true;
	build->context = AllocSetContextCreate(CurrentMemoryContext, "BloomBuild",
										   ALLOCSET_DEFAULT_SIZES);
	build->nkeys = Min(list_length(keys), BF_MAX_JOIN_KEYS);
	build->keys = palloc(build->nkeys * sizeof(BuildKey));
	for (int i = 0; i < build->nkeys; i++)
	{
		/* Without a parent it is not JIT-compiled, which would not pay. */
		build->keys[i].expression = ExecInitExpr(list_nth(keys, i), NULL);
		build->keys[i].coder =
			bf_join_coder(list_nth_oid(plan->hashoperators, i),
						  list_nth_oid(plan->hashcollations, i), BUILD_SIDE);
	}
	build->nfilters = list_length(fields) - BUILD_FIRST_MASK;
	build->filters = palloc(build->nfilters * sizeof(BuildFilter));
	for (int i = 0; i < build->nfilters; i++)
		build->filters[i].key_mask = list_nth_int(fields, BUILD_FIRST_MASK + i);
}

static bool
is_single_key(uint32 mask)
{
	return (mask & (mask - 1)) == 0;
}

static void
start_sets(BuildState *build)
{
	MemoryContextReset(build->context);
	for (int i = 0; i < build->nfilters; i++)
	{
		uint32 mask = build->filters[i].key_mask;

		bf_keyset_init(
			&build->filters[i].set,
			is_single_key(mask) &&
				build->keys[pg_rightmost_one_pos32(mask)].coder.hasher == NULL,
			build->context);
	}
	build->nrows = 0;
	build->phase = BUILD_COLLECTING;
}

static void
finish_sets(BuildState *build)
{
	for (int i = 0; i < build->nfilters; i++)
		bf_keyset_finish(&build->filters[i].set);
	build->phase = BUILD_READY;
}

/* Stops at the first NULL, as the join does: later keys might then fail. */
static inline bool
code_keys(BuildState *build, ExprContext *row)
{
	for (int i = 0; i < build->nkeys; i++)
	{
		BuildKey *key = &build->keys[i];
		bool isnull;
		Datum value = ExecEvalExpr(key->expression, row, &isnull);

		if (isnull)
			return false;
		key->code = bf_code(&key->coder, value);
	}
	return true;
}

static inline uint64
filter_code(const BuildState *build, uint32 mask)
{
	uint64 code = 0;

	if (is_single_key(mask))
		return build->keys[pg_rightmost_one_pos32(mask)].code;
	for (; mask != 0; mask &= mask - 1)
	{
		const BuildKey *key = &build->keys[pg_rightmost_one_pos32(mask)];

		code = bf_fold_code(code, &key->coder, key->code);
	}
	return code;
}

static inline void
collect(BuildState *build, TupleTableSlot *slot)
{
	ExprContext *row = build->node.ss.ps.ps_ExprContext;
	MemoryContext caller = MemoryContextSwitchTo(row->ecxt_per_tuple_memory);
	bool can_match;

	row->ecxt_outertuple = slot;
	can_match = code_keys(build, row);
	MemoryContextSwitchTo(caller);
	if (!row->ecxt_per_tuple_memory->isReset)
		ResetExprContext(row);

	for (int i = 0; can_match && i < build->nfilters; i++)
		bf_keyset_add(&build->filters[i].set,
					  filter_code(build, build->filters[i].key_mask));
	build->nrows++;
}

/* A parallel plan can also run without shared memory, in one process. */
static bool
is_shared(const BuildState *build)
{
	return ((HashState *) innerPlanState(build->join))->parallel_state != NULL;
}

static void
publish_sets(BuildState *build)
{
	dsa_area *area = build->node.ss.ps.state->es_query_dsa;
	SharedBuild *shared = build->shared;

	for (int i = 0; i < build->nfilters; i++)
	{
		KeySet *set = &build->filters[i].set;
		const void *data = bf_keyset_export(set);
		dsa_pointer pointer =
			dsa_allocate(area, offsetof(SharedPart, data) + set->header.size);
		SharedPart *part = dsa_get_address(area, pointer);

		part->filter = i;
		part->header = set->header;
		memcpy(part->data, data, set->header.size);

		SpinLockAcquire(&shared->mutex);
		part->next = shared->parts;
		shared->parts = pointer;
		if (i == build->nfilters - 1)
			shared->nrows += build->nrows;
		SpinLockRelease(&shared->mutex);
	}
	MemoryContextReset(build->context);
	build->phase = BUILD_PUBLISHED;
}

static void
merge_sets(BuildState *build)
{
	dsa_area *area = build->node.ss.ps.state->es_query_dsa;
	SharedBuild *shared = build->shared;
	dsa_pointer pointer;
	bool complete;

	SpinLockAcquire(&shared->mutex);
	pointer = shared->parts;
	complete = (double) shared->nrows >= build->join->hj_HashTable->totalTuples;
	SpinLockRelease(&shared->mutex);

	start_sets(build);
	while (complete && DsaPointerIsValid(pointer))
	{
		SharedPart *part = dsa_get_address(area, pointer);

		complete = bf_keyset_import(&build->filters[part->filter].set,
									&part->header, part->data);
		pointer = part->next;
	}
	finish_sets(build);
	if (!complete)
		build->phase = BUILD_ABANDONED;
}

/*
 * When its parameters change, the join drops its table at once but rescans this
 * node only later, and may fetch a probe row in between.  So the table decides.
 */
const KeySet *
bf_build_result(BuildState *build, int key_mask)
{
	BuildFilter *filter = build->filters;

	if (build->join->hj_HashTable == NULL)
		return NULL;
	if (build->phase < BUILD_READY && is_shared(build))
		merge_sets(build);
	if (build->phase != BUILD_READY)
		return NULL;
	while (filter->key_mask != (uint32) key_mask)
		filter++;
	return &filter->set;
}

static TupleTableSlot *
build_next(CustomScanState *node)
{
	BuildState *build = (BuildState *) node;
	TupleTableSlot *slot = ExecProcNode(outerPlanState(node));

	if (unlikely(build->phase != BUILD_COLLECTING))
	{
		if (build->join == NULL)
			return slot;
		start_sets(build);
	}
	if (!TupIsNull(slot))
		collect(build, slot);
	else if (is_shared(build))
		publish_sets(build);
	else
		finish_sets(build);
	return slot;
}

static void
build_rescan(CustomScanState *node)
{
	((BuildState *) node)->phase = BUILD_IDLE;
	bf_wrapper_rescan(node);
}

static Size
build_estimate_dsm(CustomScanState *node, ParallelContext *context)
{
	return sizeof(SharedBuild);
}

static void
build_attach(CustomScanState *node, shm_toc *toc, void *shared)
{
	((BuildState *) node)->shared = shared;
	((BuildState *) node)->phase = BUILD_IDLE;
}

static void
build_initialize_dsm(CustomScanState *node, ParallelContext *context,
					 void *memory)
{
	SharedBuild *shared = memory;

	SpinLockInit(&shared->mutex);
	shared->parts = InvalidDsaPointer;
	shared->nrows = 0;
	build_attach(node, context->toc, shared);
}

/* The leader's own rescan may come after the new workers start, or never. */
static void
build_reinitialize_dsm(CustomScanState *node, ParallelContext *context,
					   void *memory)
{
	dsa_area *area = node->ss.ps.state->es_query_dsa;
	dsa_pointer pointer = ((SharedBuild *) memory)->parts;

	while (DsaPointerIsValid(pointer))
	{
		dsa_pointer next =
			((SharedPart *) dsa_get_address(area, pointer))->next;

		dsa_free(area, pointer);
		pointer = next;
	}
	build_initialize_dsm(node, context, memory);
}

static void
build_explain(CustomScanState *node, List *ancestors, ExplainState *es)
{
	CustomScan *plan = (CustomScan *) node->ss.ps.plan;
	List *hash_keys = linitial_node(Hash, ancestors)->hashkeys;
	List *keys = NIL;
	ListCell *cell;

	for_each_from(cell, plan->custom_private, BUILD_FIRST_MASK)
	{
		List *parts = NIL;

		for (int key = 0; key < BF_MAX_JOIN_KEYS; key++)
		{
			if (lfirst_int(cell) & (1 << key))
				parts = lappend(parts, list_nth(hash_keys, key));
		}
		keys = lappend(keys,
					   bf_deparse_key(parts, &plan->scan.plan, ancestors, es));
	}
	ExplainPropertyList("Bloom Key", keys, es);
}

static const CustomExecMethods exec_methods = {
	.CustomName = "BloomBuild",
	.BeginCustomScan = bf_wrapper_begin,
	.ExecCustomScan = build_next,
	.EndCustomScan = bf_wrapper_end,
	.ReScanCustomScan = build_rescan,
	.EstimateDSMCustomScan = build_estimate_dsm,
	.InitializeDSMCustomScan = build_initialize_dsm,
	.ReInitializeDSMCustomScan = build_reinitialize_dsm,
	.InitializeWorkerCustomScan = build_attach,
	.ExplainCustomScan = build_explain,
};

static Node *
create_state(CustomScan *plan)
{
	BuildState *build = palloc0(sizeof(BuildState));

	NodeSetTag(build, T_CustomScanState);
	build->node.methods = &exec_methods;
	bf_nbuilds_created++;
	return (Node *) build;
}

const CustomScanMethods bf_build_methods = {"BloomBuild", create_state};
