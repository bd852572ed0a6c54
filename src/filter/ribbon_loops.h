/*
 * ribbon_loops.h
 *	  The kernels of ribbon layers, compiled once for each instruction set.
 */
#ifndef BF_RIBBON_LOOPS_H
#define BF_RIBBON_LOOPS_H

#include "filter/kernels.h"

/* An instruction set brings its own bf_column_results() for a group. */
typedef uint32_t (*BfGroupResults)(const BfRibbonTest *test,
								   const uint8_t *segments, int first);

/* So many columns are solved together, in registers. */
#define BF_SOLVED_COLUMNS 4

BF_INLINE void
bf_prefetch_segments(const BfRibbonTest *test, const uint8_t *cells)
{
	const uint8_t *segments = cells + test->offset;

	__builtin_prefetch(segments);
	__builtin_prefetch(segments + (size_t) test->ncolumns * 8);
	__builtin_prefetch(segments +
					   (size_t) (test->ncolumns + BF_COLUMN_GROUP) * 8 - 1);
}

/* In one pass, the chain of steps is too long for the CPU to overlap keys. */
BF_INLINE int
bf_ribbon_probe_loop(const BfLayer *layer, const uint64_t *hashes, int nhashes,
					 uint16_t *hits, BfGroupResults results)
{
	BfRibbon ribbon = bf_ribbon_of(layer);
	uint8_t *cells = layer->cells;
	bool is_large =
		bf_segment_offset(&ribbon, ribbon.nsegments) > BF_PREFETCH_ABOVE_BYTES;
	BfRibbonTest tests[BF_BATCH];

	for (int i = 0; i < nhashes; i++)
	{
		tests[i] =
			bf_ribbon_test(&ribbon, hashes[i], bf_fetch_from_memory, cells);
		if (is_large)
			bf_prefetch_segments(&tests[i], cells);
	}
	for (int first = 0; first < ribbon.ncolumns; first += BF_COLUMN_GROUP)
	{
		size_t nhits = 0;

		for (int i = 0; i < nhashes; i++)
		{
			uint16_t position = first == 0 ? (uint16_t) i : hits[i];
			const BfRibbonTest *test = &tests[position];

			hits[nhits] = position;
			nhits += bf_results_agree(
				test, results(test, cells + test->offset, first), first,
				BF_COLUMN_GROUP);
		}
		nhashes = (int) nhits;
	}
	return nhashes;
}

/*
 * Gaussian elimination, which leaves at most one equation starting at each
 * slot.  An equation that finds its slot taken is reduced by the one there, and
 * moves on.  Those steps depend on each other, so a pass takes one step for
 * each of many equations, without a branch.
 */
BF_INLINE bool
bf_eliminate_loop(BfEquation *band, BfEquation *moving, size_t nmoving)
{
	while (nmoving > 0)
	{
		size_t nleft = 0;

		for (size_t i = 0; i < nmoving; i++)
		{
			BfEquation own = moving[i];
			BfEquation *slot = &band[own.start];
			uint64_t is_taken = slot->coefficients & 1;
			uint64_t coefficients = own.coefficients ^ slot->coefficients;
			uint32_t fingerprint = own.fingerprint ^ slot->fingerprint;
			int shift;

			/* It follows from others, or contradicts them. */
			if (__builtin_expect(coefficients == 0, 0))
			{
				if (fingerprint != 0)
					return false;
				continue;
			}
			slot->coefficients |= own.coefficients & (is_taken - 1);
			slot->fingerprint |= own.fingerprint & (uint32_t) (is_taken - 1);
			shift = __builtin_ctzll(coefficients);
			moving[nleft] = (BfEquation){coefficients >> shift,
										 own.start + shift, fingerprint};
			nleft += is_taken;
		}
		nmoving = nleft;
	}
	return true;
}

/*
 * Solves from the shard's last slot back, and ORs the bits into the segments.
 * A slot without an equation gets zeroes, so the order of keys cannot matter.
 */
BF_INLINE void
bf_substitute_loop(const BfRibbon *ribbon, uint8_t *cells, BfShard shard,
				   const BfEquation *band)
{
	for (int first = 0; first < ribbon->ncolumns; first += BF_SOLVED_COLUMNS)
	{
		/* In each column, bit i is the solution at the slot in hand, plus i. */
		uint64_t solved[BF_SOLVED_COLUMNS] = {0};

		for (uint32_t left = shard.nslots; left > 0;)
		{
			uint32_t segment = (shard.first_slot + left - 1) / BF_RIBBON_WIDTH;
			uint32_t base = segment * BF_RIBBON_WIDTH;
			uint32_t stop =
				base > shard.first_slot ? base - shard.first_slot : 0;
			uint8_t *words = cells + bf_segment_offset(ribbon, segment);

			for (; left > stop; left--)
			{
				const BfEquation *equation = &band[left - 1];

#pragma GCC unroll 4
				for (int i = 0; i < BF_SOLVED_COLUMNS; i++)
					solved[i] = solved[i] << 1 |
								((__builtin_popcountll(solved[i] << 1 &
													   equation->coefficients) ^
								  equation->fingerprint >> (first + i)) &
								 1);
			}
			for (int i = 0; i < BF_SOLVED_COLUMNS &&
							first + i < bf_segment_columns(ribbon, segment);
				 i++)
			{
				uint8_t *word = words + (size_t) (first + i) * 8;

				bf_store(word, 8,
						 bf_load(word, 8) |
							 solved[i] << (shard.first_slot + stop - base));
			}
		}
	}
}

#endif /* BF_RIBBON_LOOPS_H */
