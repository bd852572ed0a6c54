/*
 * export.c
 *	  bloom_index_filter().
 *
 * An index's filter is a copy of its cells, and a partitioned index's is the
 * union of its partitions'.  If that would pass the limits of a filter, one is
 * built from the rows instead.
 */
#include "postgres.h"

#include "access/table.h"
#include "executor/executor.h"
#include "utils/memutils.h"

#include "filter/combine.h"
#include "index/access.h"
#include "index/index_build.h"
#include "index/options.h"
#include "index/pages.h"
#include "index/situation.h"
#include "type/key_class.h"
#include "type/value.h"

/* "key <@ bloom_index_filter(...)" calls for each row, and gets one copy. */
typedef struct ExportSite
{
	Situation situation; /* zeroed unless there is a value */
	MemoryContext context;
	bytea *value;
} ExportSite;

/* Makes a value of the index as it is now, and a view of that. */
static bytea *
copy_index(Oid index_id, BfFilter *filter)
{
	Relation index = index_open(index_id, NoLock);
	IndexShape shape = {0};
	bytea *value;

	bf_read_shape(index, &shape, CurrentMemoryContext);
	*filter = shape.filter;
	value = bf_value_create(filter);
	for (int i = 0; i < filter->nlayers; i++)
		bf_read_cells(index, &filter->layers[i], bf_first_page(filter, i),
					  filter->layers[i].nblocks, filter->layers[i].cells);
	index_close(index, NoLock);

	/*
	 * Only a filter that has keys names a class.  The first key may have come
	 * since the shape was read, but then the caller cannot see its row.
	 */
	if (bf_is_blank(filter) || !bf_signature_has_keys(filter->signature))
	{
		bf_init(filter, BF_KIND_BITS, filter->rate);
		value = bf_value_create(filter);
	}
	return value;
}

/* Returns NULL if the union would be too large, or have too many layers. */
static bytea *
unite_indexes(List *indexes, double rate_without_any)
{
	MemoryContext parts = AllocSetContextCreate(
		CurrentMemoryContext, "bloomfilter parts", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(parts);
	BfStatus status = BF_OK;
	BfFilter united;
	bytea *value;

	bf_init(&united, BF_KIND_BITS, rate_without_any);
	for (int i = 0; i < list_length(indexes) && status == BF_OK; i++)
	{
		BfFilter part;

		copy_index(list_nth_oid(indexes, i), &part);
		if (bf_signature_has_keys(part.signature))
			bf_check_key_class(united.signature, part.signature);
		status = bf_unite(&united, &part);
	}
	MemoryContextSwitchTo(caller);
	value = status == BF_OK ? bf_value_create(&united) : NULL;
	MemoryContextDelete(parts);
	return value;
}

static bytea *
build_from_rows(List *indexes, double rate)
{
	EState *estate = CreateExecutorState();
	Builder *builder = bf_builder_create(
		estate->es_query_cxt, (BuilderParameters){BF_KIND_BITS, 0, rate},
		bf_spool_create(estate, work_mem));
	BfFilter filter;
	bytea *value;
	ListCell *cell;

	foreach(cell, indexes)
	{
		Relation index = index_open(lfirst_oid(cell), NoLock);
		Relation table = table_open(index->rd_index->indrelid, NoLock);

		bf_collect_visible_keys(table, index, GetActiveSnapshot(), builder);
		table_close(table, NoLock);
		index_close(index, NoLock);
	}
	value = bf_builder_result(builder, &filter);
	FreeExecutorState(estate);
	return value;
}

static bytea *
export_index(Oid index_id)
{
	List *leaves = bf_acquire_index(index_id, GetActiveSnapshot());
	Relation index = index_open(index_id, NoLock);
	double rate = bf_option_rate(index);
	BfFilter filter;
	bytea *value;

	index_close(index, NoLock);
	value = list_length(leaves) == 1 ? copy_index(linitial_oid(leaves), &filter)
									 : unite_indexes(leaves, rate);
	return value != NULL ? value : build_from_rows(leaves, rate);
}

PG_FUNCTION_INFO_V1(bloomfilter_index_filter);
Datum
bloomfilter_index_filter(PG_FUNCTION_ARGS)
{
	FmgrInfo *call = fcinfo->flinfo;
	ExportSite *site = call->fn_extra;
	Situation now = bf_current_situation(PG_GETARG_OID(0));

	if (site == NULL)
	{
		site = MemoryContextAllocZero(call->fn_mcxt, sizeof(ExportSite));
		site->context = AllocSetContextCreate(
			call->fn_mcxt, "bloomfilter export", ALLOCSET_DEFAULT_SIZES);
		call->fn_extra = site;
	}
	if (!bf_is_same_situation(&now, &site->situation))
	{
		MemoryContext caller = MemoryContextSwitchTo(site->context);

		site->situation = (Situation){0};
		MemoryContextReset(site->context);
		site->value = export_index(now.index);
		site->situation = now;
		MemoryContextSwitchTo(caller);
	}
	PG_RETURN_BYTEA_P(site->value);
}
