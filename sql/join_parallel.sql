-- Join filters in parallel plans.
\set ECHO none
\set top `echo "${PG_ABS_SRCDIR:-.}"`
\i :top/test/join/setup.sql

CREATE TABLE big AS SELECT id, id % 20000 AS k, 'key ' || id % 20000 AS t FROM generate_series(1, 40000) id;
CREATE TABLE build AS SELECT i * 5 AS k, 'key ' || i * 5 AS t, repeat('x', 50) AS pad FROM generate_series(1, 8000) i;
ANALYZE big, build;
CALL go_parallel();

CREATE FUNCTION hashes(query text) RETURNS text LANGUAGE sql AS $$
	SELECT string_agg(concat(CASE WHEN (n -> 'Parallel Aware')::bool THEN 'shared' ELSE 'private' END,
							 CASE WHEN (n -> 'Hash Batches')::int > 1 THEN ' in batches' END), ', ')
	FROM nodes(query) n WHERE n ->> 'Node Type' = 'Hash'
$$;
\set by_integer 'SELECT count(*), sum(id), max(length(pad)) FROM big JOIN build USING (k)'
\set by_text 'SELECT count(*), sum(id), max(length(pad)) FROM big JOIN build USING (t)'

-- Each process collects a part of the keys, and probes with them all.
SELECT *, hashes(:'by_integer') FROM compare(:'by_integer');
SELECT *, hashes(:'by_text') FROM compare(:'by_text');

-- A private table is complete in each process.
SET enable_parallel_hash = off;
SELECT *, hashes(:'by_integer') FROM compare(:'by_integer');
RESET enable_parallel_hash;

SET work_mem = '128kB';
SET hash_mem_multiplier = 1;
SELECT answer, hashes(:'by_integer') FROM compare(:'by_integer');
SELECT answer, hashes(:'by_text') FROM compare(:'by_text');
RESET work_mem;
RESET hash_mem_multiplier;

-- Nobody waits for a leader that takes no part, or for workers that never start.
SET parallel_leader_participation = off;
SELECT * FROM compare(:'by_integer');
SET max_parallel_workers = 0;
SELECT * FROM compare(:'by_integer');
RESET parallel_leader_participation;
SELECT * FROM compare(:'by_text');
RESET max_parallel_workers;

-- With a limit on its rows, a parallel plan runs without shared memory.
CREATE FUNCTION first_row() RETURNS int8 LANGUAGE plpgsql AS $$
DECLARE
	total int8;
BEGIN
	SELECT sum(id) INTO total FROM big JOIN build USING (k);
	RETURN total;
END $$;
SELECT first_row();

-- Parts that are dense apart and sparse together, and parts that are empty.
CREATE TABLE apart AS
SELECT CASE WHEN i <= 3000 THEN i ELSE i + 9000000000000000000 END AS k FROM generate_series(1, 6000) i;
ANALYZE apart;
SELECT * FROM compare('SELECT count(*), sum(id) FROM big JOIN apart USING (k)');
SELECT * FROM compare('SELECT count(*), sum(id) FROM big JOIN build USING (k) WHERE build.k % 20000 = 5');
SELECT answer FROM compare('SELECT count(*), sum(id) FROM big JOIN build USING (k) WHERE build.k % 5 = 1');

-- A Gather is run again, with shared state to reset.
SET enable_material = off;
SELECT * FROM compare(format('SELECT * FROM (%s) s RIGHT JOIN (VALUES (1), (2), (3)) v ON true', :'by_integer'));
SET parallel_leader_participation = off;
SELECT * FROM compare(format('SELECT * FROM (%s) s RIGHT JOIN (VALUES (1), (2), (3)) v ON true', :'by_text'));
RESET parallel_leader_participation;
RESET enable_material;

-- Workers are stopped early, and get a parameter from an InitPlan.
SELECT answer FROM compare('SELECT count(*) FROM (SELECT FROM big JOIN build USING (k) LIMIT 10) s');
SELECT * FROM compare('SELECT count(*) FROM big JOIN build USING (k) WHERE build.k < (SELECT max(k) FROM dim)');

-- Several filters, and a Parallel Append.
SELECT answer FROM compare('SELECT count(*) FROM big b JOIN build USING (t) JOIN mid m ON m.k = b.k JOIN dim d ON d.k = b.id');
SELECT * FROM compare('SELECT count(*) FROM (SELECT k FROM big UNION ALL SELECT k FROM fact) s JOIN build USING (k)');

-- A temporary table keeps the join in the leader, above a Gather on either side.
CREATE TEMP TABLE few AS TABLE dim;
CREATE TEMP TABLE many AS TABLE big;
ANALYZE few, many;
SELECT answer FROM compare('SELECT count(*) FROM big JOIN few USING (k) WHERE id % 3 <> 0');
SELECT * FROM compare('SELECT count(*) FROM many JOIN build USING (k) WHERE build.k % 3 = 0');
DROP TABLE few, many;

-- A join inside a subplan that the workers run.
SELECT answer FROM compare($$
	SELECT count(*) FROM big WHERE id NOT IN (SELECT id FROM fact JOIN dim USING (k))$$);

CALL clean_up();
