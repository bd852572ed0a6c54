/*
 * key_compound.c
 *	  Hashes rows and arrays by folding the hashes of their parts.
 *
 * An anonymous record tells its columns only when a value arrives, and a named
 * type can be altered between two calls.  So a row's hasher binds itself to the
 * descriptor of each value, and those around it compose their classes anew.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "lib/stringinfo.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/arrayaccess.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/typcache.h"

#include "filter/hash.h"
#include "type/key_class.h"
#include "type/key_compound.h"

typedef struct RowHasher
{
	KeyHasher base;
	int depth;
	HasherMaker make_part;
	MemoryContext context; /* holds all that follows, and is reset to rebind */

	int nparts;
	KeyHasher **parts; /* NULL for a dropped column */
	bool parts_vary;
	StringInfoData signature;

	/* What the parts were made from, unless they come as separate values. */
	TupleDesc descriptor;
	TypeCacheEntry *named_type; /* NULL for an anonymous record */
	uint64 named_type_version;
	Datum *values;
	bool *isnull;
} RowHasher;

typedef struct ArrayHasher
{
	KeyHasher base;
	KeyHasher *element;
	int16 element_length;
	bool element_by_value;
	char element_alignment;
	StringInfoData signature;
} ArrayHasher;

static void
check_limits(bool within)
{
	if (!within)
		ereport(
			ERROR,
			(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			 errmsg("bloom filter key is too complex"),
			 errdetail(
				 "Rows and arrays can be nested %d deep, and their class can take %d bytes.",
				 BF_MAX_NESTING, BF_MAX_SIGNATURE)));
}

static void
report_unknown_class(void)
{
	ereport(
		ERROR,
		(errcode(ERRCODE_INDETERMINATE_DATATYPE),
		 errmsg("could not determine the class of a part of the key"),
		 errdetail(
			 "An anonymous row that is NULL, or an array without any, does not tell its columns."),
		 errhint("Cast the row to a named composite type.")));
}

static void
append_class(StringInfo signature, const KeyHasher *part)
{
	appendBinaryStringInfo(signature, (const char *) part->signature.bytes,
						   (int) part->signature.length);
	check_limits(signature->len <= BF_MAX_SIGNATURE);
}

static void
publish_class(KeyHasher *hasher, StringInfo signature)
{
	hasher->signature =
		(BfSignature){(uint8 *) signature->data, signature->len};
	check_limits(bf_signature_is_valid(hasher->signature));
}

static void
compose_row_class(RowHasher *row)
{
	resetStringInfo(&row->signature);
	appendStringInfoChar(&row->signature, BF_CLASS_ROW);
	for (int i = 0; i < row->nparts; i++)
	{
		if (row->parts[i] != NULL)
			append_class(&row->signature, row->parts[i]);
	}
	appendStringInfoChar(&row->signature, BF_CLASS_END);
	publish_class(&row->base, &row->signature);
}

/* A part whose type is InvalidOid is left out. */
static void
bind_parts(RowHasher *row, int nparts, const Oid *types, const Oid *collations)
{
	size_t length = 0;

	row->nparts = nparts;
	row->parts = palloc0(nparts * sizeof(KeyHasher *));
	row->parts_vary = false;
	row->base.anonymous = row->named_type == NULL;
	initStringInfo(&row->signature);
	for (int i = 0; i < nparts; i++)
	{
		if (!OidIsValid(types[i]))
			continue;
		row->parts[i] = row->make_part(types[i], collations[i], row->depth + 1);
		row->parts_vary |= row->parts[i]->varies;
		length += row->parts[i]->signature.length;
		check_limits(length <= BF_MAX_SIGNATURE);
	}

	/* Named types have no anonymous columns, but for bloomkey. */
	for (int i = 0; i < nparts; i++)
	{
		if (row->parts[i] != NULL && row->parts[i]->anonymous)
		{
			row->base.anonymous = true;
			return;
		}
	}
	compose_row_class(row);
}

static void
bind_row_type(RowHasher *row, Oid type, int32 typmod)
{
	MemoryContext caller = MemoryContextSwitchTo(row->context);
	TupleDesc descriptor;
	Oid *types;
	Oid *collations;

	/* Stays unbound if a column is refused. */
	row->descriptor = NULL;
	row->base.signature = bf_no_keys;
	MemoryContextReset(row->context);
	descriptor = lookup_rowtype_tupdesc_copy(type, typmod);
	row->named_type = NULL;
	if (type != RECORDOID)
	{
		row->named_type = lookup_type_cache(type, TYPECACHE_TUPDESC);
		row->named_type_version = row->named_type->tupDesc_identifier;
	}

	types = palloc(descriptor->natts * sizeof(Oid));
	collations = palloc(descriptor->natts * sizeof(Oid));
	for (int i = 0; i < descriptor->natts; i++)
	{
		Form_pg_attribute column = TupleDescAttr(descriptor, i);

		types[i] = column->attisdropped ? InvalidOid : column->atttypid;
		collations[i] = column->attcollation;
	}
	bind_parts(row, descriptor->natts, types, collations);
	row->values = palloc(descriptor->natts * sizeof(Datum));
	row->isnull = palloc(descriptor->natts * sizeof(bool));
	row->descriptor = descriptor;
	MemoryContextSwitchTo(caller);
}

