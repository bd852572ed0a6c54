/*
 * explain.c
 *	  What EXPLAIN shows for BloomBuild and BloomScan.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "utils/ruleutils.h"

#include "join/explain.h"
#include "join/join.h"
#include "join/scan.h"
#include "join/written.h"

/* Prints one expression as it is, and several as a row. */
static char *
deparse_key(List *parts, Plan *plan, List *ancestors, ExplainState *es)
{
	List *context = set_deparse_context_plan(es->deparse_cxt, plan, ancestors);
	bool qualify = es->verbose || ((Scan *) plan)->scanrelid == 0;
	char *text = deparse_expression((Node *) parts, context, qualify, false);

	return list_length(parts) > 1 ? psprintf("(%s)", text) : text;
}

void
bf_explain_build(CustomScanState *node, List *ancestors, ExplainState *es)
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
		keys =
			lappend(keys, deparse_key(parts, &plan->scan.plan, ancestors, es));
	}
	ExplainPropertyList("Bloom Key", keys, es);
}

static List *
key_of(const Probe *probe, const Scan *plan)
{
	List *parts = NIL;

	if (probe->written != NULL)
		return list_make1(bf_written_key(probe));
	for (int i = 0; i < probe->nparts; i++)
		parts = lappend(parts,
						makeVar(plan->scanrelid ? plan->scanrelid : OUTER_VAR,
								probe->parts[i].column, UNKNOWNOID, -1,
								InvalidOid, 0));
	return parts;
}

static void
explain_probe(const char *key, const ProbeStatistics *statistics,
			  bool leader_only, ExplainState *es)
{
	static const char *const form_names[] = {[KEYSET_LIST] = "unused",
											 [KEYSET_BITMAP] = "bitmap",
											 [KEYSET_BLOOM] = "bloom"};
	const char *form = form_names[statistics->form];
	uint64 kilobytes = (statistics->max_size + 1023) / 1024;

	if (es->format == EXPLAIN_FORMAT_TEXT)
	{
		ExplainPropertyText(
			leader_only ? "Bloom Filter in Leader" : "Bloom Filter",
			psprintf("%s  Type: %s  Memory: " UINT64_FORMAT
					 "kB  Checked: " UINT64_FORMAT "  Removed: " UINT64_FORMAT
					 "  Switched Off: " UINT64_FORMAT,
					 key, form, kilobytes, statistics->nchecked,
					 statistics->nremoved, statistics->npauses),
			es);
		return;
	}
	ExplainOpenGroup("Bloom Filter", NULL, true, es);
	ExplainPropertyText("Key", key, es);
	ExplainPropertyBool("Leader Only", leader_only, es);
	ExplainPropertyText("Type", form, es);
	ExplainPropertyUInteger("Memory", "kB", kilobytes, es);
	ExplainPropertyUInteger("Checked", NULL, statistics->nchecked, es);
	ExplainPropertyUInteger("Removed", NULL, statistics->nremoved, es);
	ExplainPropertyUInteger("Switched Off", NULL, statistics->npauses, es);
	ExplainCloseGroup("Bloom Filter", NULL, true, es);
}

void
bf_explain_scan(CustomScanState *node, List *ancestors, ExplainState *es)
{
	BloomScanState *scan = (BloomScanState *) node;
	Instrumentation *counts = node->ss.ps.instrument;
	Plan *plan = node->ss.ps.plan;
	/* The server gives shared memory only to parallel-aware nodes. */
	bool leader_only =
		node->ss.ps.worker_instrument != NULL && !plan->parallel_aware;
	List *shown = NIL;
	List *keys = NIL;

	for (int i = 0; i < scan->nprobes; i++)
	{
		Probe *probe = scan->probes[i];

		/* A range is part of the quals, and is counted with them. */
		if (probe->range != NULL)
			continue;
		shown = lappend(shown, &probe->statistics);
		keys = lappend(keys, deparse_key(key_of(probe, (Scan *) plan), plan,
										 ancestors, es));
	}
	ExplainPropertyList("Bloom Key", keys, es);
	if (!es->analyze || counts == NULL)
		return;

	/* For each loop, like the server's own counts.  The details are totals. */
	ExplainPropertyFloat(
		"Rows Removed by Bloom Filter", NULL,
		counts->nloops > 0 ? counts->nfiltered2 / counts->nloops : 0, 0, es);
	ExplainOpenGroup("Bloom Filters", "Bloom Filters", false, es);
	for (int i = 0; i < list_length(shown); i++)
		explain_probe(list_nth(keys, i), list_nth(shown, i), leader_only, es);
	ExplainCloseGroup("Bloom Filters", "Bloom Filters", false, es);
}
