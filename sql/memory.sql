-- Aggregates spill within work_mem, and calls do not leak.

SET jit = off;

-- The backend's memory in kB, above what it had at the last baseline.
CREATE FUNCTION pg_temp.total() RETURNS int8 LANGUAGE sql
AS 'SELECT sum(total_bytes)::int8 / 1024 FROM pg_backend_memory_contexts';
CREATE FUNCTION pg_temp.growth() RETURNS int8 LANGUAGE plpgsql
AS $$BEGIN RETURN pg_temp.total() - current_setting('test.baseline')::int8; END$$;
\set baseline 'SELECT set_config(''test.baseline'', pg_temp.total()::text, false) \\gset'

-- generate_series() in FROM would itself spill.
CREATE TEMP VIEW numbers AS SELECT i, i % 150000 AS k FROM (SELECT generate_series(1, 200000) AS i) s;
CREATE TEMP VIEW whole AS
SELECT md5(bloom_agg(k)::bytea) AS plain, md5(counting_bloom_agg(k)::bytea) AS counting,
       md5(counting_bloom_agg(i % 5000)::bytea) AS saturated
FROM numbers;
CREATE TEMP VIEW groups AS
SELECT i % 20 AS g, md5(bloom_agg(k)::bytea), md5(counting_bloom_agg(k)::bytea) AS counting FROM numbers GROUP BY 1;
CREATE TEMP VIEW sets AS
SELECT i % 2 AS g, i % 3 AS h, md5(bloom_agg(k)::bytea) FROM numbers GROUP BY ROLLUP (1, 2);

SET work_mem = '64MB';
SET temp_file_limit = 0;
CREATE TEMP TABLE whole_in_memory AS TABLE whole;
CREATE TEMP TABLE groups_in_memory AS TABLE groups;
CREATE TEMP TABLE sets_in_memory AS TABLE sets;

-- With little memory, only a self-sizing build of many distinct keys needs a file.
SET work_mem = '64kB';
SELECT bloom_agg(k, 150000, 0.01) @> 1 AS fixed, bloom_agg(i % 1000) @> 1 AS few_keys FROM numbers;
\set VERBOSITY sqlstate
SELECT bloom_agg(k) FROM numbers;
\set VERBOSITY default
RESET temp_file_limit;

-- Spilling does not change the bytes.
SELECT count(*) AS whole FROM whole NATURAL JOIN whole_in_memory;
SET enable_sort = off;
SELECT count(*) AS of_20_hashed_groups FROM groups NATURAL JOIN groups_in_memory;
RESET enable_sort;
SET enable_hashagg = off;
SELECT count(*) AS of_20_sorted_groups FROM groups NATURAL JOIN groups_in_memory;
RESET enable_hashagg;
SELECT count(*) AS of_9_sets FROM (TABLE sets INTERSECT TABLE sets_in_memory) s;

-- A window goes on after it has spilled, and starts again in each partition.
-- The first 9000 rows of each are peers, and the last 50 have a frame each.
SELECT count(*) AS frames,
       bool_and(f = bloom_add_all(bloom_empty(), ARRAY(SELECT p * generate_series(1, i)))) AS right
FROM (SELECT p, i, bloom_agg(p * i) OVER (PARTITION BY p ORDER BY greatest(i, 9000)) AS f
      FROM generate_series(1, 2) p, generate_series(1, 9050) i) s
WHERE i >= 9000;

-- A cursor keeps its file between fetches, and no query leaves one behind.
BEGIN;
DECLARE spilled CURSOR FOR SELECT bloom_agg(i) @> n AS found FROM (VALUES (1), (2)) v(n), numbers GROUP BY n;
FETCH spilled;
SELECT count(*) > 0 AS has_file FROM pg_ls_tmpdir() WHERE name LIKE 'pgsql_tmp' || pg_backend_pid() || '.%';
FETCH spilled;
COMMIT;
SELECT bloom_agg(i + 1 / (100000 - i)) FROM numbers;
SELECT count(*) AS files FROM pg_ls_tmpdir() WHERE name LIKE 'pgsql_tmp' || pg_backend_pid() || '.%';