static bool
is_bound_to(const RowHasher *row, Oid type, int32 typmod)
{
	if (row->descriptor == NULL || row->descriptor->tdtypeid != type)
		return false;
	if (row->named_type == NULL)
		return row->descriptor->tdtypmod == typmod;
	return row->named_type->tupDesc_identifier == row->named_type_version;
}

static inline uint64
fold_part(uint64 hash, KeyHasher *part, Datum value, bool isnull)
{
	return bf_hash_next_part(hash, isnull ? 0 : bf_key_hash(part, value),
							 isnull);
}

uint64
bf_hash_parts(KeyHasher *hasher, const Datum *values, const bool *isnull)
{
	RowHasher *row = (RowHasher *) hasher;
	uint64 hash = 0;

	for (int i = 0; i < row->nparts; i++)
	{
		if (row->parts[i] == NULL)
			continue;
		if (isnull[i] && row->parts[i]->anonymous)
			report_unknown_class();
		hash = fold_part(hash, row->parts[i], values[i], isnull[i]);
	}
	if (row->parts_vary)
		compose_row_class(row);
	return hash;
}

static uint64
hash_row(KeyHasher *hasher, Datum value)
{
	RowHasher *row = (RowHasher *) hasher;
	HeapTupleHeader header = DatumGetHeapTupleHeader(value);
	HeapTupleData tuple = {.t_len = HeapTupleHeaderGetDatumLength(header),
						   .t_data = header};
	Oid type = HeapTupleHeaderGetTypeId(header);
	int32 typmod = HeapTupleHeaderGetTypMod(header);

	if (unlikely(!is_bound_to(row, type, typmod)))
	{
		bool anonymous = hasher->anonymous;

		bind_row_type(row, type, typmod);
		hasher->anonymous |= anonymous;
	}
	heap_deform_tuple(&tuple, row->descriptor, row->values, row->isnull);
	return bf_hash_parts(hasher, row->values, row->isnull);
}

static RowHasher *
new_row(int depth, HasherMaker make_part)
{
	RowHasher *row = palloc0(sizeof(RowHasher));

	check_limits(depth < BF_MAX_NESTING);
	row->base = (KeyHasher){.hash = hash_row,
							.signature = bf_no_keys,
							.varies = true,
							.anonymous = true};
	row->depth = depth;
	row->make_part = make_part;
	return row;
}

KeyHasher *
bf_row_hasher(Oid type, int depth, HasherMaker make_part)
{
	RowHasher *row = new_row(depth, make_part);

	row->context = AllocSetContextCreate(CurrentMemoryContext, "bloom row key",
										 ALLOCSET_SMALL_SIZES);
	if (type != RECORDOID)
		bind_row_type(row, type, -1);
	return &row->base;
}

KeyHasher *
bf_separate_row_hasher(int nparts, const Oid *types, const Oid *collations,
					   HasherMaker make_part)
{
	RowHasher *row = new_row(0, make_part);

	bind_parts(row, nparts, types, collations);
	row->base.varies = row->parts_vary;
	return &row->base;
}

static void
compose_array_class(ArrayHasher *array)
{
	resetStringInfo(&array->signature);
	appendStringInfoChar(&array->signature, BF_CLASS_ARRAY);
	append_class(&array->signature, array->element);
	publish_class(&array->base, &array->signature);
}

/* Arrays are equal only if their bounds are, so those are parts too. */
static uint64
hash_array(KeyHasher *hasher, Datum value)
{
	ArrayHasher *array = (ArrayHasher *) hasher;
	AnyArrayType *elements = DatumGetAnyArrayP(value);
	int ndimensions = AARR_NDIM(elements);
	int nelements = ArrayGetNItems(ndimensions, AARR_DIMS(elements));
	uint64 hash = bf_hash_fold(0, ndimensions);
	bool class_is_fresh = false;
	array_iter iterator;

	for (int i = 0; i < ndimensions; i++)
	{
		hash = bf_hash_fold(hash, AARR_LBOUND(elements)[i]);
		hash = bf_hash_fold(hash, AARR_DIMS(elements)[i]);
	}
	array_iter_setup(&iterator, elements);
	for (int i = 0; i < nelements; i++)
	{
		bool isnull;
		Datum element =
			array_iter_next(&iterator, &isnull, i, array->element_length,
							array->element_by_value, array->element_alignment);

		CHECK_FOR_INTERRUPTS();
		hash = fold_part(hash, array->element, element, isnull);
		if (isnull || !hasher->varies)
			continue;
		if (class_is_fresh)
			bf_check_key_class((BfSignature){hasher->signature.bytes + 1,
											 hasher->signature.length - 1},
							   array->element->signature);
		else
			compose_array_class(array);
		class_is_fresh = true;
	}
	if (hasher->anonymous && !class_is_fresh)
		report_unknown_class();
	return hash;
}

KeyHasher *
bf_array_hasher(Oid element_type, Oid collation, int depth,
				HasherMaker make_part)
{
	ArrayHasher *array = palloc(sizeof(ArrayHasher));

	check_limits(depth < BF_MAX_NESTING);
	array->element = make_part(element_type, collation, depth + 1);
	array->base = (KeyHasher){hash_array, bf_no_keys, array->element->varies,
							  array->element->anonymous};
	get_typlenbyvalalign(element_type, &array->element_length,
						 &array->element_by_value, &array->element_alignment);
	initStringInfo(&array->signature);
	if (!array->base.anonymous)
		compose_array_class(array);
	return &array->base;
}
