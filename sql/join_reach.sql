-- Filters that pass windows, enter CTEs, and treat partitions as one table.
\set ECHO none
\set top `echo "${PG_ABS_SRCDIR:-.}"`
\i :top/test/join/setup.sql

SET join_collapse_limit = 1;

-- Below a window, on a key that it partitions by.
SELECT * FROM compare('SELECT * FROM (SELECT k, rank() OVER (PARTITION BY k ORDER BY id) FROM fact) s JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM (SELECT k, sum(id) OVER (PARTITION BY j, k) FROM fact) s JOIN dim USING (k)');

-- With several windows, all of them must.
SELECT * FROM compare('SELECT * FROM (SELECT k, sum(id) OVER (PARTITION BY k, j), lag(id) OVER (PARTITION BY k ORDER BY id) FROM fact) s JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM (SELECT k, sum(id) OVER (PARTITION BY j), lag(id) OVER (PARTITION BY k ORDER BY id) FROM fact) s JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM (SELECT k, rank() OVER (PARTITION BY j ORDER BY k) FROM fact) s JOIN dim USING (k)');

-- Not if something above could fail on part of a partition.
SELECT * FROM compare('SELECT * FROM (SELECT k, 100 / (count(*) OVER (PARTITION BY k) - 1) FROM fact) s JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM (SELECT k, ntile(id) OVER (PARTITION BY k ORDER BY id) FROM fact) s JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM (SELECT k, ntile(2) OVER (PARTITION BY k ORDER BY id) FROM fact) s JOIN dim USING (k)');

-- Into a CTE whose readers all have a filter, with the keys of them all.
SET bloomfilter.enable_key_scans = on;
\set cte 'WITH c AS MATERIALIZED (SELECT k, j, count(*) FROM fact f GROUP BY k, j) '
CREATE TABLE other AS SELECT i * 25 + 1 AS k FROM generate_series(0, 9) i;
ANALYZE other;
SELECT * FROM compare_key_scans(:'cte' || 'SELECT count(*) FROM c RIGHT JOIN dim d USING (k)');
SELECT * FROM compare_key_scans(:'cte' || $$
	SELECT count(*) FROM c RIGHT JOIN dim d USING (k) UNION ALL SELECT count(*) FROM c RIGHT JOIN other o USING (k)$$);

-- Not if a reader has none, or has one on another column.
SELECT * FROM compare_key_scans(:'cte' || $$
	SELECT count(*) FROM c RIGHT JOIN dim d USING (k) UNION ALL SELECT count(*) FROM c$$);
SELECT * FROM compare_key_scans(:'cte' || $$
	SELECT count(*), (SELECT count(*) FROM c) FROM c RIGHT JOIN dim d USING (k)$$);
SELECT * FROM compare_key_scans(:'cte' || $$
	SELECT count(*) FROM c RIGHT JOIN dim d USING (k) UNION ALL SELECT count(*) FROM c RIGHT JOIN dim e USING (j)$$);

-- Nor into one that writes.
SELECT key_scans($$
	WITH c AS (UPDATE fact f SET j = 0 RETURNING k) SELECT count(*) FROM c RIGHT JOIN dim d USING (k)$$);

-- A join that finds its build side empty has fetched just one of the CTE's rows.
-- The filter does not make that fetch go on to a row that fails.
CREATE TABLE emptied WITH (autovacuum_enabled = off) AS SELECT * FROM fact WHERE id <= 1500;
ANALYZE emptied;
DELETE FROM emptied;
\set cte 'WITH c AS MATERIALIZED (SELECT k FROM fact f WHERE id < 4000 OR 1 / (id - 4000) < 5) '
SELECT * FROM compare_key_scans(:'cte' || 'SELECT count(*) FROM c JOIN emptied e USING (k)');
SET bloomfilter.enable_key_scans = off;

-- Partitions that are each too small for a filter are filtered as one table.
RESET bloomfilter.min_probe_rows;
CREATE TABLE daily (day int, k int) PARTITION BY LIST (day);
DO $$ BEGIN
	FOR day IN 1..40 LOOP
		EXECUTE format('CREATE TABLE daily_%s PARTITION OF daily FOR VALUES IN (%1$s)', day);
	END LOOP;
END $$;
INSERT INTO daily SELECT day, i % 500 FROM generate_series(1, 40) day, generate_series(1, current_setting('bloomfilter.min_probe_rows')::int / 4) i;
ANALYZE daily;
\set q 'SELECT count(*) FROM daily JOIN dim USING (k)'
SELECT answer, cardinality(string_to_array(filtered, ' ')) FROM compare(:'q');
SELECT * FROM compare(:'q' || ' WHERE day <= 2');

-- EXPLAIN's text shows their totals once, unless it is verbose.
CREATE FUNCTION lines(options text, query text, filters bool) RETURNS SETOF text LANGUAGE plpgsql
SET bloomfilter.enable_join_filters = on AS $$
BEGIN
	PERFORM set_config('bloomfilter.enable_join_filters', filters::text, true);
	RETURN QUERY EXECUTE format('EXPLAIN (ANALYZE, BUFFERS OFF, COSTS OFF, TIMING OFF, SUMMARY OFF%s) %s', options, query);
END $$;
SELECT trim(line) FROM lines('', :'q', true) line WHERE line ~ '^ *(Rows Removed by )?Bloom';
SELECT sum(checked), sum(removed) FROM filters(:'q');
SELECT (SELECT count(*) FROM lines('', :'q', true)) - (SELECT count(*) FROM lines('', :'q', false));
SELECT count(*) FROM lines(', VERBOSE', :'q', true) line WHERE line ~ 'Bloom Filter: .*Checked';

CALL clean_up();
