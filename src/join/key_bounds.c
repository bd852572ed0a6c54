/*
 * key_bounds.c
 *	  The values of one join key: all of them if few, or the least and greatest.
 */
#include "postgres.h"

#include "access/stratnum.h"
#include "catalog/pg_proc.h"
#include "miscadmin.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"

#include "join/join_plan.h"
#include "join/key_bounds.h"
#include "scan/columns.h"
#include "scan/operators.h"

#define FIRST_CAPACITY 32

/* A list takes at most this share of work_mem, and is quick to sort. */
#define WORK_MEM_SHARE 4
#define MAX_LIST_BYTES ((int64) 16 * 1024 * 1024)

/* Comparing two values that fit a Datum, and any others. */
#define WORD_COMPARISON_COST 3
#define OTHER_COMPARISON_COST 20

/* Listing a value, and a share of what a consumer will do with it. */
#define NEW_VALUE_COST 20

static Oid
ordering_operator(Oid family, List *equality)
{
	Oid types[2];

	op_input_types(list_nth_oid(equality, EQUALITY_OPERATOR), &types[0],
				   &types[1]);
	return get_opfamily_member(family, types[1], types[1],
							   BTLessStrategyNumber);
}

Oid
bf_family_of_bounds(List *equality)
{
	Oid opno = list_nth_oid(equality, EQUALITY_OPERATOR);
	List *families = get_mergejoin_opfamilies(opno);
	Oid less;

	/* A comparison that depends on the time zone does not keep to one order. */
	if (families == NIL || op_volatile(opno) != PROVOLATILE_IMMUTABLE)
		return InvalidOid;
	less = ordering_operator(linitial_oid(families), equality);
	return OidIsValid(less) &&
				   bf_operator_cannot_fail(
					   less, list_nth_oid(equality, EQUALITY_COLLATION))
			   ? linitial_oid(families)
			   : InvalidOid;
}

static KeyBounds *
make_bounds(List *equality, int key, int budget)
{
	KeyBounds *bounds = palloc0(sizeof(KeyBounds));
	Oid less = ordering_operator(bf_family_of_bounds(equality), equality);
	Oid types[2];

	op_input_types(less, &types[0], &types[1]);
	get_typlenbyval(types[0], &bounds->type_length, &bounds->is_by_value);
	bounds->key = key;
	bounds->form = BOUNDS_LIST;
	bounds->context = CurrentMemoryContext;
	bounds->capacity = FIRST_CAPACITY;
	bounds->values = palloc(bounds->capacity * sizeof(Datum));
	bounds->room =
		Min((int64) work_mem * 1024 / WORK_MEM_SHARE, MAX_LIST_BYTES);
	bounds->budget = budget;
	bounds->order.ssup_cxt = CurrentMemoryContext;
	bounds->order.ssup_collation = list_nth_oid(equality, EQUALITY_COLLATION);
	PrepareSortSupportFromOrderingOp(less, &bounds->order);
	return bounds;
}

List *
bf_start_bounds(List *equalities, List *budgets, MemoryContext context)
{
	MemoryContext caller = MemoryContextSwitchTo(context);
	List *all = NIL;

	for (int key = 0; key < list_length(budgets); key++)
	{
		if (list_nth_int(budgets, key) > 0)
			all = lappend(all, make_bounds(list_nth(equalities, key), key,
										   list_nth_int(budgets, key)));
	}
	MemoryContextSwitchTo(caller);
	return all;
}

KeyBounds *
bf_bounds_of_key(List *all, int key)
{
	int index = 0;

	while (((KeyBounds *) list_nth(all, index))->key != key)
		index++;
	return list_nth(all, index);
}

static int
compare_values(const void *a, const void *b, void *argument)
{
	KeyBounds *bounds = argument;

	bounds->spent +=
		bounds->is_by_value ? WORD_COMPARISON_COST : OTHER_COMPARISON_COST;
	return bounds->order.comparator(*(const Datum *) a, *(const Datum *) b,
									&bounds->order);
}

static inline int
compare_with(KeyBounds *bounds, Datum value, int index)
{
	return compare_values(&value, &bounds->values[index], bounds);
}

static Datum
copy_value(const KeyBounds *bounds, Datum value)
{
	MemoryContext caller = MemoryContextSwitchTo(bounds->context);

	value = datumCopy(value, bounds->is_by_value, bounds->type_length);
	MemoryContextSwitchTo(caller);
	return value;
}

