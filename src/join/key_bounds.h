/*
 * key_bounds.h
 *	  The values of one join key: all of them if few, or the least and greatest.
 *
 * A key set holds only codes, which say nothing of where in a table its keys
 * lie.  Bounds are kept beside it for the scans that can skip by them.
 */
#ifndef BF_KEY_BOUNDS_H
#define BF_KEY_BOUNDS_H

#include "lib/stringinfo.h"
#include "nodes/pg_list.h"
#include "utils/sortsupport.h"

/* Bounds only ever move down this list, as their budget runs out. */
typedef enum BoundsForm
{
	BOUNDS_LIST,  /* the values are every key */
	BOUNDS_RANGE, /* they are the least key and the greatest */
	BOUNDS_UNKNOWN
} BoundsForm;

typedef struct KeyBounds
{
	int key; /* its position among the source's equalities */
	BoundsForm form;
	Datum *values;
	int nvalues;

	MemoryContext context;
	List *prunings; /* private to partition_skip.c */

	/* The rest is private. */
	SortSupportData order;
	int16 type_length;
	bool is_by_value;
	bool needs_sorting;
	int capacity;
	int64 room;	  /* for more values, in bytes */
	int64 budget; /* for each form; see scan/costs.h */
	int64 spent;
} KeyBounds;

/* The B-tree family by which an equality's keys are ordered, or InvalidOid. */
extern Oid bf_family_of_bounds(List *equality);

/*
 * A list of empty KeyBounds in the given context: one for each equality whose
 * budget is not 0.  The budgets may be fewer than the equalities.
 */
extern List *bf_start_bounds(List *equalities, List *budgets,
							 MemoryContext context);

/* Of such a list, the bounds of a key that has a budget. */
extern KeyBounds *bf_bounds_of_key(List *all, int key);

/* The value is not NULL.  May leak into the current context. */
extern void bf_add_to_bounds(KeyBounds *bounds, Datum value);

/* Puts the values in order, without repeats. */
extern void bf_sort_bounds(KeyBounds *bounds);

/* These carry bounds to another process, which adds them to its own. */
extern void bf_export_bounds(const KeyBounds *bounds, StringInfo bytes);
extern void bf_import_bounds(KeyBounds *bounds, char *bytes, size_t size);

#endif /* BF_KEY_BOUNDS_H */
