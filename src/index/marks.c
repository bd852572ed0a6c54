/*
 * marks.c
 *	  Sets a key's bits in the pages of an index, and logs them.
 *
 * The records are generic WAL, so recovery needs nothing of ours.  We put them
 * together ourselves, because GenericXLogFinish() finds the changed bytes by
 * copying and comparing whole pages, which would cost more than a B-tree's
 * whole insert.  A page's data in such a record is a series of fragments, which
 * applyPageRedo() in generic_xlog.c reads; index_recovery.pl checks on each
 * version that it still does.
 *
 * A key need not be set at one stroke, as its row is not visible until all of
 * it is.  Its pages share a record only to save time and WAL.
 */
#include "postgres.h"

#include "access/generic_xlog.h"
#include "access/xloginsert.h"
#include "miscadmin.h"

#include "index/marks.h"

#define MARKS_PER_RECORD MAX_GENERIC_XLOG_PAGES

/* The cells of one block that a key wants set. */
typedef struct Mark
{
	BlockPlace place;
	uint64 draw;
} Mark;

typedef struct __attribute__((packed)) Fragment
{
	OffsetNumber offset;
	OffsetNumber length; /* always 1 */
	uint8 byte;
} Fragment;

typedef struct PageChange
{
	Buffer buffer;
	int nfragments;
	Fragment fragments[MARKS_PER_RECORD * BF_MAX_CELLS_PER_BLOCK];
} PageChange;

static void
set_cells(PageChange *change, const Mark *mark, int ncells)
{
	uint8 *page = (uint8 *) BufferGetPage(change->buffer);

	for (int i = 0; i < ncells; i++)
	{
		uint32 cell = bf_cell(mark->draw, i);
		uint32 offset = mark->place.offset + cell / 8;
		uint8 before = page[offset];
		uint8 after = before | 1 << (cell % 8);

		page[offset] = after;
		change->fragments[change->nfragments] = (Fragment){offset, 1, after};
		change->nfragments += after != before;
	}
}

static void
log_changes(PageChange *const *changes, int nchanges)
{
	XLogRecPtr lsn;

	XLogBeginInsert();
	for (int i = 0; i < nchanges; i++)
	{
		XLogRegisterBuffer(i, changes[i]->buffer, REGBUF_STANDARD);
		XLogRegisterBufData(i, (char *) changes[i]->fragments,
							changes[i]->nfragments * (int) sizeof(Fragment));
	}
	lsn = XLogInsert(RM_GENERIC_ID, 0);
	for (int i = 0; i < nchanges; i++)
		PageSetLSN(BufferGetPage(changes[i]->buffer), lsn);
}

/* The marks ascend by page, so that two inserts cannot deadlock. */
static bool
apply_marks(Relation index, const BfLayer *layer, const Mark *marks, int nmarks)
{
	PageChange pages[MARKS_PER_RECORD];
	PageChange *page_of_mark[MARKS_PER_RECORD];
	PageChange *changed[MARKS_PER_RECORD];
	int npages = 0;
	int nchanged = 0;

	for (int i = 0; i < nmarks; i++)
	{
		if (i == 0 || marks[i].place.page != marks[i - 1].place.page)
		{
			pages[npages].buffer = bf_pin_place(index, marks[i].place);
			pages[npages++].nfragments = 0;
		}
		page_of_mark[i] = &pages[npages - 1];
	}
	for (int i = 0; i < npages; i++)
		bf_lock_page(index, pages[i].buffer, layer, BUFFER_LOCK_EXCLUSIVE);

	START_CRIT_SECTION();
	for (int i = 0; i < nmarks; i++)
		set_cells(page_of_mark[i], &marks[i], layer->cells_per_block);
	for (int i = 0; i < npages; i++)
	{
		if (pages[i].nfragments == 0)
			continue;
		MarkBufferDirty(pages[i].buffer);
		changed[nchanged++] = &pages[i];
	}
	if (nchanged > 0 && RelationNeedsWAL(index))
		log_changes(changed, nchanged);
	END_CRIT_SECTION();

	for (int i = 0; i < npages; i++)
		UnlockReleaseBuffer(pages[i].buffer);
	return nchanged > 0;
}

bool
bf_mark_key(Relation index, const BfLayer *layer, BlockNumber first_page,
			uint64 hash)
{
	uint64 draw = hash;
	bool was_clear = false;

	for (int left = layer->blocks_per_key; left > 0; left -= MARKS_PER_RECORD)
	{
		Mark marks[MARKS_PER_RECORD];
		int nmarks = Min(left, MARKS_PER_RECORD);

		for (int i = 0; i < nmarks; i++, draw = bf_next_draw(draw))
		{
			Mark mark = {bf_place_block(layer, first_page, draw), draw};
			int at = i;

			for (; at > 0 && marks[at - 1].place.page > mark.place.page; at--)
				marks[at] = marks[at - 1];
			marks[at] = mark;
		}
		was_clear |= apply_marks(index, layer, marks, nmarks);
	}
	return was_clear;
}
