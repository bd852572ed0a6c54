/*
 * index_build.c
 *	  Builds an index from its table.
 *
 * It works as bloom_agg() does: it collects the hashes, counts the distinct
 * ones, and then fills one layer of the right size in memory.
 */
#include "postgres.h"

#include "access/tableam.h"
#include "catalog/index.h"
#include "commands/progress.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "utils/guc.h"
#include "utils/memutils.h"

#include "compat.h"
#include "index/growth.h"
#include "index/index_build.h"
#include "index/index_key.h"
#include "index/options.h"
#include "type/key_class.h"
#include "type/parameters.h"

/* A layer can be found full a little early, so it gets 1% more room. */
#define HEADROOM_DIVISOR 100

enum BuildPhase
{
	PHASE_SCAN = PROGRESS_CREATEIDX_SUBPHASE_INITIALIZE + 1,
	PHASE_COUNT,
	PHASE_FILL,
	PHASE_WRITE
};

typedef struct Collector
{
	Builder *builder;
	KeyHasher *hasher;
	MemoryContext scratch;
	int64 nkeys; /* with repeats */
} Collector;

char *
bf_build_phase_name(int64 phase)
{
	switch (phase)
	{
		case PROGRESS_CREATEIDX_SUBPHASE_INITIALIZE:
			return "initializing";
		case PHASE_SCAN:
			return "scanning table";
		case PHASE_COUNT:
			return "counting distinct keys";
		case PHASE_FILL:
			return "filling filter";
		case PHASE_WRITE:
			return "writing pages";
		default:
			return NULL;
	}
}

static void
enter_phase(enum BuildPhase phase)
{
	pgstat_progress_update_param(PROGRESS_CREATEIDX_SUBPHASE, phase);
}

/* A row that is no longer alive counts too: an old snapshot may see it. */
static void
collect_key(Relation index, ItemPointer row, Datum *values, bool *isnull,
			bool is_alive, void *state)
{
	Collector *collector = state;
	MemoryContext caller = MemoryContextSwitchTo(collector->scratch);
	uint64 hash;

	if (bf_hash_columns(collector->hasher, RelationGetDescr(index)->natts,
						values, isnull, &hash))
	{
		bf_builder_add_key(collector->builder, collector->hasher, hash);
		collector->nkeys++;
	}
	MemoryContextSwitchTo(caller);
	MemoryContextReset(collector->scratch);
}

static Collector
start_collecting(Relation index, Builder *builder)
{
	return (Collector){builder, bf_index_hasher(index, NULL),
					   AllocSetContextCreate(CurrentMemoryContext,
											 "bloomfilter build",
											 ALLOCSET_DEFAULT_SIZES)};
}

void
bf_collect_visible_keys(Relation table, Relation index, Snapshot snapshot,
						Builder *builder)
{
	Collector collector = start_collecting(index, builder);
	IndexInfo *info;
	Oid caller;
	int security;
	int settings_level;

	/* The index's expressions are its owner's code, and run as in a build. */
	GetUserIdAndSecContext(&caller, &security);
	SetUserIdAndSecContext(table->rd_rel->relowner,
						   security | SECURITY_RESTRICTED_OPERATION);
	settings_level = NewGUCNestLevel();
	RestrictSearchPath();
	info = BuildIndexInfo(index);

	/* As in a concurrent build, the scan's snapshot then decides. */
	info->ii_Concurrent = true;
	table_index_build_scan(table, index, info, true, false, collect_key,
						   &collector,
						   table_beginscan(table, snapshot, 0, NULL));
	AtEOXact_GUC(false, settings_level);
	SetUserIdAndSecContext(caller, security);
	MemoryContextDelete(collector.scratch);
}

/* The shape of a new index, with one layer for so many keys. */
static void
lay_out_index(Relation index, BfSignature key_class, uint64 nkeys,
			  IndexShape *shape)
{
	bf_init(&shape->filter, BF_KIND_BITS, bf_option_rate(index));
	shape->filter.signature = key_class;
	bf_check_size(bf_append_paged_layer(&shape->filter,
										nkeys + nkeys / HEADROOM_DIVISOR));
}

static void
write_index(Relation index, ForkNumber fork, const IndexShape *shape)
{
	Assert(RelationGetNumberOfBlocksInFork(index, fork) == 0);
	bf_write_shape(index, fork, shape);
	bf_write_last_layer(index, fork, &shape->filter);
}

IndexBuildResult *
bf_index_build(Relation table, Relation index, IndexInfo *info)
{
	IndexBuildResult *result = palloc(sizeof(IndexBuildResult));
	EState *estate = CreateExecutorState();
	MemoryContext caller = MemoryContextSwitchTo(estate->es_query_cxt);

	/* This comes first, so that a type that is altered meanwhile outdates it.
	 */
	IndexShape shape = {.type_layout = bf_type_layout(index)};
	BfLayer *layer = &shape.filter.layers[0];
	Builder *builder = bf_builder_create(
		CurrentMemoryContext, (BuilderParameters){.kind = BF_KIND_BITS},
		bf_spool_create(estate, maintenance_work_mem));
	Collector collector = start_collecting(index, builder);
	uint64 ndistinct;

	/* An empty index knows its class too, unless only a key can tell. */
	bf_adopt_key_class(&builder->signature, collector.hasher->signature,
					   CurrentMemoryContext);

	enter_phase(PHASE_SCAN);
	result->heap_tuples = table_index_build_scan(table, index, info, true, true,
												 collect_key, &collector, NULL);
	result->index_tuples = (double) collector.nkeys;
	pgstat_progress_update_param(PROGRESS_CREATEIDX_TUPLES_TOTAL,
								 collector.nkeys);

	enter_phase(PHASE_COUNT);
	ndistinct = bf_bag_visit_distinct(&builder->bag, NULL, NULL);
	lay_out_index(index, builder->signature,
				  Max(ndistinct, bf_option_capacity(index)), &shape);

	enter_phase(PHASE_FILL);
	layer->cells = palloc0(bf_layer_size(layer));
	bf_bag_add_to_layer(&builder->bag, layer);
	pgstat_progress_update_param(PROGRESS_CREATEIDX_TUPLES_DONE,
								 collector.nkeys);

	enter_phase(PHASE_WRITE);
	write_index(index, MAIN_FORKNUM, &shape);

	MemoryContextSwitchTo(caller);
	FreeExecutorState(estate);
	return result;
}

/* What an unlogged index is after a crash.  It is logged, so it is small. */
void
bf_index_build_empty(Relation index)
{
	IndexShape shape = {.type_layout = bf_type_layout(index)};

	lay_out_index(index, bf_index_hasher(index, NULL)->signature, 0, &shape);
	write_index(index, INIT_FORKNUM, &shape);
}
