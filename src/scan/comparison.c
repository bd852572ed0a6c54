/*
 * comparison.c
 *	  Compares a batch's column with a value, a list or another column.
 *
 * A single value is treated as a list of one.  Integers and strings have loops
 * of their own; for any other type we call the operator's function.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "utils/array.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "filter/hash.h"
#include "scan/comparison.h"
#include "scan/costs.h"
#include "scan/operators.h"
#include "type/hasher.h"
#include "type/key_atoms.h"

#define INTEGER_COST 1
#define SEARCH_COST 3
#define CALL_COST 3

/* Up to this length, a list is quicker to run through than to hash. */
#define MAX_UNHASHED_ELEMENTS 4

/* Past this length, the calls for a list leave nothing for a batch to save. */
#define MAX_CALLED_ELEMENTS 16

/* A longer pattern could make LIKE run out of stack. */
#define MAX_PATTERN_SIZE 256

/* One value of the operand, in the form that the method needs. */
typedef struct Element
{
	Datum datum;
	int64 number;	   /* an integer's value, or a string's length */
	const char *bytes; /* a string's; otherwise NULL */
} Element;

static inline bool
elements_equal(Element a, Element b)
{
	return a.number == b.number &&
		   (a.bytes == NULL || memcmp(a.bytes, b.bytes, a.number) == 0);
}

static inline uint32
hash_element(Element element)
{
	return element.bytes == NULL ? bf_hash_word(element.number)
								 : bf_hash_bytes(element.bytes, element.number);
}

typedef struct ElementSlot
{
	Element element;
	char status;
} ElementSlot;

#define SH_PREFIX element_set
#define SH_ELEMENT_TYPE ElementSlot
#define SH_KEY_TYPE Element
#define SH_KEY element
#define SH_HASH_KEY(table, key) hash_element(key)
#define SH_EQUAL(table, a, b) elements_equal(a, b)
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

/* What the operand, once it is known, makes of the comparison. */
typedef enum Resolution
{
	RESOLVED_NOT_YET,
	RESOLVED_TEST,		/* compare each row with the elements */
	RESOLVED_KEEP_NONE, /* a NULL, or ANY of nothing */
	RESOLVED_KEEP_ALL,	/* ALL of nothing, which holds even for NULL */
	RESOLVED_DECLINE	/* the function might fail on it, or it is too long */
} Resolution;

struct Comparison
{
	ComparisonShape shape;
	Column *column;
	Column *other_column; /* or else there is an operand */
	Operand *operand;
	Resolution resolution;
	MemoryContext list_context; /* holds the elements, if they are a list's */
	bool was_restarted;
	int nelements;
	Element *elements;	   /* those that are not NULL */
	element_set_hash *set; /* the same, for a long IN list */
	FmgrInfo function;
};

/* Room for any varlena that had a short header, with a long one. */
typedef union UnpackedValue
{
	int32 header;
	char bytes[VARHDRSZ + VARATT_SHORT_MAX];
} UnpackedValue;

Comparison *
bf_comparison(const ComparisonShape *shape, RowLayout *layout,
			  List *earlier_quals, ExprContext *expression_context)
{
	Comparison *comparison = palloc0(sizeof(Comparison));

	comparison->shape = *shape;
	comparison->column = bf_column(layout, shape->column->varattno);
	if (IsA(shape->other, Var))
	{
		comparison->other_column =
			bf_column(layout, ((Var *) shape->other)->varattno);
		comparison->resolution = RESOLVED_TEST;
	}
	else
		comparison->operand =
			bf_operand(shape->other, earlier_quals, expression_context);
	if (shape->is_list)
		comparison->list_context = AllocSetContextCreate(
			CurrentMemoryContext, "BloomScan list", ALLOCSET_SMALL_SIZES);
	fmgr_info(shape->function, &comparison->function);
	return comparison;
}

static inline bool
calls_function(const Comparison *comparison)
{
	return comparison->shape.method == COMPARE_PATTERN ||
		   comparison->shape.method == COMPARE_BY_FUNCTION;
}

