/*
 * timing.c
 *	  SQL functions that time a contender on runs of consecutive keys.
 *
 * A session has one filter: kernel_create() makes it and the others use it.
 */
#include "postgres.h"

#include "fmgr.h"
#include "miscadmin.h"
#include "portability/instr_time.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "filter/kernels.h"

#include "contender.h"

PG_MODULE_MAGIC;

PG_FUNCTION_INFO_V1(kernel_create);
PG_FUNCTION_INFO_V1(kernel_time);
PG_FUNCTION_INFO_V1(kernel_passed);

static const Contender *current;
static int64 passed;

static const Contender *
find_contender(const char *name)
{
	const Contender *all[] = {&bloomfilter_contender, &libbloom_contender,
							  &server_contender};

	for (size_t i = 0; i < lengthof(all); i++)
	{
		if (strcmp(all[i]->name, name) == 0)
			return all[i];
	}
	elog(ERROR, "there is no contender \"%s\"", name);
}

/* kernel_create(contender, keys, rate, bits, hashes) returns the bytes. */
Datum
kernel_create(PG_FUNCTION_ARGS)
{
	const Contender *contender =
		find_contender(text_to_cstring(PG_GETARG_TEXT_PP(0)));
	Wanted wanted = {PG_GETARG_INT64(1), PG_GETARG_FLOAT8(2),
					 PG_GETARG_INT64(3), PG_GETARG_INT32(4)};
	MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);
	int64 bytes;

	current = NULL;
	bytes = contender->create(&wanted);
	current = contender;
	MemoryContextSwitchTo(caller);
	PG_RETURN_INT64(bytes);
}

/* kernel_time(adding, first, count) adds or probes, and returns the seconds. */
Datum
kernel_time(PG_FUNCTION_ARGS)
{
	bool adding = PG_GETARG_BOOL(0);
	int64 next = PG_GETARG_INT64(1);
	int64 end = next + PG_GETARG_INT64(2);
	int64 keys[BF_BATCH];
	instr_time start;
	instr_time elapsed;

	if (current == NULL)
		elog(ERROR, "this session has no filter");
	passed = 0;
	INSTR_TIME_SET_CURRENT(start);
	while (next < end)
	{
		int count = (int) Min(end - next, BF_BATCH);

		CHECK_FOR_INTERRUPTS();
		for (int i = 0; i < count; i++)
			keys[i] = next++;
		if (adding)
			current->add(keys, count);
		else
			passed += current->probe(keys, count);
	}
	INSTR_TIME_SET_CURRENT(elapsed);
	INSTR_TIME_SUBTRACT(elapsed, start);
	PG_RETURN_FLOAT8(INSTR_TIME_GET_DOUBLE(elapsed));
}

/* kernel_passed() returns how many keys passed the last run of probes. */
Datum
kernel_passed(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT64(passed);
}
