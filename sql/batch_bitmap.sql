-- Bitmap heap scans take the page path.
\set ECHO none
\set top `echo "${PG_ABS_SRCDIR:-.}"`
\i :top/test/join/setup.sql

CREATE TABLE events WITH (fillfactor = 80, autovacuum_enabled = off) AS
SELECT id, id % 500 AS k, id % 7 AS weekday, 'event ' || id AS note FROM generate_series(1, 150000) id;
CREATE INDEX events_brin ON events USING brin (id) WITH (pages_per_range = 4);
CREATE INDEX events_weekday ON events (weekday);
CREATE INDEX events_expression ON events ((id % 1000));
ANALYZE events;
SET enable_seqscan = off;
SET enable_indexscan = off;

-- The scan's path, whether it was parallel, and the kinds of page that it read.
CREATE FUNCTION pages(query text) RETURNS text LANGUAGE sql AS $$
	SELECT concat_ws(' ', n ->> 'Bloom Path', CASE WHEN (n -> 'Parallel Aware')::bool THEN 'parallel' END,
					 CASE WHEN (n -> 'Exact Heap Blocks')::int > 0 THEN 'exact' END,
					 CASE WHEN (n -> 'Lossy Heap Blocks')::int > 0 THEN 'lossy' END)
	FROM nodes(query) n WHERE n ->> 'Alias' = 'e'
$$;
\set join 'SELECT count(*), sum(id) FROM events e JOIN dim USING (k) WHERE '
\set lossy :join 'id BETWEEN 1001 AND 30000'
\set exact :join 'weekday = 3'
\set either :join '(id % 1000 = 25 OR id < 2000)'

SELECT *, pages(:'lossy') FROM compare(:'lossy');
SELECT *, pages(:'exact') FROM compare(:'exact');
SELECT *, pages(:'either') FROM compare(:'either');

-- A bitmap that outgrows work_mem has both kinds, and only one is rechecked.
SET work_mem = '64kB';
SELECT *, pages(:'exact') FROM compare(:'exact');
SELECT *, pages(:'join' || 'id % 1000 < 700') FROM compare(:'join' || 'id % 1000 < 700');
RESET work_mem;

-- A left join supplies no filter, so the recheck and the qual remove every row
-- that the server's own scan would.
CREATE FUNCTION removed(query text) RETURNS text LANGUAGE sql AS $$
	SELECT concat_ws(' ', n ->> 'Node Type', (n -> 'Actual Rows')::int,
					 (n -> 'Rows Removed by Index Recheck')::int + (n -> 'Rows Removed by Filter')::int,
					 (n -> 'Rows Removed by Index Recheck')::int > 0)
	FROM nodes(query) n WHERE n ->> 'Alias' = 'e'
$$;
\set unfiltered 'SELECT FROM events e LEFT JOIN dim USING (k) WHERE id BETWEEN 1101 AND 3100 AND e.k < 100'
SELECT removed(:'unfiltered');
SET bloomfilter.enable_join_filters = off;
SELECT removed(:'unfiltered');
RESET bloomfilter.enable_join_filters;
SELECT n ->> 'Recheck Cond', n ->> 'Batched Filter', n #>> '{Plans,0,Node Type}'
FROM nodes(:'unfiltered') n WHERE n ->> 'Alias' = 'e';

-- A hand-written test, also under a cursor that updates its row.
\set by_hand 'SELECT id FROM events e WHERE id < 600 AND k <@ (SELECT bloom_agg(k, 1e-9) FROM dim)'
SELECT *, pages(:'by_hand') FROM compare(:'by_hand', by_cursor => true);
BEGIN;
DECLARE c NO SCROLL CURSOR FOR :by_hand;
FETCH 2 FROM c;
DELETE FROM events WHERE CURRENT OF c RETURNING id;
ROLLBACK;

-- Each rescan has a new bitmap, and may start in the middle of a page.
SELECT * FROM compare(format('SELECT x, (SELECT s::text FROM (%s id BETWEEN x AND x + 3000) s) FROM unnest(ARRAY[1, 90000, -9000]) x', :'join'));
SELECT * FROM compare('SELECT x, (SELECT id FROM events e JOIN dim USING (k) WHERE weekday = x LIMIT 1 OFFSET 2) FROM generate_series(0, 3) x');

-- Update chains put a page's rows out of order, and some pages have none.
UPDATE events SET k = k + 1 WHERE id < 30000 AND id % 10 = 4;
DELETE FROM events WHERE id BETWEEN 5000 AND 9000;
SELECT * FROM compare(:'lossy');
SELECT * FROM compare(:'exact');

-- The statistics count the rows that the server's scan would have fetched.
SELECT growth(counter, query, true), growth(counter, query, false)
FROM format($$pg_stat_get_xact_tuples_fetched('events'::regclass)$$) counter,
	 unnest(ARRAY[:'exact', 'SELECT id FROM events JOIN dim USING (k) WHERE weekday = 3 LIMIT 5']) query;

-- In parallel, and with a Gather that is run again.
CALL go_parallel();
SELECT *, pages(:'lossy') FROM compare(:'lossy');
SELECT *, pages(:'exact') FROM compare(:'exact');
SET parallel_leader_participation = off;
SELECT *, pages(:'lossy') FROM compare(:'lossy');
RESET parallel_leader_participation;
SET enable_material = off;
SELECT * FROM compare(format('SELECT * FROM (%s) s RIGHT JOIN (VALUES (1), (2)) v ON true', :'lossy'));

CALL clean_up();