static int64
size_of_value(const KeyBounds *bounds, Datum value)
{
	/* The array may be half empty, and a copy has a header. */
	size_t size = 2 * sizeof(Datum);

	if (!bounds->is_by_value)
		size +=
			2 * sizeof(Datum) + datumGetSize(value, false, bounds->type_length);
	return (int64) size;
}

void
bf_sort_bounds(KeyBounds *bounds)
{
	int nkept = 1;

	if (!bounds->needs_sorting)
		return;
	bounds->needs_sorting = false;
	qsort_arg(bounds->values, bounds->nvalues, sizeof(Datum), compare_values,
			  bounds);
	for (int i = 1; i < bounds->nvalues; i++)
	{
		Datum value = bounds->values[i];

		if (compare_with(bounds, value, nkept - 1) != 0)
		{
			bounds->values[nkept++] = value;
			continue;
		}
		bounds->room += size_of_value(bounds, value);
		if (!bounds->is_by_value)
			pfree(DatumGetPointer(value));
	}
	bounds->nvalues = nkept;
}

/* A full list is first rid of its repeats, and grows only if most remain. */
static void
add_to_list(KeyBounds *bounds, Datum value)
{
	int outcome;

	if (bounds->nvalues == bounds->capacity)
	{
		bf_sort_bounds(bounds);
		if (bounds->nvalues > bounds->capacity / 2)
		{
			bounds->capacity *= 2;
			bounds->values =
				repalloc(bounds->values, bounds->capacity * sizeof(Datum));
		}
	}
	outcome = bounds->nvalues > 0
				  ? compare_with(bounds, value, bounds->nvalues - 1)
				  : 1;
	if (outcome == 0)
		return;
	bounds->needs_sorting |= outcome < 0;
	bounds->values[bounds->nvalues++] = copy_value(bounds, value);
	bounds->spent += NEW_VALUE_COST;
	bounds->room -= size_of_value(bounds, value);
}

static void
become_range(KeyBounds *bounds)
{
	Assert(bounds->form == BOUNDS_LIST && bounds->nvalues > 0);
	bf_sort_bounds(bounds);

	/* A copy, since either end may be freed, and they may be one value. */
	bounds->values[1] = copy_value(bounds, bounds->values[bounds->nvalues - 1]);
	bounds->nvalues = 2;
	bounds->form = BOUNDS_RANGE;
	bounds->spent = 0;
}

static void
widen_range(KeyBounds *bounds, Datum value)
{
	int end;

	if (compare_with(bounds, value, 1) > 0)
		end = 1;
	else if (compare_with(bounds, value, 0) < 0)
		end = 0;
	else
		return;
	if (!bounds->is_by_value)
		pfree(DatumGetPointer(bounds->values[end]));
	bounds->values[end] = copy_value(bounds, value);
}

void
bf_add_to_bounds(KeyBounds *bounds, Datum value)
{
	if (bounds->type_length == -1 && bf_is_toasted(value))
		bounds->form = BOUNDS_UNKNOWN;
	if (bounds->form == BOUNDS_LIST)
	{
		add_to_list(bounds, value);
		if (bounds->room < 0 || bounds->spent > bounds->budget)
			become_range(bounds);
	}
	else if (bounds->form == BOUNDS_RANGE)
	{
		widen_range(bounds, value);
		if (bounds->spent > bounds->budget)
			bounds->form = BOUNDS_UNKNOWN;
	}
}

/* A byte for the form, and then the values. */
void
bf_export_bounds(const KeyBounds *bounds, StringInfo bytes)
{
	appendStringInfoChar(bytes, (char) bounds->form);
	for (int i = 0; i < bounds->nvalues; i++)
	{
		int size = (int) datumEstimateSpace(
			bounds->values[i], false, bounds->is_by_value, bounds->type_length);
		char *end;

		enlargeStringInfo(bytes, size);
		end = bytes->data + bytes->len;
		datumSerialize(bounds->values[i], false, bounds->is_by_value,
					   bounds->type_length, &end);
		bytes->len += size;
	}
}

void
bf_import_bounds(KeyBounds *bounds, char *bytes, size_t size)
{
	BoundsForm form = (BoundsForm) bytes[0];

	for (char *next = bytes + 1; next < bytes + size;)
	{
		bool isnull;
		Datum value = datumRestore(&next, &isnull);

		bf_add_to_bounds(bounds, value);
		if (!bounds->is_by_value)
			pfree(DatumGetPointer(value));
	}
	if (form == BOUNDS_RANGE && bounds->form == BOUNDS_LIST)
		become_range(bounds);
	bounds->form = Max(bounds->form, form);
}
