-- Probing filters that are stored in tables.

SET max_parallel_workers_per_gather = 0;
SET jit = off;

-- The buffers that a query touches, once the caches of the catalogs are warm.
CREATE FUNCTION pg_temp.buffers(query text) RETURNS int LANGUAGE plpgsql AS $$
DECLARE
  plan jsonb;
BEGIN
  EXECUTE query;
  EXECUTE 'EXPLAIN (ANALYZE, BUFFERS, TIMING off, FORMAT json) ' || query INTO plan;
  plan := plan->0->'Plan';
  RETURN (plan->'Shared Hit Blocks')::int + (plan->'Shared Read Blocks')::int;
END $$;

-- One probe of a large filter reads a few slices.
CREATE TABLE large (f bloomfilter);
ALTER TABLE large ALTER f SET STORAGE external;
INSERT INTO large SELECT bloom_agg(i, 1e7, 0.01) FROM generate_series(1, 1000) i;
SELECT pg_temp.buffers('SELECT bloom_cardinality(f) FROM large') AS whole \gset
SELECT :whole > 1400 AS whole_is_large,
       pg_temp.buffers('SELECT f @> 1 FROM large') <= 20 AS present,
       pg_temp.buffers('SELECT f @> 0 FROM large') <= 20 AS absent,
       pg_temp.buffers('SELECT 1 <@ (SELECT f FROM large)') <= 20 AS sub_select,
       pg_temp.buffers('SELECT f @> ALL (ARRAY[1, 2, 3]) FROM large') <= 40 AS three_keys;

-- Many probes read it once, after slices that cost about as much again.
SELECT pg_temp.buffers('SELECT count(*) FROM generate_series(1, 50000) i WHERE i <@ (SELECT f FROM large)')
       < 4 * :whole AS read_once;

-- By default a filter is not compressed, however empty, and so is sliced.
CREATE TABLE shelf AS
SELECT id, bloom_agg(id * 100000 + i, 9e4, 0.01) AS f FROM generate_series(1, 8) id, generate_series(1, 1000) i GROUP BY id;
SELECT pg_temp.buffers('SELECT bloom_cardinality(f) FROM shelf') AS whole \gset
SELECT bool_and(pg_column_size(f) > 100000) AS uncompressed,
       pg_temp.buffers('SELECT id FROM shelf WHERE f @> 300001') <= 8 * 10 AS sliced,
       array_agg(id) FILTER (WHERE f @> 300001) AS found
FROM shelf;

-- Many keys against many filters, in either order.  A whole read for each of
-- the 8 * 2000 pairs would be 2000 times :whole.
\set keys_inside 'SELECT count(*) FROM shelf, LATERAL (SELECT FROM generate_series(1, 2000) i WHERE f @> (id * 100000 + i) OFFSET 0) s'
\set filters_inside 'SELECT count(*) FROM generate_series(1, 2000) i, LATERAL (SELECT FROM shelf WHERE f @> (id * 100000 + i) OFFSET 0) s'
:keys_inside;
:filters_inside;
SELECT pg_temp.buffers(:'keys_inside') < 5 * :whole AS keys_inside,
       pg_temp.buffers(:'filters_inside') < 5 * :whole + 2000 AS filters_inside;

-- If they do not all fit in memory, the rest are read in slices.
SET work_mem = '64kB';
:filters_inside;
SELECT pg_temp.buffers(:'keys_inside') < 5 * :whole AS keys_inside,
       pg_temp.buffers(:'filters_inside') < 8 * 2000 * 8 AS filters_inside;
RESET work_mem;

-- Every way of storing a filter gives the answers of one in memory.
CREATE TEMP VIEW fresh (name, f, c) AS
WITH k AS (SELECT ARRAY(SELECT generate_series(1, 300)) AS keys, ARRAY(SELECT generate_series(1, 30000, 2)) AS more)
SELECT v.* FROM k, LATERAL (VALUES
  ('short', bloom_add(bloom_empty(), 1), bloom_add(counting_bloom_empty(1, 0.1), 1)),
  ('inline', bloom_add_all(bloom_empty(), keys), bloom_add_all(counting_bloom_empty(300, 0.5), keys)),
  ('sparse', bloom_add(bloom_empty(1e4, 0.01), 1), bloom_add(counting_bloom_empty(1e4, 0.01), 1)),
  ('large', bloom_add_all(bloom_empty(3e5, 1e-6), keys), bloom_add_all(counting_bloom_empty(1e5, 1e-4), keys || more)),
  ('layered', bloom_add_all(bloom_add_all(bloom_empty(1e-9), keys[:9]), more) | bloom_add(bloom_classic(4e6::int8, 3), 200), NULL),
  ('blank', bloom_empty(1e5, 0.01), counting_bloom_empty(1e5, 0.01))) v;
