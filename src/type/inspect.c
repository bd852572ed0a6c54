/*
 * inspect.c
 *	  Reports a filter's shape and estimates.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "funcapi.h"
#include "utils/builtins.h"

#include "filter/estimate.h"
#include "type/key.h"
#include "type/value.h"

enum InfoColumn
{
	INFO_KEY_TYPE,
	INFO_BYTES,
	INFO_BITS,
	INFO_HASHES,
	INFO_LAYERS,
	INFO_CAPACITY,
	INFO_TARGET_RATE,
	INFO_FILL,
	INFO_CARDINALITY,
	INFO_RATE,
	INFO_KIND, /* which version 1.0.0 of the function lacks */
	INFO_NCOLUMNS
};

PG_FUNCTION_INFO_V1(bloomfilter_cardinality);
Datum
bloomfilter_cardinality(PG_FUNCTION_ARGS)
{
	BfFilter filter;

	bf_value_open(PG_GETARG_DATUM(0), &filter);
	return bf_cardinality_datum(bf_estimate(&filter).nkeys, &fcinfo->isnull);
}

PG_FUNCTION_INFO_V1(bloomfilter_false_positive_rate);
Datum
bloomfilter_false_positive_rate(PG_FUNCTION_ARGS)
{
	BfFilter filter;

	bf_value_open(PG_GETARG_DATUM(0), &filter);
	PG_RETURN_FLOAT8(bf_estimate(&filter).rate);
}

/* The descriptor of the result, looked up once for a call site. */
static TupleDesc
info_descriptor(FunctionCallInfo fcinfo)
{
	if (fcinfo->flinfo->fn_extra == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);
		TupleDesc descriptor;

		if (get_call_result_type(fcinfo, NULL, &descriptor) !=
			TYPEFUNC_COMPOSITE)
			elog(ERROR, "return type must be a row type");
		fcinfo->flinfo->fn_extra = BlessTupleDesc(descriptor);
		MemoryContextSwitchTo(caller);
	}
	return fcinfo->flinfo->fn_extra;
}

/* As in "ribbon, bloom": each once, in the order of the layers. */
static const char *
name_kinds(const BfFilter *filter)
{
	const char *names = NULL;

	if (filter->nlayers == 0)
		return (filter->is_counting ? &bf_counters_ops : &bf_bits_ops)->name;
	for (int i = 0; i < filter->nlayers; i++)
	{
		const char *name = bf_ops(&filter->layers[i])->name;

		if (names == NULL)
			names = name;
		else if (strstr(names, name) == NULL)
			names = psprintf("%s, %s", names, name);
	}
	return names;
}

PG_FUNCTION_INFO_V1(bloomfilter_info);
Datum
bloomfilter_info(PG_FUNCTION_ARGS)
{
	Datum values[INFO_NCOLUMNS] = {0};
	bool isnull[INFO_NCOLUMNS] = {0};
	BfFilter filter;
	BfEstimate estimate;
	int64 capacity = 0;

	bf_value_open(PG_GETARG_DATUM(0), &filter);
	estimate = bf_estimate(&filter);
	for (int i = 0; i < filter.nlayers; i++)
		capacity += filter.layers[i].nkeys;

	isnull[INFO_KEY_TYPE] = !bf_signature_has_keys(filter.signature);
	if (!isnull[INFO_KEY_TYPE])
		values[INFO_KEY_TYPE] =
			CStringGetTextDatum(bf_key_class_name(filter.signature));
	values[INFO_BYTES] = Int64GetDatum(VARHDRSZ + bf_stored_size(&filter));
	values[INFO_BITS] = Int64GetDatum((int64) estimate.ncells);
	values[INFO_HASHES] = Int32GetDatum(estimate.nhashes);
	values[INFO_LAYERS] = Int32GetDatum(filter.nlayers);
	values[INFO_CAPACITY] = Int64GetDatum(capacity);
	isnull[INFO_CAPACITY] = capacity == 0 || bf_grows(&filter);
	values[INFO_TARGET_RATE] = Float8GetDatum(filter.rate);
	isnull[INFO_TARGET_RATE] = filter.rate == 0;
	values[INFO_FILL] = Float8GetDatum(estimate.fill);
	values[INFO_CARDINALITY] =
		bf_cardinality_datum(estimate.nkeys, &isnull[INFO_CARDINALITY]);
	values[INFO_RATE] = Float8GetDatum(estimate.rate);
	values[INFO_KIND] = CStringGetTextDatum(name_kinds(&filter));

	return HeapTupleGetDatum(
		heap_form_tuple(info_descriptor(fcinfo), values, isnull));
}
