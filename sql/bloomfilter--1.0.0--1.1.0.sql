\echo Use "ALTER EXTENSION bloomfilter UPDATE TO '1.1.0'" to load this file. \quit

CREATE FUNCTION bloom_enable_joins()
	RETURNS void LANGUAGE c VOLATILE PARALLEL UNSAFE
	AS 'MODULE_PATHNAME', 'bloomfilter_enable_joins';
COMMENT ON FUNCTION bloom_enable_joins()
	IS 'turns automatic join filters on for this connection';
