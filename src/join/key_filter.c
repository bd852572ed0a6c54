/*
 * key_filter.c
 *	  A join's key set, as a scan applies it.
 */
#include "postgres.h"

#include "executor/executor.h"

#include "join/join.h"
#include "join/join_coder.h"
#include "join/key_filter.h"

/* What probing one row at a time costs on top, in the same unit. */
#define ROW_AT_A_TIME_COST 5

typedef struct KeySource
{
	BuildState *build; /* NULL if join filters are off */
	int key_mask;
	List *lower_joins; /* hash joins on the way up to the build's */
	const KeySet *set;
} KeySource;

/*
 * A lower join may fetch one row, find its build side empty, and stop.  The
 * scan must not search the whole table for that row.
 */
static bool
key_filter_prepare(ScanFilter *probe)
{
	KeySource *source = probe->source;
	ListCell *cell;

	foreach(cell, source->lower_joins)
	{
		if (((HashJoinState *) lfirst(cell))->hj_HashTable == NULL)
			return false;
	}
	source->set =
		source->build ? bf_build_result(source->build, source->key_mask) : NULL;
	return source->set != NULL;
}

static int
key_filter_look_up(ScanFilter *probe, uint64 *codes, int ncodes, uint16 *hits)
{
	const KeySet *set = ((KeySource *) probe->source)->set;

	probe->statistics.form = set->header.form;
	probe->statistics.max_size =
		Max(probe->statistics.max_size, set->header.size);
	return bf_keyset_probe(set, codes, ncodes, hits);
}

void
bf_add_key_filter(BloomScanState *scan, List *fields, BuildState *build,
				  const HashJoin *join, List *lower_joins)
{
	static const ScanFilterOps ops = {key_filter_prepare, key_filter_look_up};
	bool reads_pages = scan->node.ss.ss_currentRelation != NULL;
	ScanFilter *probe = bf_new_probe(list_length(fields) - PROBE_FIRST_COLUMN,
									 scan->filter_context);
	KeySource *source = palloc(sizeof(KeySource));
	int nparts = 0;

	*source = (KeySource){bf_enable_join_filters ? build : NULL,
						  list_nth_int(fields, PROBE_KEY_MASK), lower_joins};
	probe->ops = &ops;
	probe->source = source;
	probe->is_row = probe->nparts > 1;
	probe->cost = reads_pages ? 0 : ROW_AT_A_TIME_COST;
	for (int key = 0; key < BF_MAX_JOIN_KEYS; key++)
	{
		ProbePart *part = &probe->parts[nparts];

		if (!(source->key_mask & (1 << key)))
			continue;
		bf_probe_use_column(part, scan->descriptor,
							list_nth_int(fields, PROBE_FIRST_COLUMN + nparts++),
							reads_pages);
		part->coder =
			bf_join_coder(list_nth_oid(join->hashoperators, key),
						  list_nth_oid(join->hashcollations, key), PROBE_SIDE);
		probe->cost += part->coder.cost;
	}
	bf_scan_add_filter(scan, probe);
}
