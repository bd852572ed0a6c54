/*
 * statistics.h
 *	  The counters behind the view bloom_join_stats.
 */
#ifndef BF_STATISTICS_H
#define BF_STATISTICS_H

/* In the order of the view's columns. */
typedef enum Statistic
{
	STAT_FILTERS_BUILT, /* key sets that became ready, from any source */
	STAT_KEY_SCANS,		/* those of them that took a scan of their own */
	STAT_ROWS_CHECKED,
	STAT_ROWS_REMOVED,
	STAT_LOOKUPS_CHECKED,
	STAT_LOOKUPS_SKIPPED,
	STAT_PARTITIONS_SKIPPED,
	NSTATISTICS
} Statistic;

/* What this process has counted since it last added to the totals. */
extern uint64 bf_pending_statistics[NSTATISTICS];

static inline void
bf_count_statistic(Statistic statistic, uint64 count)
{
	bf_pending_statistics[statistic] += count;
}

/* For _PG_init(). */
extern void bf_install_statistics(void);

#endif /* BF_STATISTICS_H */
