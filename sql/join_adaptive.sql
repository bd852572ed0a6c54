-- Filters that do not pay, and build sides that the planner misjudged.
\set ECHO none
\set top `echo "${PG_ABS_SRCDIR:-.}"`
\i :top/test/join/setup.sql

-- Column "every" always matches dim, "late" for the first 20,000 rows, "half"
-- for every other row, and "few" for one in 25.
CREATE TABLE big AS
SELECT id, 25 AS every, CASE WHEN id <= 20000 THEN 25 ELSE 26 END AS late,
	   25 + id % 2 AS half, id % 500 AS few, id * 1000003::int8 AS sparse
FROM generate_series(1, 100000) id;
ANALYZE big;

-- A filter that removes nothing looks at few rows.
SELECT switched_off > 0, checked < 10000, removed FROM filters('SELECT FROM big JOIN dim ON k = every');

-- It comes back when the rows change, a page or a row at a time.
\set clustered 'SELECT count(*) FROM big JOIN dim ON k = late'
SELECT * FROM compare(:'clustered');
SELECT switched_off > 0, removed > 50000 FROM filters(:'clustered');
\set sorted 'SELECT count(*) FROM (SELECT * FROM big ORDER BY -id) s JOIN dim ON k = late'
SET bloomfilter.enable_batch_scan = off;
SELECT switched_off > 0, removed > 50000 FROM filters(:'sorted');

-- Beneath a small hash table alone, testing single rows saves nothing.
SELECT switched_off > 0, checked < 10000 FROM filters(:'clustered');
RESET bloomfilter.enable_batch_scan;

-- One that pays stays on.
SELECT switched_off, removed > 49000 FROM filters('SELECT FROM big JOIN dim ON k = half');

-- The filter that removes most moves to the front, whatever the join order.
SET join_collapse_limit = 1;
SELECT key, checked > 90000, checked < 10000
FROM filters('SELECT FROM big JOIN dim a ON a.k = half JOIN dim b ON b.k = few') ORDER BY key;
SELECT key, checked > 90000, checked < 10000
FROM filters('SELECT FROM big JOIN dim b ON b.k = few JOIN dim a ON a.k = half') ORDER BY key;
RESET join_collapse_limit;

-- A key that is costly to reach comes after a qual that is cheap, batched or not.
SELECT format('CREATE TABLE wide AS SELECT id, id %% 20 = 0 AS flag, %s, id %% 499 AS k FROM generate_series(1, 20000) id',
			  string_agg(format('nullif(text ''x'', repeat(''x'', id %% 2)) AS c%s', c), ', ')) AS wide
FROM generate_series(1, 200) c \gset
:wide;
ANALYZE wide;
SELECT checked < 1500 FROM filters('SELECT FROM wide JOIN dim USING (k) WHERE flag');
\set late_stage 'SELECT count(*) FROM (SELECT k FROM wide WHERE flag::int = 1 ORDER BY id) s JOIN dim USING (k)'
SELECT * FROM compare(:'late_stage');
SELECT switched_off > 0, checked BETWEEN 800 AND 1500, removed > 800 FROM filters(:'late_stage');

-- A query that wants one row tests few more than it reads.
SELECT checked < 100 FROM filters('SELECT FROM big JOIN dim ON k = few LIMIT 1');

-- A scan that keeps stopping early leaves its first rows to the server.
SELECT checked < 100 FROM filters('SELECT (SELECT id + x FROM big JOIN dim ON k = few LIMIT 1) FROM generate_series(1, 50) x');

-- A join whose sets keep going unrepaid makes fewer and fewer of them.
SELECT checked BETWEEN 1 AND 2000 FROM filters($$
	SELECT (SELECT count(*) FROM (SELECT FROM big JOIN dim ON k = every WHERE g <> x LIMIT 100) s)
	FROM generate_series(10, 209) x$$);

-- A set is freed when its join has read the probe side.
CREATE FUNCTION set_bytes() RETURNS numeric LANGUAGE sql
RETURN (SELECT sum(total_bytes) FROM pg_backend_memory_contexts WHERE name = 'BloomBuild');
BEGIN;
DECLARE c CURSOR FOR (SELECT 1 FROM big a JOIN big b USING (sparse) WHERE b.id % 4 = 0) UNION ALL VALUES (2), (3);
MOVE 1 FROM c;
SELECT set_bytes() > 50000;
MOVE 25000 FROM c;
SELECT set_bytes() < 10000;
COMMIT;

