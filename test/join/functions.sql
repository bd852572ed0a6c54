-- Shared by the tests of join filters and of the batch scan.  Everything they
-- create goes into the schema join_test, which clean_up() drops.
SET client_min_messages = warning;
CREATE SCHEMA join_test;
SET search_path = join_test, public;

-- Filters wherever they are legal, from the builds of serial hash joins.
LOAD 'bloomfilter';
SET bloomfilter.min_probe_rows = 0;
SET bloomfilter.enable_key_scans = off;
SET bloomfilter.enable_gates = off;
SET bloomfilter.enable_join_costing = off;
SET enable_mergejoin = off;
SET enable_nestloop = off;
SET max_parallel_workers_per_gather = 0;
SET jit = off;

CREATE PROCEDURE clean_up() LANGUAGE sql SET client_min_messages = warning
AS 'DROP SCHEMA join_test CASCADE';

-- From now on, small tables too are read in parallel.
CREATE PROCEDURE go_parallel() LANGUAGE sql AS $$
	SET max_parallel_workers_per_gather = 2;
	SET min_parallel_table_scan_size = 0;
	SET min_parallel_index_scan_size = 0;
	SET parallel_setup_cost = 0;
	SET parallel_tuple_cost = 0;
$$;

-- A query's rows, sorted, or its error.  What it changes is rolled back.
CREATE FUNCTION outcome(query text, join_filters bool, batch_scan bool,
						by_cursor bool)
RETURNS text[] LANGUAGE plpgsql AS $$
DECLARE
	result text[];
	one text;
	rows refcursor;
BEGIN
	PERFORM set_config('bloomfilter.enable_join_filters', join_filters::text, true),
			set_config('bloomfilter.enable_batch_scan', batch_scan::text, true);
	IF by_cursor THEN
		OPEN rows NO SCROLL FOR EXECUTE format('SELECT q::text FROM (%s) q', query);
		LOOP
			FETCH rows INTO one;
			EXIT WHEN NOT FOUND;
			result := array_append(result, one);
		END LOOP;
	ELSE
		EXECUTE format('WITH q AS (%s) SELECT array_agg(q::text) FROM q', query)
		INTO result;
	END IF;
	RAISE SQLSTATE 'UNDO0';
EXCEPTION
	WHEN SQLSTATE 'UNDO0' THEN
		RETURN ARRAY(SELECT r FROM unnest(result) r ORDER BY r COLLATE "C");
	WHEN OTHERS THEN
		RETURN ARRAY['ERROR: ' || SQLERRM];
END $$;

CREATE FUNCTION summary(result text[]) RETURNS text LANGUAGE sql
RETURN CASE WHEN cardinality(result) BETWEEN 1 AND 4
			THEN array_to_string(result, ' ')
			ELSE cardinality(result) || ' rows' END;

-- The nodes of a query's plan, after running it and rolling it back.
CREATE FUNCTION nodes(query text) RETURNS SETOF jsonb LANGUAGE plpgsql AS $$
DECLARE
	plan jsonb;
BEGIN
	EXECUTE 'EXPLAIN (ANALYZE, VERBOSE, BUFFERS, TIMING OFF, FORMAT JSON) ' || query
	INTO plan;
	RAISE SQLSTATE 'UNDO0';
EXCEPTION WHEN SQLSTATE 'UNDO0' THEN
	RETURN QUERY
	SELECT jsonb_path_query(plan, 'strict $.** ? (exists (@."Node Type"))');
END $$;

