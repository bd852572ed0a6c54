/*
 * quotient_edit.c
 *	  The operations that change a quotient layer, by writing it anew.
 *
 * Each goes through the blocks in order.  One that changes is unpacked, merged
 * with its changes and packed again; the others are copied.
 */
#include "filter/quotient_edit.h"

#include "filter/host.h"

typedef struct Editor
{
	BfLayer old; /* without cells if it is empty */
	BfQuotient quotient;
	BfStatus status;

	uint8_t *cells; /* the new ones */
	uint64_t room;
	uint64_t end;
	uint32_t ndone; /* blocks */

	BfEntries changes; /* for the block in hand, by fingerprint */
	BfEntries before;
	BfEntries after;
} Editor;

/*
 * A counting layer is at least as large as its capacity of keys would make it,
 * so that it keeps its size while it fills.  That allows a byte for rounding
 * each block, and one for each two keys that share a fingerprint.
 */
uint64_t
bf_quotient_size(const BfLayer *layer, uint64_t end)
{
	BfQuotient quotient = bf_quotient_of(layer);
	uint64_t capacity = layer->nkeys;
	uint64_t nshared = capacity * layer->keys_per_block >>
					   (BF_BUCKET_BITS + layer->remainder_bits + 1);
	uint64_t full = quotient.directory_size +
					(uint64_t) quotient.nblocks * (BF_EMPTY_BLOCK_SIZE + 1) +
					(capacity * (layer->remainder_bits + 1) + 7) / 8 + nshared;

	if (layer->kind == BF_KIND_QUOTIENT && end < full)
		end = full;
	return end + BF_QUOTIENT_PADDING;
}

static void
start_editing(Editor *editor, const BfLayer *layer)
{
	*editor = (Editor){.old = *layer, .quotient = bf_quotient_of(layer)};
	editor->end = editor->quotient.directory_size;
	editor->room = layer->nbytes;
	editor->cells = bf_host.resize(NULL, editor->room);
	bf_store(editor->cells, 4, 0);
}

/* For a layer of so many bytes.  Returns false if that is too large. */
static bool
make_room(Editor *editor, uint64_t size)
{
	if (size > BF_MAX_CELL_BYTES)
		editor->status = BF_TOO_LARGE;
	else if (size > editor->room)
	{
		editor->room = size + size / 2;
		editor->cells = bf_host.resize(editor->cells, editor->room);
	}
	return editor->status == BF_OK;
}

/* Returns where the next block goes, or NULL if the edit has failed. */
static uint8_t *
append_block(Editor *editor, size_t size)
{
	if (!make_room(editor, editor->end + size + BF_QUOTIENT_PADDING))
		return NULL;
	editor->end += size;
	editor->ndone++;
	bf_store(editor->cells + (size_t) editor->ndone * 4, 4,
			 editor->end - editor->quotient.directory_size -
				 (uint64_t) editor->ndone * BF_EMPTY_BLOCK_SIZE);
	return editor->cells + editor->end - size;
}

/* A damaged directory fails the edit, and gives an empty block. */
static const uint8_t *
find_block(Editor *editor, const BfLayer *layer, uint32_t number, size_t *size)
{
	static const uint8_t empty[BF_EMPTY_BLOCK_SIZE + BF_QUOTIENT_PADDING];
	BfQuotient quotient = editor->quotient;
	BfExtent extent;

	*size = BF_EMPTY_BLOCK_SIZE;
	if (layer->cells == NULL)
		return empty;
	quotient.size = layer->nbytes;
	extent =
		bf_block_extent(&quotient, number, bf_fetch_from_memory, layer->cells);
	if (extent.size == 0)
	{
		editor->status = BF_BAD_CELLS;
		return empty;
	}
	*size = extent.size;
	return layer->cells + extent.offset;
}

static void
unpack(Editor *editor, const BfLayer *layer, uint32_t number,
	   BfEntries *entries)
{
	size_t size;
	const uint8_t *block = find_block(editor, layer, number, &size);

	if (!bf_unpack_block(block, size, layer->remainder_bits, entries))
		editor->status = BF_BAD_CELLS;
}

static void
pack(Editor *editor, const BfEntries *entries)
{
	size_t size = bf_packed_size(entries, editor->quotient.remainder_bits);
	uint8_t *block = append_block(editor, size);

	if (block != NULL)
		bf_pack_block(entries, editor->quotient.remainder_bits, block, size);
}

static void
copy_blocks(Editor *editor, uint32_t stop)
{
	while (editor->ndone < stop && editor->status == BF_OK)
	{
		size_t size;
		const uint8_t *source =
			find_block(editor, &editor->old, editor->ndone, &size);
		uint8_t *block = append_block(editor, size);

		if (block != NULL)
			memcpy(block, source, size);
	}
}

