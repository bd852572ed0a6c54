/*
 * builder_transfer.c
 *	  Carries a builder from a parallel worker to the leader.
 *
 * The bytes are the parameters, the key class, and either the filter or the
 * distinct hashes.  Hashes are little-endian, like the filter.
 */
#include "postgres.h"

#include "libpq/pqformat.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "type/builder_transfer.h"
#include "type/key.h"
#include "type/value.h"

/* Leaves room in the worker's tuple, which must be under 1 GB too. */
#define MAX_HASH_BYTES ((size_t) 1000 * 1000 * 1000)

static void
append_hashes(void *target, const uint64 *hashes, size_t nhashes)
{
	StringInfo message = target;
	size_t size = nhashes * sizeof(uint64);

	if (message->len + size > MAX_HASH_BYTES)
		ereport(
			ERROR,
			(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			 errmsg("too many keys to size a bloom filter in parallel"),
			 errdetail("One process can hand on at most %zu million keys.",
					   MAX_HASH_BYTES / sizeof(uint64) / 1000000),
			 errhint(
				 "Give a capacity, as in bloom_agg(key, capacity, rate).")));
	enlargeStringInfo(message, (int) size);
	for (size_t i = 0; i < nhashes; i++)
		bf_store((uint8 *) message->data + message->len + i * sizeof(uint64),
				 sizeof(uint64), hashes[i]);
	message->len += (int) size;
}

bytea *
bf_builder_serialize(Builder *builder)
{
	StringInfoData message;

	pq_begintypsend(&message);
	pq_sendbyte(&message, builder->parameters.kind);
	pq_sendfloat8(&message, builder->parameters.capacity);
	pq_sendfloat8(&message, builder->parameters.rate);
	pq_sendint16(&message, builder->signature.length);
	pq_sendbytes(&message, (const char *) builder->signature.bytes,
				 (int) builder->signature.length);
	pq_sendbyte(&message, builder->value != NULL);
	if (builder->value != NULL)
	{
		BfFilter filter;
		bytea *value = bf_builder_result(builder, &filter);

		pq_sendbytes(&message, VARDATA(value),
					 (int) (VARSIZE(value) - VARHDRSZ));
	}
	else
		bf_bag_visit_distinct(&builder->bag, append_hashes, &message);
	return pq_endtypsend(&message);
}

static BuilderParameters
open_message(const bytea *serialized, StringInfo message)
{
	BuilderParameters parameters;

	*message = (StringInfoData){.data = (char *) VARDATA_ANY(serialized),
								.len = (int) VARSIZE_ANY_EXHDR(serialized)};
	parameters.kind = pq_getmsgbyte(message);
	parameters.capacity = pq_getmsgfloat8(message);
	parameters.rate = pq_getmsgfloat8(message);
	return parameters;
}

BuilderParameters
bf_serialized_parameters(const bytea *serialized)
{
	StringInfoData message;

	return open_message(serialized, &message);
}

void
bf_builder_merge(Builder *builder, const bytea *serialized)
{
	StringInfoData message;
	BfSignature signature;
	const uint8 *rest;
	size_t size;
	bool is_filter;

	open_message(serialized, &message);
	signature.length = pq_getmsgint(&message, 2);
	signature.bytes =
		(const uint8 *) pq_getmsgbytes(&message, (int) signature.length);
	if (bf_signature_has_keys(signature))
		bf_adopt_key_class(&builder->signature, signature,
						   GetMemoryChunkContext(builder));
	is_filter = pq_getmsgbyte(&message);
	size = message.len - message.cursor;
	rest = (const uint8 *) pq_getmsgbytes(&message, (int) size);

	if (is_filter)
	{
		BfFilter filter;
		BfStatus status = bf_read(rest, size, &filter);

		if (status != BF_OK)
			bf_report_damaged(status);
		bf_builder_absorb(builder, &filter);
		return;
	}
	for (size_t at = 0; at + sizeof(uint64) <= size; at += sizeof(uint64))
	{
		CHECK_FOR_INTERRUPTS();
		bf_builder_add(builder, bf_load(rest + at, sizeof(uint64)));
	}
}