-- The aliases of a query's filtered scans, in parentheses for those that
-- removed no row.
CREATE FUNCTION filtered_scans(query text) RETURNS text LANGUAGE sql AS $$
	SELECT coalesce(string_agg(format(CASE WHEN removed > 0 THEN '%s' ELSE '(%s)' END,
									  alias), ' ' ORDER BY alias), 'none')
	FROM (SELECT coalesce(n ->> 'Alias', n #>> '{Plans,-1,Alias}', '?') AS alias,
				 (n ->> 'Rows Removed by Bloom Filter')::float8 AS removed
		  FROM nodes(query) n
		  WHERE n ->> 'Custom Plan Provider' = 'BloomScan' AND n ? 'Bloom Key') scans
$$;

-- How much an expression's value grows while a query runs.
CREATE FUNCTION growth(counter text, query text, filters bool) RETURNS int8 LANGUAGE plpgsql AS $$
DECLARE
	before int8;
	after int8;
BEGIN
	EXECUTE 'SELECT ' || counter INTO before;
	PERFORM outcome(query, filters, filters, false);
	EXECUTE 'SELECT ' || counter INTO after;
	RETURN coalesce(after, 0) - coalesce(before, 0);
END $$;

-- The rows that a query's batched quals removed, or NULL if it has none.
CREATE FUNCTION removed_in_batches(query text) RETURNS int8 LANGUAGE sql AS $$
	SELECT sum((q -> 'Removed')::int8)
	FROM nodes(query) n, jsonb_array_elements(n -> 'Batched Quals') q
$$;

-- The totals of each filter that has a key, in the order of their last use.
CREATE FUNCTION filters(query text)
RETURNS TABLE (key text, type text, kilobytes int, checked int, removed int, switched_off int)
LANGUAGE sql AS $$
	SELECT f ->> 'Key', f ->> 'Type', (f -> 'Memory')::int, (f -> 'Checked')::int,
		   (f -> 'Removed')::int, (f -> 'Switched Off')::int
	FROM nodes(query) n, jsonb_array_elements(n -> 'Bloom Filters') f
$$;

-- Runs a query as the stock server does, and with filters a page and a row at
-- a time.  It is an error if the rows differ.
CREATE FUNCTION compare(query text, by_cursor bool DEFAULT false,
						OUT answer text, OUT filtered text)
LANGUAGE plpgsql AS $$
DECLARE
	stock text[] := outcome(query, false, false, by_cursor);
	ours text[];
	batch_scan bool;
BEGIN
	FOREACH batch_scan IN ARRAY ARRAY[true, false] LOOP
		ours := outcome(query, true, batch_scan, by_cursor);
		IF ours <> stock THEN
			RAISE 'got % instead of %, with enable_batch_scan = %',
				summary(ours), summary(stock), batch_scan::text
				USING DETAIL = query;
		END IF;
	END LOOP;
	answer := summary(stock);
	IF answer NOT LIKE 'ERROR: %' THEN
		filtered := filtered_scans(query);
	END IF;
END $$;

-- From now on, joins use this method if they can: hashjoin, mergejoin, nestloop.
CREATE PROCEDURE join_by(method text) LANGUAGE sql AS $$
	SELECT set_config('enable_' || m, (m = method)::text, false)
	FROM unnest('{hashjoin,mergejoin,nestloop}'::text[]) m
$$;

-- A node's alias, or that of the first scan beneath it.
CREATE FUNCTION alias_of(node jsonb) RETURNS text LANGUAGE sql
RETURN jsonb_path_query_first(node, 'strict $.**.Alias') #>> '{}';

-- Each scan that a key scan serves, as "scan < source".  It is in parentheses
-- if the scan's filters removed no row.
CREATE FUNCTION key_scans(query text) RETURNS text LANGUAGE sql AS $$
	SELECT coalesce(string_agg(format(CASE WHEN removed THEN '%s < %s' ELSE '(%s < %s)' END,
									  alias, source), ', ' ORDER BY alias, source), 'none')
	FROM (SELECT alias_of(n) AS alias, source,
				 n @? '$."Bloom Filters"[*] ? (@.Removed > 0)' AS removed
		  FROM nodes(query) n, jsonb_array_elements_text(n -> 'Bloom Key Scan') source
		  WHERE n ->> 'Custom Plan Provider' = 'BloomScan') scans
$$;

-- Each gate's kind and child, and how many of the runs that it checked it skipped.
CREATE FUNCTION gates(query text) RETURNS text LANGUAGE sql AS $$
	SELECT coalesce(string_agg(format('%s %s skips %s of %s',
									  CASE WHEN n ? 'Bloom Key Scan' THEN 'look-up' ELSE 'replay' END,
									  alias_of(n), n -> 'Look-ups Skipped', n -> 'Look-ups Checked'),
							   ', ' ORDER BY alias_of(n)), 'none')
	FROM nodes(query) n
	WHERE n ->> 'Custom Plan Provider' = 'BloomGate'
$$;

-- Like compare(), but these show the key scans or the gates.
CREATE FUNCTION compare_key_scans(query text, OUT answer text, OUT key_scans text) LANGUAGE sql
AS $$ SELECT answer, CASE WHEN filtered IS NOT NULL THEN key_scans(query) END FROM compare(query) $$;

CREATE FUNCTION compare_gates(query text, OUT answer text, OUT gates text) LANGUAGE sql
AS $$ SELECT answer, CASE WHEN filtered IS NOT NULL THEN gates(query) END FROM compare(query) $$;

CREATE FUNCTION has_node(query text, node_type text) RETURNS bool LANGUAGE sql
RETURN EXISTS (SELECT FROM nodes(query) n WHERE n ->> 'Node Type' = node_type);

-- How much a query adds to a column of bloom_join_stats.
CREATE FUNCTION counted(counter text, query text) RETURNS int8 LANGUAGE sql
RETURN growth(counter || ' FROM bloom_join_stats', query, true);
RESET client_min_messages;
