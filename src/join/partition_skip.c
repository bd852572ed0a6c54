/*
 * partition_skip.c
 *	  Tells whether a partition can hold any of a join's keys.
 *
 * The server's own pruning does the work, one span at a time.  It is done once
 * for each partitioned table, whose partitions then look up their verdicts.
 */
#include "postgres.h"

#include "access/hash.h"
#include "access/nbtree.h"
#include "access/table.h"
#include "access/xact.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "partitioning/partbounds.h"
#include "partitioning/partdesc.h"
#include "partitioning/partprune.h"
#include "pgtime.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/partcache.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

#include "join/join_plan.h"
#include "join/partition_skip.h"

/* Each takes a search of the partitions' bounds. */
#define MAX_SPANS 4096

/* A span's two ends, and the step that combines them. */
#define MAX_STEPS 3

/* What one key's bounds mean for one partitioned table. */
typedef struct Pruning
{
	Oid parent;
	Oid time_type;
	const pg_tz *zone;
	int nempty;
	Oid empty[FLEXIBLE_ARRAY_MEMBER]; /* the partitions without keys, sorted */
} Pruning;

/* The function that compares a key with the table's bounds, or hashes it. */
static Oid
support_function(PartitionKey key, const SpanOperators *operators)
{
	Oid family = key->partopfamily[0];
	Oid left;
	Oid right;

	op_input_types(operators->equal, &left, &right);
	if (left != key->partopcintype[0] ||
		!op_in_opfamily(operators->equal, family))
		return InvalidOid;
	if (key->strategy == PARTITION_STRATEGY_HASH)
		return key->partnatts == 1
				   ? get_opfamily_proc(family, right, right, HASHEXTENDED_PROC)
				   : InvalidOid;

	/* Another family may have the same equality, but another order. */
	return get_op_opfamily_strategy(operators->at_most, family) ==
				   BTLessEqualStrategyNumber
			   ? get_opfamily_proc(family, left, right, BTORDER_PROC)
			   : InvalidOid;
}

bool
bf_can_skip_partitions(Relation parent, AttrNumber column,
					   const SpanOperators *operators)
{
	PartitionKey key = RelationGetPartitionKey(parent);

	return key->partattrs[0] == column &&
		   key->partcollation[0] == operators->collation &&
		   OidIsValid(support_function(key, operators));
}

/* The server reads nothing of the constant but its value. */
static PartitionPruneStepOp *
make_step(int id, StrategyNumber strategy, Const *value, Oid function)
{
	PartitionPruneStepOp *step = makeNode(PartitionPruneStepOp);

	step->step.step_id = id;
	step->opstrategy = strategy;
	step->exprs = list_make1(value);
	step->cmpfns = list_make1_oid(function);
	return step;
}

static List *
make_steps(PartitionKey key, Oid function, Const *low, Const *high)
{
	PartitionPruneStepCombine *both = makeNode(PartitionPruneStepCombine);

	if (high == NULL)
		return list_make1(make_step(0,
									key->strategy == PARTITION_STRATEGY_HASH
										? HTEqualStrategyNumber
										: BTEqualStrategyNumber,
									low, function));
	both->step.step_id = MAX_STEPS - 1;
	both->combineOp = PARTPRUNE_COMBINE_INTERSECT;
	both->source_stepids = list_make2_int(0, 1);
	return list_make3(make_step(0, BTGreaterEqualStrategyNumber, low, function),
					  make_step(1, BTLessEqualStrategyNumber, high, function),
					  both);
}

/* The positions of the partitions that may hold a value in some span. */
static Bitmapset *
find_partitions(PartitionKey key, PartitionDesc partitions,
				const SpanOperators *operators, const KeySpans *spans)
{
	bool are_points = spans->lows == spans->highs;
	Const *low = makeNode(Const);
	Const *high = makeNode(Const);
	List *steps = make_steps(key, support_function(key, operators), low,
							 are_points ? NULL : high);
	Bitmapset *found = NULL;
	PartitionPruneContext context = {
		.strategy = key->strategy,
		.partnatts = key->partnatts,
		.nparts = partitions->nparts,
		.boundinfo = partitions->boundinfo,
		.partcollation = key->partcollation,
		.partsupfunc = key->partsupfunc,
		.stepcmpfuncs = palloc0(sizeof(FmgrInfo) * MAX_STEPS * key->partnatts),
		.ppccontext = CurrentMemoryContext};

	if (!are_points && key->strategy == PARTITION_STRATEGY_HASH)
		return bms_add_range(NULL, 0, partitions->nparts - 1);
	for (int i = 0;
		 i < spans->count && bms_num_members(found) < partitions->nparts; i++)
	{
		CHECK_FOR_INTERRUPTS();
		low->constvalue = spans->lows[i];
		high->constvalue = spans->highs[i];
		found = bms_join(found, get_matching_partitions(&context, steps));
	}
	return found;
}

