/*
 * settings.h
 *	  The settings' values; module.c defines them.
 */
#ifndef BF_SETTINGS_H
#define BF_SETTINGS_H

extern bool bf_enable_join_filters;
extern bool bf_enable_batch_scan;
extern bool bf_enable_key_scans;
extern bool bf_enable_gates;
extern bool bf_enable_join_costing;
extern bool bf_explain_decisions;
extern int bf_min_probe_rows;

/* Are filters to be added and built wherever they are legal? */
static inline bool
bf_is_forced(void)
{
	return bf_min_probe_rows == 0;
}

/* What the page path does, in an order in which each builds on those before. */
typedef enum Mechanism
{
	MECHANISM_PAGE_PATH,
	MECHANISM_BATCHED_QUALS,
	MECHANISM_BUFFER_GUESSES,
	MECHANISM_PREFETCHING,
	MECHANISM_DEFERRED_JIT
} Mechanism;

/* A developer's setting, by which the benchmarks tell what each one adds. */
extern int bf_last_mechanism;

static inline bool
bf_uses(Mechanism mechanism)
{
	return bf_last_mechanism >= (int) mechanism;
}

#endif /* BF_SETTINGS_H */