-- The hashes of 500,000 keys take 3900 kB, and their filter 600 kB.
SET work_mem = '1MB';
\set keys '(SELECT generate_series(1, 500000) AS i) s'
\set peak 'max(pg_temp.growth()) FILTER (WHERE i % 50000 = 0)'
:baseline
SELECT bloom_agg(i) @> 1 AS self_sized, :peak < 1024 AS in_work_mem FROM :keys;
SELECT bloom_agg(i, 5e5, 0.01) @> 1 AS fixed, :peak < 600 + 400 AS filter_and_buffer FROM :keys;

-- Groups that are all large share one budget.
SET enable_sort = off;
SELECT bool_and(found) AS found, max(peak) < 1024 + 8 * 64 AS in_work_mem
FROM (SELECT bloom_agg(i) @> min(i) AS found, :peak AS peak FROM :keys GROUP BY i % 8) g;

-- So do fixed filters: each kind of these would take 5 MB, and its hashes 20 MB.
SET hash_mem_multiplier = 1;
SET temp_file_limit = '13MB';
\set fixed 'md5(bloom_agg(i, 1e5, 0.01)::bytea) AS plain, md5(counting_bloom_agg(i % 900000, 5e4, 0.1)::bytea) AS counting'
\set many '(SELECT generate_series(1, 2500000) AS i) s GROUP BY i % 40'
CREATE TEMP TABLE spilled AS SELECT :fixed, max(pg_temp.growth()) FILTER (WHERE i % 500001 = 0) AS peak FROM :many;
SET work_mem = '64MB';
SELECT count(*) AS same_bytes, max(peak) < 8 * 1024 AS bounded FROM spilled NATURAL JOIN (SELECT :fixed FROM :many) in_memory;
RESET temp_file_limit;

-- 100,000 groups of ten keys, whose fixed filters together take 120 MB.
SET work_mem = '4MB';
SELECT count(*) AS groups, bool_and(found) AS found, max(peak) < 2 * 4096 AS bounded
FROM (SELECT bloom_agg(i) @> max(i) AND bloom_agg(i, 1000, 0.01) @> max(i) AS found,
             greatest(:peak, CASE WHEN min(i) % 5000 = 0 THEN pg_temp.growth() END) AS peak
      FROM (SELECT generate_series(1, 1000000) AS i) s GROUP BY i % 100000) g;
RESET enable_sort;

-- A union of 200 filters of 120 kB holds only a few at a time.
SELECT bloom_union_agg(bloom_add(bloom_empty(1e5, 0.01), i)) @> 200 AS united,
       max(pg_temp.growth()) FILTER (WHERE i % 50 = 0) < 1024 AS few_filters
FROM generate_series(1, 200) i;

-- Calls in a loop, on stored filters too, leave nothing behind.
CREATE TEMP TABLE stored (sparse bloomfilter, sliced bloomfilter);
ALTER TABLE stored ALTER sparse SET STORAGE extended;
INSERT INTO stored SELECT f, f FROM generate_series(1, 20) i, bloom_add(bloom_empty(3e4, 0.01), i) f;
SET work_mem = '64kB';
:baseline
SELECT count(*) FILTER (WHERE sparse @> i) AS sparse, count(*) FILTER (WHERE sliced @> i) AS sliced,
       max(pg_temp.growth()) FILTER (WHERE i % 100 = 0) < 512 AS no_leak
FROM generate_series(1, 200) i, LATERAL (SELECT * FROM stored WHERE i > 0 OFFSET 0) s;

DO $$
DECLARE
  f bloomfilter := bloom_empty(100, 0.01);
  c counting_bloomfilter := counting_bloom_empty(10, 0.01);
BEGIN
  FOR i IN 1..10000 LOOP
    f := bloom_add(f, (i % 50, 'x')) | (f & f);
    c := bloom_remove_all(bloom_add_all(c, ARRAY[i / 3.0]), ARRAY[i / 3.0]);
    ASSERT f @> bloom_key(i % 50, 'x') AND (bloom_info(f)).layers = 1 AND bloom_count(c, i) = 0;
    IF i = 100 THEN
      PERFORM set_config('test.baseline', pg_temp.total()::text, false);
    END IF;
  END LOOP;
  ASSERT pg_temp.growth() < 64;
END $$;
