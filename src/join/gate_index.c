/*
 * gate_index.c
 *	  Lets a gate ask a table's bloomfilter index, and so build nothing.
 *
 * The indexes are looked for at run time, once look-ups have begun to miss.  So
 * a plan does not depend on them, and most queries never look.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/table.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "parser/parsetree.h"
#include "pgstat.h"
#include "rewrite/rewriteManip.h"
#include "storage/lmgr.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "index/access.h"
#include "index/index_key.h"
#include "index/index_reader.h"
#include "join/gate_index.h"
#include "join/join_plan.h"
#include "scan/operators.h"
#include "scan/plan_nodes.h"
#include "type/key_class.h"

/* Of probing one layer: in its pages, and in a copy. */
#define PAGE_PROBE_COST 100
#define COPY_PROBE_COST 15

typedef struct GateIndex
{
	Relation relation; /* kept open, or the session could rebuild it under us */
	IndexReader *reader;
	KeyHasher *hasher;
	List *positions; /* for each column, the position of its key */
} GateIndex;

struct GateIndexes
{
	List *indexes;
	List *looked_up; /* ExprStates */
	size_t budget;
};

/* Like an index's expressions, the keys read range table entry 1. */
static int
find_key_of_column(Relation index, int column, Node *expression, List *keys,
				   List *equalities)
{
	ListCell *cell;

	foreach(cell, keys)
	{
		Node *key = bf_strip_relabel(lfirst(cell));
		List *equality = list_nth(equalities, foreach_current_index(cell));
		Oid collation = list_nth_oid(equality, EQUALITY_COLLATION);
		bool is_same =
			expression != NULL
				? equal(key, bf_strip_relabel(expression))
				: IsA(key, Var) && ((Var *) key)->varattno ==
									   index->rd_index->indkey.values[column];

		if (is_same &&
			op_in_opfamily(list_nth_oid(equality, EQUALITY_OPERATOR),
						   index->rd_opfamily[column]) &&
			(!OidIsValid(collation) || bf_collation_is_bytewise(collation)))
			return foreach_current_index(cell);
	}
	return -1;
}

static GateIndex *
try_index(Relation index, List *keys, List *equalities, size_t *budget)
{
	List *expressions = RelationGetIndexExpressions(index);
	Oid types[INDEX_MAX_KEYS];
	GateIndex *gate;

	if (!bf_is_filter_index(index) || bf_why_incomplete(index) != NULL ||
		RelationGetIndexPredicate(index) != NIL)
		return NULL;
	gate = palloc0(sizeof(GateIndex));
	for (int i = 0, nexpressions = 0; i < index->rd_index->indnatts; i++)
	{
		int position =
			find_key_of_column(index, i,
							   index->rd_index->indkey.values[i] == 0
								   ? list_nth(expressions, nexpressions++)
								   : NULL,
							   keys, equalities);
		Oid column_type;

		if (position < 0)
			return NULL;
		op_input_types(
			list_nth_oid(list_nth(equalities, position), EQUALITY_OPERATOR),
			&types[i], &column_type);
		gate->positions = lappend_int(gate->positions, position);
	}
	gate->hasher = bf_index_hasher(index, types);
	gate->reader = bf_index_reader(index, budget);

	/* A composite type could be altered while the query runs. */
	if (gate->reader->shape.type_layout != 0)
		return NULL;
	gate->relation = index;
	return gate;
}

static GateIndex *
find_index(List *table, List *equalities, EState *estate, size_t *budget)
{
	int range_index =
		list_nth_int(list_nth(table, TABLE_OPTIONS), TABLE_RANGE_INDEX);
	Relation relation =
		table_open(exec_rt_fetch(range_index, estate)->relid, AccessShareLock);
	List *candidates = RelationGetIndexList(relation);
	List *keys = copyObjectImpl(list_nth(table, TABLE_KEYS));
	GateIndex *found = NULL;

	table_close(relation, NoLock);
	ChangeVarNodes((Node *) keys, range_index, 1, 0);
	for (int i = 0; i < list_length(candidates) && found == NULL; i++)
	{
		Oid candidate = list_nth_oid(candidates, i);
		Relation index;

		/* The plan does not need it, so it must not wait for a REINDEX. */
		if (!ConditionalLockRelationOid(candidate, AccessShareLock))
			continue;
		index = index_open(candidate, NoLock);
		found = try_index(index, keys, equalities, budget);
		if (found == NULL)
			index_close(index, AccessShareLock);
	}
	return found;
}

