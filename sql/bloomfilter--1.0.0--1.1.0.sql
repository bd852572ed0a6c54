\echo Use "ALTER EXTENSION bloomfilter UPDATE TO '1.1.0'" to load this file. \quit

CREATE FUNCTION bloom_enable_joins()
	RETURNS void LANGUAGE c VOLATILE PARALLEL UNSAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_enable_joins';
COMMENT ON FUNCTION bloom_enable_joins()
	IS 'turns automatic join filters on for this connection';

-- Both are restricted, as a worker lacks what its leader has just counted.
CREATE FUNCTION bloom_join_stats(
		OUT filters_built bigint, OUT key_scans bigint,
		OUT rows_checked bigint, OUT rows_removed bigint,
		OUT lookups_checked bigint, OUT lookups_skipped bigint,
		OUT partitions_skipped bigint,
		OUT scope text, OUT stats_reset timestamptz)
	RETURNS record LANGUAGE c VOLATILE PARALLEL RESTRICTED
	AS 'MODULE_PATHNAME', 'bloomfilter_join_stats';
COMMENT ON FUNCTION bloom_join_stats()
	IS 'the row of the view bloom_join_stats';

CREATE FUNCTION bloom_join_stats_reset()
	RETURNS void LANGUAGE c VOLATILE PARALLEL RESTRICTED
	AS 'MODULE_PATHNAME', 'bloomfilter_join_stats_reset';
COMMENT ON FUNCTION bloom_join_stats_reset()
	IS 'sets the counters of bloom_join_stats to zero';

CREATE VIEW bloom_join_stats AS SELECT * FROM bloom_join_stats();
COMMENT ON VIEW bloom_join_stats
	IS 'what automatic join filters have done, in the server or in this connection';
GRANT SELECT ON bloom_join_stats TO PUBLIC;
