/*
 * calendar_key.c
 *	  The shortcut to keys such as ts::date and date_trunc('month', ts).
 *
 * Such a key depends only on the local day on which a row falls.  So the server
 * computes it for the first row of each day, and we remember the answer.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "parser/scansup.h"
#include "utils/builtins.h"
#include "utils/date.h"
#include "utils/datetime.h"
#include "utils/fmgroids.h"

#include "scan/calendar_key.h"
#include "scan/key_shortcut.h"
#include "scan/plan_nodes.h"

/* The table of days starts small, and grows once if rows are not in order. */
#define FEW_DAYS 16
#define MANY_DAYS 4096

/* A day in UTC, which overlaps two local days. */
typedef struct Day
{
	int32 number;
	bool is_used;
	bool changes_offset; /* the clocks move, so nothing is remembered */
	bool is_known[2];
	int64 local_midnight; /* in microseconds from the day's start */
	Datum keys[2];		  /* before that, and from then on */
} Day;

typedef struct Calendar
{
	const pg_tz *zone;
	int ndays;
	int nmisses;
	Day days[FLEXIBLE_ARRAY_MEMBER];
} Calendar;

bool
bf_is_unit_of_whole_days(Node *argument)
{
	char *name;
	int unit;

	if (!IsA(argument, Const) || ((Const *) argument)->constisnull)
		return false;
	name = TextDatumGetCString(((Const *) argument)->constvalue);
	name = downcase_truncate_identifier(name, (int) strlen(name), false);
	return DecodeUnits(0, name, &unit) == UNITS &&
		   (unit == DTK_DAY || unit == DTK_WEEK || unit == DTK_MONTH ||
			unit == DTK_QUARTER || unit == DTK_YEAR);
}

/* Returns the date or time that the call takes, if it ignores the hour. */
static Node *
argument_of_daily_function(Node *expression)
{
	FuncExpr *call = (FuncExpr *) expression;

	if (!IsA(call, FuncExpr))
		return NULL;
	switch (call->funcid)
	{
		case F_DATE_TIMESTAMP:
		case F_DATE_TIMESTAMPTZ:
		case F_TIMESTAMP_DATE:
		case F_TIMESTAMPTZ_DATE:
			return linitial(call->args);
		case F_DATE_TRUNC_TEXT_TIMESTAMP:
		case F_DATE_TRUNC_TEXT_TIMESTAMPTZ:
			return bf_is_unit_of_whole_days(linitial(call->args))
					   ? lsecond(call->args)
					   : NULL;
		default:
			return NULL;
	}
}

static Var *
calendar_match(Node *expression)
{
	Node *argument = argument_of_daily_function(expression);

	/* A remembered key must not point into memory that is reset. */
	if (argument == NULL || !FLOAT8PASSBYVAL)
		return NULL;
	while (argument_of_daily_function(argument) != NULL)
		argument = argument_of_daily_function(argument);
	return bf_as_column(argument);
}

static Calendar *
start_calendar(KeyExpression *key, int ndays)
{
	Calendar *calendar =
		MemoryContextAllocZero(GetMemoryChunkContext(key),
							   offsetof(Calendar, days) + ndays * sizeof(Day));

	calendar->zone = session_timezone;
	calendar->ndays = ndays;
	if (key->memory != NULL)
		pfree(key->memory);
	return key->memory = calendar;
}

static Day
describe_day(int32 number, bool has_zone)
{
	Day day = {.number = number, .is_used = true};
	pg_time_t start = timestamptz_to_time_t(number * USECS_PER_DAY);
	pg_time_t boundary;
	long offset;
	long next_offset;
	int is_dst;
	int found;

	if (!has_zone)
		return day;
	found = pg_next_dst_boundary(&start, &offset, &is_dst, &boundary,
								 &next_offset, &is_dst, session_timezone);
	day.changes_offset =
		found < 0 || (found > 0 && boundary < start + SECS_PER_DAY);
	if (!day.changes_offset)
		day.local_midnight = (SECS_PER_DAY - offset % SECS_PER_DAY) %
							 SECS_PER_DAY * USECS_PER_SEC;
	return day;
}

static Day *
find_day(KeyExpression *key, int32 number)
{
	Calendar *calendar = key->memory;
	Day *day;

	if (unlikely(calendar == NULL || calendar->zone != session_timezone))
		calendar = start_calendar(key, FEW_DAYS);
	day = &calendar->days[number & (calendar->ndays - 1)];
	if (likely(day->is_used && day->number == number))
		return day;

	if (calendar->ndays == FEW_DAYS && ++calendar->nmisses > 8 * FEW_DAYS)
		day = &start_calendar(key, MANY_DAYS)->days[number & (MANY_DAYS - 1)];
	*day = describe_day(number, key->column_type == TIMESTAMPTZOID);
	return day;
}

static KeyState
calendar_convert(KeyExpression *key, Batch *batch, OffsetNumber row,
				 Datum *value)
{
	int64 number = DatumGetDateADT(*value);
	int64 time = 0;
	Day *day;
	bool is_late;

	if (key->column_type != DATEOID)
	{
		time = DatumGetTimestamp(*value) % USECS_PER_DAY;
		number = DatumGetTimestamp(*value) / USECS_PER_DAY - (time < 0);
		time += time < 0 ? USECS_PER_DAY : 0;
	}
	if (number < -BF_MAX_DAYS_FROM_EPOCH || number > BF_MAX_DAYS_FROM_EPOCH)
		return KEY_UNKNOWN;

	day = find_day(key, (int32) number);
	is_late = time >= day->local_midnight;
	if (unlikely(!day->is_known[is_late]))
	{
		bf_compute_key(key, batch, row, &day->keys[is_late]);
		day->is_known[is_late] = !day->changes_offset;
	}
	*value = day->keys[is_late];
	return KEY_KNOWN;
}

const KeyShortcut bf_calendar_shortcut = {calendar_match, calendar_convert, 5};
