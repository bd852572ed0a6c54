/*
 * insert.c
 *	  Adds the key of a new row to an index.
 *
 * A key that some layer seems to hold is there for good, and needs no write.
 * Any other goes to the last layer.  If a new layer comes meanwhile, the key is
 * merely in the one before.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "storage/predicate.h"
#include "utils/memutils.h"

#include "index/growth.h"
#include "index/index_key.h"
#include "index/index_reader.h"
#include "index/insert.h"
#include "index/marks.h"
#include "type/cut_names.h"
#include "type/key_class.h"

/*
 * A statement looks for a new layer after one row for so many blocks of the
 * last.  So it can overfill that by no more than about 0.005%.
 */
#define BLOCKS_PER_STALE_ROW 1024

uint64 bf_index_inserts;

/* Lasts for one statement. */
typedef struct Inserter
{
	KeyHasher *hasher;	 /* NULL if the index is outdated */
	IndexReader *reader; /* an old copy can only cause a needless write */
	uint32 nrows;		 /* since it last looked for a new layer */
	size_t budget;
	MemoryContext scratch;
} Inserter;

static Inserter *
get_inserter(Relation index, IndexInfo *info)
{
	Inserter *inserter = info->ii_AmCache;
	MemoryContext caller;

	if (inserter != NULL)
	{
		const BfFilter *filter = &inserter->reader->shape.filter;

		if (++inserter->nrows * BLOCKS_PER_STALE_ROW >
			filter->layers[filter->nlayers - 1].nblocks)
		{
			bf_refresh_layers(inserter->reader, index);
			inserter->nrows = 0;
		}
		return inserter;
	}
	caller = MemoryContextSwitchTo(info->ii_Context);
	inserter = palloc0(sizeof(Inserter));
	inserter->budget = get_hash_memory_limit();
	inserter->reader = bf_index_reader(index, &inserter->budget);
	if (!bf_is_outdated(index, &inserter->reader->shape))
		inserter->hasher = bf_index_hasher(index, NULL);
	inserter->scratch = AllocSetContextCreate(
		info->ii_Context, "bloomfilter insert", ALLOCSET_DEFAULT_SIZES);
	MemoryContextSwitchTo(caller);
	return info->ii_AmCache = inserter;
}

static void
add_hash(Relation index, IndexReader *reader, uint64 hash)
{
	const BfFilter *filter = &reader->shape.filter;
	int last = filter->nlayers - 1;

	if (!bf_layers_hold(reader, last, hash) &&
		bf_mark_key(index, &filter->layers[last], bf_first_page(filter, last),
					hash) &&
		bf_is_due_for_review(filter, hash))
		bf_review_last_layer(index, filter);
}

static void
add_key(Relation index, Inserter *inserter, uint64 hash)
{
	IndexReader *reader = inserter->reader;
	const BfSignature *held = &reader->shape.filter.signature;

	if (!bf_signature_has_keys(*held))
	{
		bf_record_key_class(index, inserter->hasher->signature);
		bf_refresh_layers(reader, index);
	}
	bf_check_key_class(*held, inserter->hasher->signature);
	add_hash(index, reader, hash);
	if (inserter->hasher->may_be_cut)
		add_hash(index, reader, BF_CUT_NAME_MARK);
}

bool
bf_index_insert(Relation index, Datum *values, bool *isnull, ItemPointer row,
				Relation table, IndexUniqueCheck uniqueness, bool is_unchanged,
				IndexInfo *info)
{
	Inserter *inserter = get_inserter(index, info);
	MemoryContext caller = MemoryContextSwitchTo(inserter->scratch);
	uint64 hash;

	bf_index_inserts++;
	if (inserter->hasher != NULL &&
		bf_hash_columns(inserter->hasher, info->ii_NumIndexAttrs, values,
						isnull, &hash) &&
		!bf_is_outdated(index, &inserter->reader->shape))
		add_key(index, inserter, hash);

	/*
	 * A reader takes its predicate lock and then looks at the bits.  Since we
	 * go in the other order, one of the two is sure to notice the other.
	 */
	CheckForSerializableConflictIn(index, NULL, InvalidBlockNumber);

	MemoryContextSwitchTo(caller);
	MemoryContextReset(inserter->scratch);
	return false;
}