-- So it is when a pruned scan never reports its end, once the next join builds.
CREATE TABLE halves (LIKE big) PARTITION BY LIST (half);
CREATE TABLE half_25 PARTITION OF halves FOR VALUES IN (25);
CREATE TABLE half_26 PARTITION OF halves FOR VALUES IN (26);
INSERT INTO halves TABLE big;
ANALYZE halves;
BEGIN;
SET LOCAL work_mem = '256kB';
SET LOCAL hash_mem_multiplier = 1;
DECLARE c CURSOR FOR
	(SELECT 1 FROM halves a JOIN big b USING (sparse) WHERE a.half = (SELECT 25) AND b.id <= 20000)
	UNION ALL (SELECT 2 FROM fact JOIN dim USING (k));
MOVE 10000 FROM c;
SELECT set_bytes() > 50000;
FETCH c;
SELECT set_bytes() < 50000;
COMMIT;

-- Unless filters are forced, keys are not collected where that cannot be repaid:
-- under a LIMIT or an EXISTS, if every row matches, or if hashing is costly.
RESET bloomfilter.min_probe_rows;
CREATE TABLE docs AS SELECT id, to_jsonb(repeat(md5(id::text), 10)) AS doc FROM generate_series(1, 20000) id;
ANALYZE docs;
\set halved 'SELECT FROM big a JOIN big b USING (sparse) WHERE b.half = 25'
SELECT filtered_scans(:'halved'), filtered_scans(:'halved' || ' LIMIT 5'),
	   filtered_scans('SELECT FROM big a JOIN big b USING (sparse)'),
	   filtered_scans('SELECT FROM docs a JOIN docs b USING (id) WHERE b.id < 10000'),
	   filtered_scans('SELECT FROM docs a JOIN docs b USING (doc) WHERE b.id < 10000');
SET enable_hashagg = off;
SELECT filtered_scans(format('SELECT EXISTS (%s)', :'halved'));
RESET enable_hashagg;

-- Nor for the partitions that a LIMIT will not reach.
SELECT filtered_scans('SELECT FROM halves h JOIN dim ON k = few'), filtered_scans('SELECT FROM halves h JOIN dim ON k = few LIMIT 1');

-- Collecting stops when far more keys come than could be repaid.
CREATE FUNCTION flood() RETURNS SETOF int LANGUAGE plpgsql STABLE ROWS 1
AS 'BEGIN RETURN QUERY SELECT generate_series(1000, 200000); END';
SELECT type FROM filters('SELECT FROM fact JOIN flood() k USING (k)');
SET bloomfilter.min_probe_rows = 0;
SELECT type FROM filters('SELECT FROM fact JOIN flood() k USING (k)');

-- The planner expects one row of this, and gets tens of thousands.
CREATE FUNCTION surprise(step int8) RETURNS SETOF int8 LANGUAGE plpgsql STABLE ROWS 1
AS 'BEGIN RETURN QUERY SELECT i * step FROM generate_series(1, 30000) i; END';
\set dense 'SELECT count(*) FROM big JOIN surprise(3) k ON k = id'
\set sparse 'SELECT count(*) FROM big JOIN surprise(3000009) k ON k = sparse'
\set widening 'SELECT count(*) FROM big JOIN surprise(40) k ON k = id'

-- The filter is sized by the keys that came.  70,000 rows do not match.
SELECT * FROM compare(:'dense');
SELECT type, removed > 69900 FROM filters(:'dense');
SELECT * FROM compare(:'sparse');
SELECT type, removed > 69000 FROM filters(:'sparse');

-- It stays within work_mem, also when the keys outgrow a bitmap on the way.
SET work_mem = '64kB';
SELECT * FROM compare(:'dense');
SELECT type, kilobytes <= 64 FROM filters(:'dense');
SELECT * FROM compare(:'sparse');
SELECT type, kilobytes <= 64 FROM filters(:'sparse');
SELECT * FROM compare(:'widening');
SELECT type, kilobytes <= 64 FROM filters(:'widening');

-- The same when workers have each filled a bitmap or a Bloom filter.
CREATE TABLE spread AS
SELECT i * 3 AS dense, i * 9 AS wide, i * 3000009::int8 AS sparse FROM generate_series(1, 30000) i;
ANALYZE spread;
CALL go_parallel();
SET parallel_leader_participation = off;
SELECT * FROM compare('SELECT count(*) FROM big JOIN spread ON id = dense');
SELECT * FROM compare('SELECT count(*) FROM big JOIN spread ON id = wide');
SELECT * FROM compare('SELECT count(*) FROM big JOIN spread USING (sparse)');

CALL clean_up();
