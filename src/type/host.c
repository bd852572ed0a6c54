/*
 * host.c
 *	  Gives the filter library the server's memory and interrupts.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "filter/host.h"

/* What the library leaves behind goes with the current memory context. */
static void *
resize_memory(void *memory, size_t size)
{
	return memory == NULL ? palloc_extended(size, MCXT_ALLOC_HUGE)
						  : repalloc_huge(memory, size);
}

static void
check_for_interrupts(void)
{
	CHECK_FOR_INTERRUPTS();
}

const BfHost bf_host = {resize_memory, pfree, check_for_interrupts};