GateIndexes *
bf_open_gate_indexes(List *key_scan, List *looked_up, EState *estate)
{
	MemoryContext caller = MemoryContextSwitchTo(estate->es_query_cxt);
	List *tables = list_nth(key_scan, KEY_SCAN_TABLES);
	GateIndexes *all = palloc0(sizeof(GateIndexes));
	ListCell *cell;

	all->budget = get_hash_memory_limit();
	foreach(cell, tables)
	{
		GateIndex *index =
			find_index(lfirst(cell), list_nth(key_scan, KEY_SCAN_EQUALITIES),
					   estate, &all->budget);

		if (index == NULL)
			break;
		all->indexes = lappend(all->indexes, index);
	}
	if (list_length(all->indexes) == list_length(tables))
	{
		all->looked_up = ExecInitExprList(looked_up, NULL);
		foreach(cell, all->indexes)
			pgstat_count_index_scan(((GateIndex *) lfirst(cell))->relation);
	}
	else
		bf_close_gate_indexes(all);
	MemoryContextSwitchTo(caller);
	return all->looked_up != NIL ? all : NULL;
}

void
bf_close_gate_indexes(GateIndexes *indexes)
{
	ListCell *cell;

	foreach(cell, indexes->indexes)
		index_close(((GateIndex *) lfirst(cell))->relation, NoLock);
}

static bool
index_may_hold(const GateIndex *index, const Datum *looked_up)
{
	static const bool isnull[INDEX_MAX_KEYS];
	int ncolumns = list_length(index->positions);
	Datum values[INDEX_MAX_KEYS];
	uint64 hash;

	for (int i = 0; i < ncolumns; i++)
		values[i] = looked_up[list_nth_int(index->positions, i)];
	bf_hash_columns(index->hasher, ncolumns, values, isnull, &hash);
	return !bf_takes_key_class(index->reader->shape.filter.signature,
							   index->hasher->signature) ||
		   bf_index_holds(index->reader, hash);
}

bool
bf_gate_indexes_may_hold(GateIndexes *indexes, ExprContext *context)
{
	MemoryContext caller =
		MemoryContextSwitchTo(context->ecxt_per_tuple_memory);
	Datum looked_up[BF_MAX_JOIN_KEYS];
	bool isnull = false;
	bool may_hold = false;

	/* The operators are strict. */
	for (int i = 0; i < list_length(indexes->looked_up) && !isnull; i++)
		looked_up[i] =
			ExecEvalExpr(list_nth(indexes->looked_up, i), context, &isnull);
	for (int i = 0; i < list_length(indexes->indexes) && !isnull && !may_hold;
		 i++)
		may_hold = index_may_hold(list_nth(indexes->indexes, i), looked_up);
	MemoryContextSwitchTo(caller);
	return may_hold;
}

int
bf_gate_indexes_cost(const GateIndexes *indexes)
{
	int cost = 0;
	ListCell *cell;

	foreach(cell, indexes->indexes)
	{
		const BfFilter *filter =
			&((GateIndex *) lfirst(cell))->reader->shape.filter;

		for (int i = 0; i < filter->nlayers; i++)
			cost += filter->layers[i].cells != NULL ? COPY_PROBE_COST
													: PAGE_PROBE_COST;
	}
	return cost;
}

char *
bf_describe_gate_indexes(const GateIndexes *indexes)
{
	const GateIndex *first = linitial(indexes->indexes);
	const char *name =
		quote_identifier(RelationGetRelationName(first->relation));
	int nothers = list_length(indexes->indexes) - 1;

	return nothers == 0 ? pstrdup(name)
						: psprintf("%s and %d more", name, nothers);
}