static inline Element
string_element(Datum value, ComparisonMethod method)
{
	Element element = {value, VARSIZE_ANY_EXHDR(DatumGetPointer(value)),
					   VARDATA_ANY(DatumGetPointer(value))};

	if (method == COMPARE_PADDED)
		element.number =
			(int64) bf_trimmed_length(element.bytes, element.number);
	return element;
}

/* LIKE fails if it comes to an escape character at the pattern's end. */
static bool
is_safe_pattern(Element pattern)
{
	return pattern.number <= MAX_PATTERN_SIZE &&
		   (pattern.number == 0 || pattern.bytes[pattern.number - 1] != '\\');
}

static element_set_hash *
make_element_set(const Element *elements, int nelements)
{
	element_set_hash *set =
		element_set_create(CurrentMemoryContext, 2 * nelements, NULL);
	bool found;

	for (int i = 0; i < nelements; i++)
	{
		CHECK_FOR_INTERRUPTS();
		element_set_insert(set, elements[i], &found);
	}
	return set;
}

/* Makes the elements of the operand's values, in the current context. */
static Resolution
resolve_values(Comparison *comparison, int16 type_length, const Datum *values,
			   const bool *isnull, int nvalues)
{
	ComparisonMethod method = comparison->shape.method;
	bool needs_all = comparison->shape.needs_all;

	if (calls_function(comparison) && nvalues > MAX_CALLED_ELEMENTS)
		return RESOLVED_DECLINE;
	comparison->elements =
		palloc_extended(nvalues * sizeof(Element), MCXT_ALLOC_HUGE);
	comparison->nelements = 0;
	for (int i = 0; i < nvalues; i++)
	{
		Element element = {values[i]};

		CHECK_FOR_INTERRUPTS();
		if (isnull[i] && needs_all)
			return RESOLVED_KEEP_NONE;
		if (isnull[i])
			continue;
		if (type_length == -1)
			element = string_element(
				PointerGetDatum(PG_DETOAST_DATUM(values[i])), method);
		if (method == COMPARE_INTEGERS)
			element.number = bf_integer_value(type_length, values[i]);
		if (method == COMPARE_PATTERN && !is_safe_pattern(element))
			return RESOLVED_DECLINE;
		comparison->elements[comparison->nelements++] = element;
	}
	if (comparison->nelements == 0)
		return needs_all ? RESOLVED_KEEP_ALL : RESOLVED_KEEP_NONE;
	comparison->set = NULL;
	if (!calls_function(comparison) &&
		comparison->nelements > MAX_UNHASHED_ELEMENTS)
		comparison->set =
			make_element_set(comparison->elements, comparison->nelements);
	return RESOLVED_TEST;
}

static Resolution
resolve_operand(Comparison *comparison)
{
	Operand *operand = comparison->operand;
	ArrayType *array;
	Datum *values;
	bool *isnull;
	int nvalues;
	int16 length;
	bool by_value;
	char alignment;

	if (operand->isnull)
		return RESOLVED_KEEP_NONE;
	if (!comparison->shape.is_list)
		return resolve_values(comparison,
							  get_typlen(exprType(comparison->shape.other)),
							  &operand->value, &operand->isnull, 1);

	array = DatumGetArrayTypeP(operand->value);
	get_typlenbyvalalign(ARR_ELEMTYPE(array), &length, &by_value, &alignment);
	deconstruct_array(array, ARR_ELEMTYPE(array), length, by_value, alignment,
					  &values, &isnull, &nvalues);
	return resolve_values(comparison, length, values, isnull, nvalues);
}

bool
bf_prepare_comparison(Comparison *comparison, Batch *batch,
					  OffsetNumber next_row)
{
	if (unlikely(comparison->resolution == RESOLVED_NOT_YET))
	{
		MemoryContext caller;

		if (!bf_evaluate_operand(comparison->operand, batch, next_row))
			return false;
		caller = MemoryContextSwitchTo(comparison->shape.is_list
										   ? comparison->list_context
										   : comparison->operand->context);
		comparison->resolution = resolve_operand(comparison);
		MemoryContextSwitchTo(caller);
	}
	return comparison->resolution != RESOLVED_DECLINE;
}

