-- What EXPLAIN says of the filters.
\set ECHO none
\set top `echo "${PG_ABS_SRCDIR:-.}"`
\i :top/test/join/setup.sql

-- The lines of a plan that are ours, without the figures that vary.
CREATE FUNCTION our_lines(options text, query text) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
	line text;
BEGIN
	FOR line IN EXECUTE format('EXPLAIN (COSTS OFF, %s) %s', options, query) LOOP
		CONTINUE WHEN line !~ 'Bloom|Batched';
		RETURN NEXT regexp_replace(line, '^[ >-]+| \(actual .*', '', 'g');
	END LOOP;
END $$;

\set star 'SELECT note FROM fact f JOIN dim d USING (k)'
EXPLAIN (COSTS OFF) :star;
EXPLAIN (COSTS OFF, VERBOSE) :star;
SELECT our_lines('ANALYZE', :'star');
SELECT n -> 'Custom Plan Provider', n -> 'Bloom Key', n -> 'Rows Removed by Bloom Filter', n -> 'Bloom Filters'
FROM nodes(:'star') n WHERE n ? 'Bloom Key';

-- The filter's rows and the other conditions' are counted apart.
SELECT (n -> 'Rows Removed by Bloom Filter')::int, (n -> 'Rows Removed by Filter')::int, (n -> 'Actual Rows')::int
FROM nodes(:'star' || ' WHERE id <= 4000') n WHERE n ->> 'Alias' = 'f';

-- Several columns, an expression, and a hand-written test.
SELECT our_lines('VERBOSE', 'SELECT FROM fact f JOIN dim d ON f.k = d.k + 1 AND f.j = d.j');
SELECT our_lines('ANALYZE', 'SELECT FROM fact WHERE bloom_key(k, j) <@ (SELECT bloom_agg((k, j), 1e-9) FROM dim)');

-- A filter that never ran, and one on top of another scan.
SELECT our_lines('ANALYZE', :'star' || ' LIMIT 0');
SET bloomfilter.enable_batch_scan = off;
EXPLAIN (COSTS OFF, VERBOSE) :star;
SELECT our_lines('ANALYZE', :'star');
RESET bloomfilter.enable_batch_scan;

-- A field of an anonymous row is named through the new nodes.
SELECT answer FROM compare('SELECT (r).f2 FROM fact JOIN (SELECT k, ROW(k, j) AS r FROM dim OFFSET 0) d USING (k)');

-- Small scans, and joins with the filters off, keep their plans.
RESET bloomfilter.min_probe_rows;
SELECT filtered_scans('SELECT * FROM mid JOIN dim USING (k)'), filtered_scans(:'star');
SET bloomfilter.min_probe_rows = 5001;
SELECT filtered_scans(:'star');
SET bloomfilter.min_probe_rows = 0;
SET bloomfilter.enable_join_filters = off;
EXPLAIN (COSTS OFF) :star;
RESET bloomfilter.enable_join_filters;

-- A worker's counts reach the leader.  It reads no row itself here, and a
-- Parallel Hash is built before any is read, so the totals are exact.
CREATE TABLE wide AS SELECT i * 25 AS k, repeat('x', 100) AS pad FROM generate_series(0, 1999) i;
ANALYZE wide;
CALL go_parallel();
SET parallel_leader_participation = off;
SET max_parallel_workers = 1;
\set parallel 'SELECT count(pad) FROM fact f JOIN wide w USING (k) WHERE w.k % 2 = 0'
SELECT line FROM our_lines('ANALYZE, VERBOSE', :'parallel') line WHERE line NOT LIKE 'Rows Removed%';
SELECT n -> 'Bloom Filters', n ? 'Workers',
	   abs((n -> 'Rows Removed by Bloom Filter')::float8 * (n -> 'Actual Loops')::int -
		   (n #> '{Bloom Filters,0,Removed}')::int) <= 1
FROM nodes(:'parallel') n WHERE n ->> 'Alias' = 'f';

-- A scan that each worker runs whole has no way to send them, and says so.
ALTER TABLE mid SET (parallel_workers = 0);
ALTER TABLE dim SET (parallel_workers = 0);
SELECT (n -> 'Rows Removed by Bloom Filter')::int > 0, n #> '{Bloom Filters,0,Leader Only}'
FROM nodes('SELECT count(*) FROM fact f LEFT JOIN (mid m JOIN dim USING (k)) ON m.k = f.id') n
WHERE n ->> 'Alias' = 'm';

-- Batched quals are listed, and VERBOSE gives their totals.
SET max_parallel_workers_per_gather = 0;
\set quals 'SELECT note FROM fact f LEFT JOIN dim d USING (k) WHERE id > 10 AND f.j = 3 AND id <= 4000 AND id % 2 = 0'
EXPLAIN (COSTS OFF) :quals;
SELECT our_lines('ANALYZE, VERBOSE', :'quals');

CALL clean_up();
