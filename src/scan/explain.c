/*
 * explain.c
 *	  What EXPLAIN shows for BloomBuild and BloomScan.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "utils/ruleutils.h"

#include "scan/explain.h"
#include "scan/plan_nodes.h"
#include "scan/bloom_scan.h"
#include "scan/user_filter.h"

/* Prints one expression as it is, and several as a row. */
char *
bf_deparse_key(List *parts, Plan *plan, List *ancestors, ExplainState *es)
{
	List *context = set_deparse_context_plan(es->deparse_cxt, plan, ancestors);
	bool qualify = es->verbose || ((Scan *) plan)->scanrelid == 0;
	char *text = deparse_expression((Node *) parts, context, qualify, false);

	return list_length(parts) > 1 ? psprintf("(%s)", text) : text;
}

static List *
key_of(const ScanFilter *probe, const Scan *plan)
{
	List *parts = NIL;

	if (probe->key != NULL)
		return list_make1(probe->key);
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
	static const char *const form_names[] = {"unused", "bitmap", "bloom"};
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
		ScanFilter *probe = scan->probes[i];

		/* A range is part of the quals, and is counted with them. */
		if (probe->ops->is_qual)
			continue;
		shown = lappend(shown, &probe->statistics);
		keys = lappend(keys, bf_deparse_key(key_of(probe, (Scan *) plan), plan,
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