static void
forget_elements(Comparison *comparison)
{
	if (comparison->shape.is_list)
		MemoryContextReset(comparison->list_context);
	comparison->resolution = RESOLVED_NOT_YET;
}

void
bf_restart_comparison(Comparison *comparison, const Bitmapset *changed)
{
	comparison->was_restarted = true;
	if (comparison->operand == NULL)
		return;
	bf_restart_operand(comparison->operand, changed);
	if (!comparison->operand->is_known)
		forget_elements(comparison);
}

/* Or else each partition of a table would keep its own copy of a long list. */
void
bf_finish_comparison(Comparison *comparison)
{
	if (comparison->shape.is_list && !comparison->was_restarted)
		forget_elements(comparison);
}

static inline bool
integers_pass(int outcomes, int64 left, int64 right)
{
	return (outcomes >> ((left >= right) + (left > right))) & 1;
}

/*
 * The common case, without NULLs.  On the circle of unsigned integers, those
 * that pass any comparison form one arc, so one test serves for them all.
 */
static int
keep_integers_in_arc(int outcomes, int64 value, const int64 *integers,
					 OffsetNumber *rows, int nrows)
{
	uint64 nless = (uint64) value - (uint64) PG_INT64_MIN;
	uint64 ngreater = (uint64) PG_INT64_MAX - (uint64) value;
	uint64 first = (uint64) value + !(outcomes & OUTCOME_EQUAL);
	uint64 length = (outcomes & OUTCOME_GREATER ? ngreater : 0) +
					(outcomes & OUTCOME_LESS ? nless : 0);
	size_t nkept = 0;

	if (!(outcomes & OUTCOME_GREATER) && (outcomes & OUTCOME_LESS))
		first = (uint64) PG_INT64_MIN;

	/* From here it is one less than the length, which might not fit. */
	if (!(outcomes & OUTCOME_EQUAL) && length-- == 0)
		return 0;
	for (int i = 0; i < nrows; i++)
	{
		rows[nkept] = rows[i];
		nkept += (uint64) integers[i] - first <= length;
	}
	return (int) nkept;
}

static int
compare_integers(Comparison *comparison, Batch *batch, OffsetNumber *rows,
				 int nrows)
{
	int outcomes = comparison->shape.outcomes;
	ColumnValues left;
	ColumnValues right;
	size_t nkept = 0;

	bf_read_integers(comparison->column, batch, rows, nrows, &left);
	batch->test_cost += (int64) nrows * INTEGER_COST;
	if (comparison->other_column != NULL)
		bf_read_integers(comparison->other_column, batch, rows, nrows, &right);
	else if (!left.has_nulls)
		return keep_integers_in_arc(outcomes, comparison->elements[0].number,
									left.integers, rows, nrows);
	else
	{
		right.has_nulls = false;
		for (int i = 0; i < nrows; i++)
			right.integers[i] = comparison->elements[0].number;
	}

	for (int i = 0; i < nrows; i++)
	{
		rows[nkept] = rows[i];
		if (!bf_is_null(&left, i) && !bf_is_null(&right, i))
			nkept +=
				integers_pass(outcomes, left.integers[i], right.integers[i]);
	}
	return (int) nkept;
}

static inline bool
has_element(const Comparison *comparison, Element value)
{
	if (comparison->set != NULL)
		return element_set_lookup(comparison->set, value) != NULL;
	for (int i = 0; i < comparison->nelements; i++)
	{
		if (elements_equal(value, comparison->elements[i]))
			return true;
	}
	return false;
}

/* For =, <>, IN and NOT IN: keeps the rows that are found, or the others. */
static int
search_elements(Comparison *comparison, Batch *batch, OffsetNumber *rows,
				int nrows)
{
	ComparisonMethod method = comparison->shape.method;
	bool are_integers = method == COMPARE_INTEGERS;
	bool keeps_found = comparison->shape.outcomes == OUTCOME_EQUAL;
	ColumnValues values;
	int nkept = 0;

	(are_integers ? bf_read_integers : bf_read_column)(
		comparison->column, batch, rows, nrows, &values);
	batch->test_cost += (int64) nrows * SEARCH_COST *
						Min(comparison->nelements, MAX_UNHASHED_ELEMENTS);
	for (int i = 0; i < nrows; i++)
	{
		Element value = {0};

		if (bf_is_null(&values, i))
			continue;
		rows[nkept] = rows[i];
		if (are_integers)
			value.number = values.integers[i];
		else if (!bf_is_toasted(values.datums[i]))
			value = string_element(values.datums[i], method);
		else
		{
			batch->has_doubt = true;
			nkept++;
			continue;
		}
		nkept += keeps_found == has_element(comparison, value);
	}
	return nkept;
}

