/*
 * deferred_jit.h
 *	  Compiles a query's expressions only once enough rows have reached them.
 */
#ifndef BF_DEFERRED_JIT_H
#define BF_DEFERRED_JIT_H

#include "nodes/execnodes.h"

/* A share of a scan's rows is given in these parts. */
#define BF_SHARE_PARTS 10000

typedef struct DeferredJit
{
	int flags;		 /* that the planner chose; PGJIT_NONE if nothing is due */
	int break_even;	 /* the share of rows above which compiling pays */
	PlanState *root; /* of this process's plan, once it is known */
	uint64 nseen;
	uint64 nkept;
} DeferredJit;

extern void bf_review_jit(DeferredJit *jit);

/* Notes that the filters have kept so many of a batch's rows. */
static inline void
bf_count_for_jit(DeferredJit *jit, int nseen, int nkept)
{
	if (likely(jit->flags == 0))
		return;
	jit->nseen += nseen;
	jit->nkept += nkept;
	bf_review_jit(jit);
}

#endif /* BF_DEFERRED_JIT_H */
