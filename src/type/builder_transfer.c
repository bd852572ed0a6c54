/*
 * builder_transfer.c
 *	  Carries a builder from a partial aggregate to the final one.
 *
 * The bytes are the parameters and the key class, and then pieces that each
 * start with a PieceKind.  In a parallel query, what is large stays in the
 * worker's file, and a piece only says where.
 */
#include "postgres.h"

#include "libpq/pqformat.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "type/builder_transfer.h"
#include "type/key.h"
#include "type/value.h"

/* Leaves room in the tuple, which must be under 1 GB too. */
#define MAX_HASH_BYTES ((size_t) 1000 * 1000 * 1000)

/* Even if work_mem allows more, a file is the faster way. */
#define MAX_BYTES_IN_TUPLE ((size_t) 16 * 1024 * 1024)

typedef enum PieceKind
{
	PIECE_HASHES, /* little-endian, up to the end */
	PIECE_CELLS,  /* up to the end */
	PIECE_REPEATS,
	PIECE_RUNS_IN_FILE,
	PIECE_CELLS_IN_FILE
} PieceKind;

static bool
belongs_in_file(const Builder *builder, size_t size)
{
	const Spool *spool = builder->bag.spool;

	return spool != NULL && spool->is_shared &&
		   size > Min(spool->budget, MAX_BYTES_IN_TUPLE);
}

static void
begin_file_piece(StringInfo message, PieceKind kind, const Spool *spool)
{
	pq_sendbyte(message, kind);
	pq_sendint32(message, spool->name.tablespace);
	pq_sendint32(message, spool->name.pid);
	pq_sendint32(message, spool->name.number);
}

static File
receive_file(StringInfo message, Spool *spool)
{
	HandoffName name;

	name.tablespace = pq_getmsgint(message, 4);
	name.pid = (int32) pq_getmsgint(message, 4);
	name.number = pq_getmsgint(message, 4);
	return bf_spool_receive(spool, name);
}

static void
append_hashes(void *target, const uint64 *hashes, size_t nhashes)
{
	StringInfo message = target;
	size_t size = nhashes * sizeof(uint64);

	if (message->len + size > MAX_HASH_BYTES)
		ereport(
			ERROR,
			(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			 errmsg("too many keys to size a bloom filter partitionwise"),
			 errdetail("One partition can hand on at most %zu million keys.",
					   MAX_HASH_BYTES / sizeof(uint64) / 1000000),
			 errhint("Turn enable_partitionwise_aggregate off.")));
	enlargeStringInfo(message, (int) size);
	for (size_t i = 0; i < nhashes; i++)
		bf_store((uint8 *) message->data + message->len + i * sizeof(uint64),
				 sizeof(uint64), hashes[i]);
	message->len += (int) size;
}

static void
send_bag(StringInfo message, Builder *builder)
{
	HashBag *bag = &builder->bag;
	bool has_spilled = bf_bag_length(bag) > bag->count;

	if (bag->repeats != NULL)
	{
		pq_sendbyte(message, PIECE_REPEATS);
		bf_bag_send_repeats(bag, message);
	}
	if (belongs_in_file(builder,
						has_spilled ? SIZE_MAX : bag->count * sizeof(uint64)))
	{
		bf_bag_spill(bag);
		begin_file_piece(message, PIECE_RUNS_IN_FILE, bag->spool);
		bf_bag_send_runs(bag, message);
		return;
	}
	pq_sendbyte(message, PIECE_HASHES);
	if (has_spilled)
		bf_bag_visit_distinct(bag, append_hashes, message);
	else
		bf_bag_visit_all(bag, append_hashes, message);
}

static void
send_cells(StringInfo message, Builder *builder)
{
	BfFilter filter;

	bf_builder_result(builder, &filter);
	pq_sendbyte(message, PIECE_CELLS);
	pq_sendbytes(message, (const char *) filter.layers[0].cells,
				 (int) bf_cell_bytes(&filter));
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

	if (!bf_builder_has_cells(builder))
		send_bag(&message, builder);
	else if (!belongs_in_file(builder, builder->value != NULL
										   ? VARSIZE(builder->value)
										   : SIZE_MAX))
		send_cells(&message, builder);
	else
	{
		if (builder->value != NULL)
			bf_builder_park(builder);
		begin_file_piece(&message, PIECE_CELLS_IN_FILE, builder->bag.spool);
		pq_sendint64(&message, builder->own_part->offset);
		send_bag(&message, builder);
	}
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

static void
merge_hashes(Builder *builder, const uint8 *bytes, size_t size)
{
	for (size_t at = 0; at + sizeof(uint64) <= size; at += sizeof(uint64))
	{
		CHECK_FOR_INTERRUPTS();
		bf_builder_add(builder, bf_load(bytes + at, sizeof(uint64)));
	}
}

static void
merge_piece(Builder *builder, StringInfo message)
{
	PieceKind kind = pq_getmsgbyte(message);
	int rest = message->len - message->cursor;
	SpoolPlace part;

	switch (kind)
	{
		case PIECE_HASHES:
			merge_hashes(builder, (const uint8 *) pq_getmsgbytes(message, rest),
						 rest);
			break;
		case PIECE_CELLS:
			bf_builder_absorb(
				builder, (const uint8 *) pq_getmsgbytes(message, rest), rest);
			break;
		case PIECE_REPEATS:
			bf_bag_receive_repeats(&builder->bag, message);
			break;
		case PIECE_RUNS_IN_FILE:
			bf_bag_receive_runs(&builder->bag,
								receive_file(message, builder->bag.spool),
								message);
			break;
		case PIECE_CELLS_IN_FILE:
			part.file = receive_file(message, builder->bag.spool);
			part.offset = pq_getmsgint64(message);
			bf_builder_add_part(builder, part);
			break;
	}
}

void
bf_builder_merge(Builder *builder, const bytea *serialized)
{
	StringInfoData message;
	BfSignature signature;

	open_message(serialized, &message);
	signature.length = pq_getmsgint(&message, 2);
	signature.bytes =
		(const uint8 *) pq_getmsgbytes(&message, (int) signature.length);
	if (bf_signature_has_keys(signature))
		bf_adopt_key_class(&builder->signature, signature,
						   GetMemoryChunkContext(builder));
	while (message.cursor < message.len)
		merge_piece(builder, &message);
}