/*
 * Gets a column's value ready for a function, and counts the cost of its bytes.
 * Returns false if it is toasted.  A short varlena is given a long header here,
 * because numeric's functions would allocate memory to do so.
 */
static inline bool
unpack_value(const Column *column, Datum *value, UnpackedValue *room,
			 Batch *batch)
{
	const char *packed = DatumGetPointer(*value);
	size_t size;

	if (!bf_column_is_varlena(column))
		return true;
	if (bf_is_toasted(*value))
		return false;
	size = VARSIZE_ANY_EXHDR(packed);
	batch->test_cost += CALL_COST + size;
	if (VARATT_IS_SHORT(packed))
	{
		SET_VARSIZE(room, VARHDRSZ + size);
		memcpy(room->bytes + VARHDRSZ, VARDATA_SHORT(packed), size);
		*value = PointerGetDatum(room);
	}
	return true;
}

static inline bool
call_operator(Comparison *comparison, Datum value, Datum other)
{
	bool is_right = comparison->shape.column_is_right;

	return DatumGetBool(
		FunctionCall2Coll(&comparison->function, comparison->shape.collation,
						  is_right ? other : value, is_right ? value : other));
}

/* Does the value pass against any element, or all if that is needed? */
static inline bool
call_for_elements(Comparison *comparison, Datum value, Batch *batch)
{
	bool needs_all = comparison->shape.needs_all;

	for (int i = 0; i < comparison->nelements; i++)
	{
		batch->test_cost += CALL_COST;
		if (call_operator(comparison, value, comparison->elements[i].datum) !=
			needs_all)
			return !needs_all;
	}
	return needs_all;
}

static int
compare_by_function(Comparison *comparison, Batch *batch, OffsetNumber *rows,
					int nrows)
{
	Column *other_column = comparison->other_column;
	ColumnValues left;
	ColumnValues right;
	int nkept = 0;

	bf_read_column(comparison->column, batch, rows, nrows, &left);
	right.has_nulls = false;
	if (other_column != NULL)
	{
		bf_read_column(other_column, batch, rows, nrows, &right);
		batch->test_cost += (int64) nrows * CALL_COST;
	}
	for (int i = 0; i < nrows; i++)
	{
		UnpackedValue rooms[2];
		bool is_kept = true;

		CHECK_FOR_INTERRUPTS();
		if (bf_is_null(&left, i) || bf_is_null(&right, i))
			continue;
		if (!unpack_value(comparison->column, &left.datums[i], &rooms[0],
						  batch) ||
			(other_column != NULL &&
			 !unpack_value(other_column, &right.datums[i], &rooms[1], batch)))
			batch->has_doubt = true;
		else if (other_column != NULL)
			is_kept =
				call_operator(comparison, left.datums[i], right.datums[i]);
		else
			is_kept = call_for_elements(comparison, left.datums[i], batch);
		rows[nkept] = rows[i];
		nkept += is_kept;
	}
	return nkept;
}

int
bf_test_comparison(Comparison *comparison, Batch *batch, OffsetNumber *rows,
				   int nrows)
{
	ComparisonMethod method = comparison->shape.method;

	if (comparison->resolution == RESOLVED_KEEP_NONE)
		return 0;
	if (comparison->resolution == RESOLVED_KEEP_ALL)
		return nrows;

	Assert(comparison->resolution == RESOLVED_TEST);
	if (calls_function(comparison))
		return compare_by_function(comparison, batch, rows, nrows);
	if (method == COMPARE_INTEGERS && comparison->nelements <= 1)
		return compare_integers(comparison, batch, rows, nrows);
	return search_elements(comparison, batch, rows, nrows);
}
