/*
 * key_spans.c
 *	  Restates a key's bounds as the stretches of a column that can match.
 */
#include "postgres.h"

#include <limits.h>

#include "access/stratnum.h"
#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "utils/date.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"

#include "join/join_plan.h"
#include "join/key_spans.h"
#include "scan/calendar_key.h"
#include "scan/plan_nodes.h"
#include "type/hasher.h"

/* No change of the clocks has been by more than a day. */
#define CLOCK_CHANGE_SECONDS ((pg_time_t) 2 * SECS_PER_DAY)

Oid
bf_time_type_of_key(Node *key)
{
	if (!IsA(key, FuncExpr))
		return InvalidOid;
	return ((FuncExpr *) key)->funcid == F_DATE_TIMESTAMP	  ? TIMESTAMPOID
		   : ((FuncExpr *) key)->funcid == F_DATE_TIMESTAMPTZ ? TIMESTAMPTZOID
															  : InvalidOid;
}

Var *
bf_spanned_column(Node *key)
{
	return bf_as_column(OidIsValid(bf_time_type_of_key(key))
							? linitial(((FuncExpr *) key)->args)
							: key);
}

bool
bf_find_span_operators(List *equality, Oid time_type, SpanOperators *operators)
{
	Oid opno = list_nth_oid(equality, EQUALITY_OPERATOR);
	Oid family = bf_family_of_bounds(equality);
	Oid left = time_type;
	Oid right = time_type;

	if (!OidIsValid(time_type))
		op_input_types(opno, &left, &right);
	else if (get_opcode(opno) != F_DATE_EQ || !FLOAT8PASSBYVAL)
		return false;
	*operators = (SpanOperators){
		get_opfamily_member(family, left, right, BTEqualStrategyNumber),
		get_opfamily_member(family, left, right, BTGreaterEqualStrategyNumber),
		get_opfamily_member(family, left, right, BTLessEqualStrategyNumber),
		list_nth_oid(equality, EQUALITY_COLLATION)};
	return OidIsValid(operators->at_least) && OidIsValid(operators->at_most);
}

/*
 * The earliest or the latest moment at which the session's clocks could show
 * this time.  They differ only near a change of the clocks.
 */
static TimestampTz
moment_of_local_time(Timestamp local, bool is_latest)
{
	pg_time_t middle =
		timestamptz_to_time_t(timestamp2timestamptz_opt_overflow(local, NULL));
	pg_time_t time = middle - CLOCK_CHANGE_SECONDS;
	long extreme = is_latest ? LONG_MAX : LONG_MIN;
	int has_boundary;

	do
	{
		pg_time_t boundary;
		long offset;
		long next_offset;
		int is_dst;

		has_boundary =
			pg_next_dst_boundary(&time, &offset, &is_dst, &boundary,
								 &next_offset, &is_dst, session_timezone);
		if (has_boundary < 0)
			return is_latest ? DT_NOEND : DT_NOBEGIN;
		extreme = is_latest ? Min(extreme, offset) : Max(extreme, offset);
		time = boundary;
	} while (has_boundary && time <= middle + CLOCK_CHANGE_SECONDS);
	return local - extreme * USECS_PER_SEC;
}

/* The first or the last time of a day, or else one that is further out. */
static Datum
end_of_day(DateADT day, Oid time_type, bool is_last)
{
	Timestamp midnight;

	if (day < -BF_MAX_DAYS_FROM_EPOCH || day > BF_MAX_DAYS_FROM_EPOCH)
		return TimestampGetDatum(is_last ? DT_NOEND : DT_NOBEGIN);
	midnight = (day + is_last) * USECS_PER_DAY;
	if (time_type == TIMESTAMPTZOID)
		midnight = moment_of_local_time(midnight, is_last);
	return TimestampGetDatum(midnight - (is_last && midnight != DT_NOEND));
}

bool
bf_key_spans(KeyBounds *bounds, Oid time_type, KeySpans *spans)
{
	bool is_range = bounds->form == BOUNDS_RANGE;
	KeySpans keys;

	if (bounds->form == BOUNDS_UNKNOWN)
		return false;
	bf_sort_bounds(bounds);
	keys = (KeySpans){is_range ? 1 : bounds->nvalues, bounds->values,
					  bounds->values + is_range,
					  bounds->is_by_value ? bounds->type_length : 0};
	*spans = keys;
	if (!OidIsValid(time_type))
		return true;

	spans->lows = palloc(keys.count * sizeof(Datum));
	spans->highs = palloc(keys.count * sizeof(Datum));
	spans->word_length = sizeof(Timestamp);
	for (int i = 0; i < keys.count; i++)
	{
		spans->lows[i] =
			end_of_day(DatumGetDateADT(keys.lows[i]), time_type, false);
		spans->highs[i] =
			end_of_day(DatumGetDateADT(keys.highs[i]), time_type, true);
	}
	return true;
}

/*
 * This is nonsense for a type that is no integer, but then it only chooses a
 * worse place to join spans.
 */
static double
distance(const KeySpans *spans, Datum from, Datum to)
{
	return spans->word_length < 2
			   ? 0
			   : (double) bf_integer_value(spans->word_length, to) -
					 (double) bf_integer_value(spans->word_length, from);
}

KeySpans
bf_join_spans(const KeySpans *spans, int most)
{
	KeySpans joined = {0, palloc(most * sizeof(Datum)),
					   palloc(most * sizeof(Datum)), spans->word_length};
	double whole;
	double least_gap;

	Assert(most > 0 && spans->count > 0);
	if (spans->word_length == 0 && spans->count <= most)
		return *spans;
	whole = distance(spans, spans->lows[0], spans->highs[spans->count - 1]);
	least_gap = Max(whole / most, 1);
	for (int i = 0; i < spans->count; i++)
	{
		if (i == 0 ||
			(joined.count < most &&
			 distance(spans, spans->highs[i - 1], spans->lows[i]) > least_gap))
			joined.lows[joined.count++] = spans->lows[i];
		joined.highs[joined.count - 1] = spans->highs[i];
	}
	return joined;
}