/* Merges "before" and "changes" without a branch.  Equal ones stay apart. */
static void
interleave(Editor *editor)
{
	size_t length = editor->before.length + editor->changes.length;
	BfEntry *old =
		bf_entries_reserve(&editor->before, editor->before.length + 1);
	BfEntry *change =
		bf_entries_reserve(&editor->changes, editor->changes.length + 1);
	BfEntry *merged = bf_entries_reserve(&editor->after, length);

	old[editor->before.length].hash = UINT64_MAX;
	change[editor->changes.length].hash = UINT64_MAX;
	for (size_t i = 0; i < length; i++)
	{
		bool is_old = old->hash <= change->hash;

		merged[i] = *(is_old ? old : change);
		old += is_old;
		change += !is_old;
	}
	editor->after.length = length;
}

/*
 * Sums the counts of equal fingerprints, and drops those that come to nothing.
 * A count at the most has lost track, and stays.
 */
static void
sum_counts(Editor *editor)
{
	BfEntry *items = editor->after.items;
	BfEntry sum = {UINT64_MAX, 0};
	size_t nkept = 0;
	int64_t signs = 0;

	for (size_t i = 0; i < editor->after.length; i++)
	{
		BfEntry entry = items[i];
		bool is_same = entry.hash == sum.hash;
		int64_t before = sum.count & -(int64_t) is_same;

		items[nkept] = sum;
		nkept += !is_same & (sum.count != 0);
		sum = (BfEntry){entry.hash, before + entry.count};
		if (before == BF_QUOTIENT_MAX_COUNT ||
			sum.count > BF_QUOTIENT_MAX_COUNT)
			sum.count = BF_QUOTIENT_MAX_COUNT;
		signs |= sum.count;
	}
	items[nkept] = sum;
	editor->after.length = nkept + (sum.count != 0);
	if (signs < 0)
		editor->status = BF_KEY_IS_ABSENT;
}

static void
change_block(Editor *editor, uint32_t number)
{
	copy_blocks(editor, number);
	unpack(editor, &editor->old, number, &editor->before);
	if (editor->status != BF_OK)
		return;
	interleave(editor);
	sum_counts(editor);
	if (editor->status == BF_OK)
		pack(editor, &editor->after);
}

/* The result's descriptor is the given one, but for its size. */
static BfStatus
finish_editing(Editor *editor, BfLayer result, BfLayer *layer)
{
	uint64_t size;

	copy_blocks(editor, editor->quotient.nblocks);
	bf_entries_free(&editor->changes);
	bf_entries_free(&editor->before);
	bf_entries_free(&editor->after);
	size = bf_quotient_size(&result, editor->end);
	if (!make_room(editor, size))
	{
		bf_host.release(editor->cells);
		return editor->status;
	}
	memset(editor->cells + editor->end, 0, size - editor->end);
	result.nbytes = (uint32_t) size;
	result.cells = editor->cells;
	*layer = result;
	return BF_OK;
}

BfStatus
bf_quotient_fill(BfLayer *layer, BfStream *entries)
{
	Editor editor;

	start_editing(&editor, layer);
	while (editor.status == BF_OK)
	{
		BfEntries *changes = &editor.changes;
		uint32_t number =
			bf_take_part(entries, editor.quotient.nblocks, changes);

		if (number == editor.quotient.nblocks)
			break;
		for (size_t i = 0; i < changes->length; i++)
			changes->items[i].hash =
				bf_fingerprint(&editor.quotient, changes->items[i].hash);
		change_block(&editor, number);
	}
	return finish_editing(&editor, *layer, layer);
}

static BfStatus
change_counts(BfLayer *layer, const uint64_t *hashes, size_t nhashes,
			  int64_t count)
{
	BfSortedHashes sorted;
	BfStatus status;

	bf_start_sorted(&sorted, hashes, nhashes, count);
	status = bf_quotient_fill(layer, &sorted.stream);
	bf_end_sorted(&sorted);
	return status;
}

BfStatus
bf_quotient_add(BfLayer *layer, const uint64_t *hashes, size_t nhashes)
{
	return change_counts(layer, hashes, nhashes, 1);
}

BfStatus
bf_quotient_remove(BfLayer *layer, const uint64_t *hashes, size_t nhashes)
{
	return change_counts(layer, hashes, nhashes, -1);
}

BfStatus
bf_quotient_unite(BfLayer *into, const BfLayer *other)
{
	BfLayer result = *into;
	Editor editor;

	start_editing(&editor, into);
	for (uint32_t i = 0; i < editor.quotient.nblocks && editor.status == BF_OK;
		 i++)
	{
		bf_host.poll();
		unpack(&editor, other, i, &editor.changes);
		if (editor.changes.length > 0)
			change_block(&editor, i);
	}
	if (other->nkeys > result.nkeys)
		result.nkeys = other->nkeys;
	return finish_editing(&editor, result, into);
}

BfStatus
bf_quotient_drop_counts(BfLayer *layer)
{
	BfLayer result = *layer;
	Editor editor;

	start_editing(&editor, layer);
	for (uint32_t i = 0; i < editor.quotient.nblocks && editor.status == BF_OK;
		 i++)
	{
		bf_host.poll();
		unpack(&editor, layer, i, &editor.before);
		for (size_t at = 0; at < editor.before.length; at++)
			editor.before.items[at].count = 1;
		pack(&editor, &editor.before);
	}
	result.kind = BF_KIND_FINGERPRINTS;
	result.generation = BF_SEALED_GENERATION;
	return finish_editing(&editor, result, layer);
}
