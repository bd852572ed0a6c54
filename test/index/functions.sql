-- The start of each pg_regress test of the index.  Everything goes into the
-- schema index_test, which clean_up() drops.
SET client_min_messages = warning;
CREATE SCHEMA index_test;
SET search_path = index_test, public;
SET jit = off;
SET max_parallel_workers_per_gather = 0;

CREATE PROCEDURE clean_up() LANGUAGE sql SET client_min_messages = warning
AS 'DROP SCHEMA index_test CASCADE';

CREATE PROCEDURE go_parallel() LANGUAGE sql AS $$
	SET max_parallel_workers_per_gather = 2;
	SET min_parallel_table_scan_size = 0;
	SET parallel_setup_cost = 0;
	SET parallel_tuple_cost = 0;
$$;

-- How many of a query's keys the index denies, or its exported filter does.
CREATE FUNCTION denied(index regclass, keys text) RETURNS int8 LANGUAGE plpgsql AS $$
DECLARE
	result int8;
BEGIN
	EXECUTE format('SELECT count(*) FROM (%s) k (k) WHERE NOT bloom_index_contains($1, k)
					OR NOT k <@ (SELECT bloom_index_filter($1))', keys)
	USING index INTO result;
	RETURN result;
END $$;

-- The share of a query's keys that the index lets through.
CREATE FUNCTION passed(index regclass, keys text) RETURNS float8 LANGUAGE plpgsql AS $$
DECLARE
	result float8;
BEGIN
	EXECUTE format('SELECT avg(bloom_index_contains($1, k)::int) FROM (%s) k (k)', keys)
	USING index INTO result;
	RETURN result;
END $$;

CREATE FUNCTION layers(index regclass) RETURNS int LANGUAGE sql
RETURN (bloom_info(bloom_index_filter(index))).layers;

CREATE FUNCTION pages(index regclass) RETURNS int8 LANGUAGE sql
RETURN pg_relation_size(index) / current_setting('block_size')::int;

CREATE FUNCTION plan(statement text) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
	result jsonb;
BEGIN
	EXECUTE 'EXPLAIN (ANALYZE, WAL, BUFFERS, TIMING OFF, FORMAT JSON) ' || statement INTO result;
	RETURN result -> 0 -> 'Plan';
END $$;

-- How a query reads its tables, as in "2 skipped, 1 Seq Scan".
CREATE FUNCTION scans(query text) RETURNS text LANGUAGE sql AS $$
	SELECT string_agg(n || ' ' || way, ', ' ORDER BY way COLLATE "C")
	FROM (SELECT CASE WHEN s -> 'Lossy Heap Blocks' > '0' THEN 'read whole'
					  WHEN s -> 'Lossy Heap Blocks' = '0' AND s -> 'Exact Heap Blocks' = '0' THEN 'skipped'
					  ELSE s ->> 'Node Type' END AS way, count(*) AS n
		  FROM jsonb_path_query(plan(query), 'strict $.** ? (exists (@."Relation Name"))') s
		  GROUP BY 1) ways
$$;
RESET client_min_messages;
\pset format unaligned
\pset fieldsep ' | '
\pset footer off
\set ECHO all