CREATE TEMP TABLE truth AS
SELECT name, k, f @> k AS found, bloom_count(c, k) AS count
FROM (TABLE fresh OFFSET 0) s, generate_series(-100, 400, 3) k;
CREATE TEMP TABLE kept (LIKE fresh);
ALTER TABLE kept ALTER f SET STORAGE extended, ALTER c SET STORAGE extended;
INSERT INTO kept TABLE fresh;
ALTER TABLE kept ALTER f SET STORAGE external, ALTER c SET STORAGE external;
INSERT INTO kept TABLE fresh;
SELECT name, count(*) FILTER (WHERE pg_column_size(f) < (bloom_info(f)).bytes - 4) AS compressed,
       (SELECT bool_and((f @> k, bloom_count(c, k)) IS NOT DISTINCT FROM (found, count))
        FROM kept JOIN truth USING (name) WHERE name = k.name) AS same_answers
FROM kept k GROUP BY name ORDER BY name;
SELECT f @> 'a' FROM large;

-- A new filter of the same size is never mistaken for the last one.
SELECT bool_and(f @> i AND NOT f @> (i - 1)) AS correlated
FROM generate_series(1, 50) i, LATERAL (SELECT bloom_agg(i + j, 1e-9) AS f FROM generate_series(0, 0) j) s;

CREATE TEMP TABLE changing (inline bloomfilter, compressed bloomfilter, compressed_outside bloomfilter, outside bloomfilter);
ALTER TABLE changing ALTER compressed SET STORAGE extended, ALTER compressed_outside SET STORAGE extended;
DO $$
DECLARE
  f bloomfilter;
BEGIN
  FOR i IN 1..12 LOOP
    TRUNCATE changing;
    INSERT INTO changing
    SELECT bloom_agg(i, 1e-9), bloom_agg(i, 1e4, 0.01), bloom_agg(i, 1e6, 0.01), bloom_agg(i, 3e4, 0.01);
    FOR f IN SELECT x FROM changing, LATERAL (VALUES (inline), (compressed), (compressed_outside), (outside)) v(x) LOOP
      ASSERT f @> i AND NOT f @> (i - 1);
    END LOOP;
  END LOOP;
END $$;

-- Parallel workers cannot read a temporary table, yet can probe a filter from one.
CREATE TABLE probes AS SELECT i AS k FROM generate_series(1, 1000) i;
CREATE TEMP TABLE private (id int, f bloomfilter, c counting_bloomfilter);
INSERT INTO private SELECT 1, bloom_agg(i, 3e4, 1e-4), counting_bloom_agg(i, 3e4, 1e-4) FROM generate_series(1, 100) i;
CREATE TEMP VIEW private_view AS SELECT f FROM private;
SET max_parallel_workers_per_gather = 2;
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET min_parallel_table_scan_size = 0;
SET parallel_leader_participation = off;

DO $$
DECLARE
  plan jsonb;
BEGIN
  EXPLAIN (FORMAT json) SELECT count(*) FROM probes WHERE k <@ (SELECT f FROM private) INTO plan;
  ASSERT plan @? '$.**."Node Type" ? (@ == "Gather")';
END $$;
SELECT count(*) FROM probes WHERE k <@ (SELECT f FROM private);
SELECT count(*) FROM probes WHERE bloom_contains((SELECT c FROM private), k);
SELECT count(*) FROM probes WHERE bloom_count((SELECT c FROM private), k) = 1;
SELECT count(*) FROM probes WHERE k <@ coalesce((SELECT f FROM private_view), bloom_empty());
WITH w AS MATERIALIZED (TABLE private) SELECT count(*) FROM probes WHERE k <@ (SELECT f FROM w);
SELECT (SELECT count(*) FROM probes WHERE k <@ (SELECT f FROM private WHERE id = n)) FROM generate_series(1, 2) n;
SELECT count(*) FROM probes WHERE k <@ (SELECT f FROM private WHERE id = sign(k));
SELECT count(*) FROM probes WHERE (SELECT f FROM private) @> ANY (ARRAY[k, -k]);
SELECT count(*) FILTER (WHERE (SELECT c FROM private ORDER BY id LIMIT 1) @> ALL (ARRAY[k, k + 1])) FROM probes;
SELECT count(*) FROM probes WHERE k <@ ANY (ARRAY(SELECT f FROM private));
SELECT count(*) FROM probes WHERE k <@ (SELECT f FROM private WHERE id = (SELECT max(id) FROM private) LIMIT 1);
SELECT count(*) FROM probes JOIN private ON k <@ f;
SELECT count(*) FROM probes WHERE k <@ (SELECT f FROM large);

DROP TABLE large, shelf, probes;