/*
 * A partition's bounds were checked against the rows that it had when it was
 * attached.  An older snapshot may see others, which have since been deleted.
 */
static bool
snapshot_sees_definition(Oid table, Snapshot snapshot)
{
	HeapTuple tuple = SearchSysCache1(RELOID, ObjectIdGetDatum(table));
	TransactionId xmin;
	bool is_seen;

	if (!HeapTupleIsValid(tuple))
		return false;
	xmin = HeapTupleHeaderGetXmin(tuple->t_data);

	/* Our own check may have used a newer snapshot than the transaction's. */
	if (TransactionIdIsCurrentTransactionId(xmin))
		is_seen = !IsolationUsesXactSnapshot() &&
				  HeapTupleHeaderGetCmin(tuple->t_data) < snapshot->curcid;
	else
		is_seen = !XidInMVCCSnapshot(xmin, snapshot);
	ReleaseSysCache(tuple);
	return is_seen;
}

/* The bounds of a default partition are made of those of all the others. */
static bool
snapshot_sees_bounds(PartitionDesc partitions, int position, Snapshot snapshot)
{
	for (int i = 0; position == partitions->boundinfo->default_index &&
					i < partitions->nparts;
		 i++)
	{
		if (!snapshot_sees_definition(partitions->oids[i], snapshot))
			return false;
	}
	return true;
}

static Pruning *
prune_table(Oid parent, Oid time_type, List *equality, KeyBounds *bounds,
			Snapshot snapshot)
{
	Relation table = table_open(parent, AccessShareLock);
	PartitionKey key = RelationGetPartitionKey(table);
	PartitionDesc partitions = RelationGetPartitionDesc(table, false);
	Pruning *pruning = MemoryContextAlloc(bounds->context,
										  offsetof(Pruning, empty) +
											  partitions->nparts * sizeof(Oid));
	SpanOperators operators;
	KeySpans spans;

	*pruning = (Pruning){parent, time_type, session_timezone};
	if (partitions->nparts > 0 && bf_key_spans(bounds, time_type, &spans) &&
		bf_find_span_operators(equality, time_type, &operators))
	{
		Bitmapset *found;

		if (spans.count > MAX_SPANS)
			spans = bf_join_spans(&spans, MAX_SPANS);
		found = find_partitions(key, partitions, &operators, &spans);
		for (int i = 0; i < partitions->nparts; i++)
		{
			if (!bms_is_member(i, found) &&
				snapshot_sees_bounds(partitions, i, snapshot))
				pruning->empty[pruning->nempty++] = partitions->oids[i];
		}
	}
	table_close(table, NoLock);
	qsort(pruning->empty, pruning->nempty, sizeof(Oid), oid_cmp);
	return pruning;
}

static const Pruning *
find_pruning(Oid parent, Oid time_type, List *equality, KeyBounds *bounds,
			 Snapshot snapshot)
{
	MemoryContext caller;
	Pruning *pruning;
	ListCell *cell;

	foreach(cell, bounds->prunings)
	{
		pruning = lfirst(cell);
		if (pruning->parent == parent && pruning->time_type == time_type &&
			pruning->zone == session_timezone)
			return pruning;
	}
	pruning = prune_table(parent, time_type, equality, bounds, snapshot);
	caller = MemoryContextSwitchTo(bounds->context);
	bounds->prunings = lcons(pruning, bounds->prunings);
	MemoryContextSwitchTo(caller);
	return pruning;
}

bool
bf_partition_lacks_keys(List *skip, List *equality, KeyBounds *bounds,
						Snapshot snapshot)
{
	List *ancestry = list_nth(skip, SKIP_ANCESTRY);
	List *keyed = list_nth(skip, SKIP_KEYED_ANCESTORS);

	for (int i = 1; i < list_length(ancestry); i++)
	{
		Oid child = list_nth_oid(ancestry, i - 1);
		Oid parent = list_nth_oid(ancestry, i);
		const Pruning *pruning;

		if (!snapshot_sees_definition(child, snapshot))
			return false;
		if (!list_member_oid(keyed, parent))
			continue;
		pruning = find_pruning(parent, bf_skip_object(skip, SKIP_TIME_TYPE),
							   equality, bounds, snapshot);
		if (bsearch(&child, pruning->empty, pruning->nempty, sizeof(Oid),
					oid_cmp) != NULL)
			return true;
	}
	return false;
}
