/*
 * io.c
 *	  Input and casts of the two filter types.
 */
#include "postgres.h"

#include "type/external.h"
#include "type/faults.h"
#include "type/parameters.h"
#include "type/value.h"

static const InputFault *
check_filter(const uint8 *bytes, size_t size, bool is_counting,
			 const InputFault *other_kind)
{
	BfFilter filter;
	BfStatus status = bf_validate(bytes, size, &filter);

	if (status != BF_OK)
		return bf_fault_of(status);
	return filter.is_counting == is_counting ? NULL : other_kind;
}

static const InputFault *
check_plain(const uint8 *bytes, size_t size)
{
	static const InputFault counting = {
		0, "The value is a counting filter.",
		"Read it as counting_bloomfilter, and cast that."};

	return check_filter(bytes, size, false, &counting);
}

static const InputFault *
check_counting(const uint8 *bytes, size_t size)
{
	static const InputFault plain = {
		0, "The value is a plain filter, which has no counts.",
		"Read it as bloomfilter."};

	return check_filter(bytes, size, true, &plain);
}

static const ExternalType plain_type = {"bloomfilter", check_plain};
static const ExternalType counting_type = {"counting_bloomfilter",
										   check_counting};

PG_FUNCTION_INFO_V1(bloomfilter_in);
Datum
bloomfilter_in(PG_FUNCTION_ARGS)
{
	return bf_input_text(fcinfo, &plain_type);
}

PG_FUNCTION_INFO_V1(bloomfilter_recv);
Datum
bloomfilter_recv(PG_FUNCTION_ARGS)
{
	return bf_input_message(fcinfo, &plain_type);
}

PG_FUNCTION_INFO_V1(bloomfilter_from_bytea);
Datum
bloomfilter_from_bytea(PG_FUNCTION_ARGS)
{
	return bf_input_bytea(fcinfo, &plain_type);
}

PG_FUNCTION_INFO_V1(bloomfilter_counting_in);
Datum
bloomfilter_counting_in(PG_FUNCTION_ARGS)
{
	return bf_input_text(fcinfo, &counting_type);
}

PG_FUNCTION_INFO_V1(bloomfilter_counting_recv);
Datum
bloomfilter_counting_recv(PG_FUNCTION_ARGS)
{
	return bf_input_message(fcinfo, &counting_type);
}

PG_FUNCTION_INFO_V1(bloomfilter_counting_from_bytea);
Datum
bloomfilter_counting_from_bytea(PG_FUNCTION_ARGS)
{
	return bf_input_bytea(fcinfo, &counting_type);
}

PG_FUNCTION_INFO_V1(bloomfilter_from_counting);
Datum
bloomfilter_from_counting(PG_FUNCTION_ARGS)
{
	BfFilter filter;

	bf_value_open(PG_GETARG_DATUM(0), &filter);
	bf_check_size(bf_drop_counts(&filter));
	PG_RETURN_BYTEA_P(bf_value_create(&filter));
}
