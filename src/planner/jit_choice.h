/*
 * jit_choice.h
 *	  Decides whether JIT compilation waits for the filters' results.
 */
#ifndef BF_JIT_CHOICE_H
#define BF_JIT_CHOICE_H

#include "planner/survey.h"

/*
 * If it should wait, marks the scans that are to watch, and returns the share
 * of their rows above which compiling pays.  Otherwise returns -1.  The share
 * is in BF_SHARE_PARTS; see scan/deferred_jit.c.
 */
extern int bf_choose_jit_watchers(Survey *survey);

#endif /* BF_JIT_CHOICE_H */
