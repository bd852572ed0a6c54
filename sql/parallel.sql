-- Parallel and partitionwise aggregates give the bytes of serial ones.

-- One partition is empty, one has only NULL keys, and one has a single row.
CREATE TABLE events (part int, g int, k int) PARTITION BY LIST (part);
CREATE TABLE events_0 PARTITION OF events FOR VALUES IN (0);
CREATE TABLE events_1 PARTITION OF events FOR VALUES IN (1);
CREATE TABLE events_2 PARTITION OF events FOR VALUES IN (2);
CREATE TABLE events_3 PARTITION OF events FOR VALUES IN (3);
CREATE TABLE events_4 PARTITION OF events FOR VALUES IN (4);
INSERT INTO events SELECT 1, i % 3, NULL FROM generate_series(1, 10) i;
INSERT INTO events VALUES (2, 0, -1);
INSERT INTO events SELECT 3 + i % 2, i % 3, i % 25013 FROM generate_series(1, 40000) i;

CREATE TABLE filters (id int, fixed bloomfilter, growing bloomfilter, counting counting_bloomfilter)
PARTITION BY RANGE (id);
CREATE TABLE filters_0 PARTITION OF filters FOR VALUES FROM (-100) TO (1);
CREATE TABLE filters_1 PARTITION OF filters FOR VALUES FROM (1) TO (500);
CREATE TABLE filters_2 PARTITION OF filters DEFAULT;
INSERT INTO filters
SELECT i, bloom_add_all(bloom_empty(2000, 0.01), ARRAY[0, i]), bloom_add(bloom_empty(1e-4), i % 7),
       bloom_add(counting_bloom_empty(200, 0.01), i % 100)
FROM generate_series(1, 1000) i;
INSERT INTO filters DEFAULT VALUES;
ANALYZE events, filters;

\set digest 'md5(ROW(bloom_agg(k), bloom_agg(k, 1e-4), bloom_agg(k, 3e4, 0.01), bloom_agg(k, 1e6, 0.01), bloom_agg((g, k::text)), counting_bloom_agg(k), counting_bloom_agg(k % 2000), counting_bloom_agg(k, 3e4, 0.01), ribbon_agg(k), quotient_agg(k % 200), quotient_agg(k, 3e4, 0.01))::text)'

-- The planner cannot see through these conditions, and so still works in parts.
CREATE TEMP TABLE queries (name, query) AS VALUES
  ('all rows', format('SELECT %s FROM events', :'digest')),
  ('groups', format('SELECT %s FROM events GROUP BY g', :'digest')),
  ('one row', format('SELECT %s FROM events WHERE k + 0 < 0', :'digest')),
  ('NULL keys', format('SELECT %s FROM events WHERE coalesce(k, -9) < -1', :'digest')),
  ('no rows', format('SELECT %s FROM events WHERE k + 0 < -1', :'digest')),
  ('filters', 'SELECT md5(ROW(bloom_union_agg(fixed), bloom_union_agg(growing), bloom_union_agg(counting),
                              bloom_intersection_agg(fixed))::text) FROM filters'),
  ('no filters', 'SELECT md5(ROW(bloom_union_agg(fixed), bloom_union_agg(counting),
                                 bloom_intersection_agg(fixed))::text) FROM filters WHERE id + 0 < 0');

-- EXECUTE ... INTO would start no workers.
CREATE FUNCTION pg_temp.run(query text, OUT digests text[], OUT partial bool) LANGUAGE plpgsql AS $$
DECLARE
  plan jsonb;
BEGIN
  EXECUTE format('CREATE TEMP TABLE result AS %s', query);
  SELECT array_agg(md5 ORDER BY md5) INTO digests FROM result;
  DROP TABLE result;
  EXECUTE 'EXPLAIN (FORMAT json) ' || query INTO plan;
  partial := plan @? '$.**."Partial Mode" ? (@ == "Partial")';
END $$;

SET jit = off;
SET cpu_tuple_cost = 1;
SET max_parallel_workers_per_gather = 0;
CREATE TEMP TABLE serial AS SELECT name, query, digests FROM queries, pg_temp.run(query);
CREATE TEMP VIEW compared AS
SELECT name, partial, s.digests = r.digests AS same_bytes FROM serial s, pg_temp.run(query) r;

-- Each partition has its own state.
SET enable_partitionwise_aggregate = on;
TABLE compared;
SELECT bloom_agg(k, part / 100.0) FROM events;
SELECT bloom_agg(CASE part WHEN 3 THEN ROW(k) ELSE ROW(k::text) END) FROM events WHERE part >= 3;
RESET enable_partitionwise_aggregate;

-- Each worker has, and they spill.
SET max_parallel_workers_per_gather = 2;
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET min_parallel_table_scan_size = 0;
SET parallel_leader_participation = off;
SET work_mem = '128kB';
TABLE compared;

-- Large states reach the leader in files, which go with the query, even if it stops early.
CREATE FUNCTION pg_temp.handed_off() RETURNS bool LANGUAGE sql STABLE PARALLEL RESTRICTED
RETURN EXISTS (SELECT FROM pg_ls_dir('base/pgsql_tmp', true, false) d WHERE d = 'pgsql_tmp' || pg_backend_pid() || '.bloomfilter');
RESET parallel_tuple_cost;
SELECT f @> 1 AS found, pg_temp.handed_off() FROM (SELECT bloom_agg(k, 1e6, 0.01) AS f FROM events) large;
SELECT f @> 1 AS found, pg_temp.handed_off() FROM (SELECT bloom_agg(k) AS f FROM events) self_sized;
SELECT f @> 1 AS found, pg_temp.handed_off() FROM (SELECT bloom_agg(k, 3e4, 0.01) AS f FROM events) small;
SET work_mem = '64kB';
SELECT bloom_agg(k, 1e6, 0.01) IS NOT NULL AS made, pg_temp.handed_off() FROM events GROUP BY g ORDER BY g LIMIT 1;
SELECT pg_temp.handed_off();
DO $$
BEGIN
  CREATE TEMP TABLE failed AS SELECT 1 / (bloom_agg(k, 1e6, 0.01) IS NULL)::int FROM events;
EXCEPTION WHEN division_by_zero THEN
  RAISE NOTICE 'files after an error: %', pg_temp.handed_off();
END $$;
SET parallel_leader_participation = on;
TABLE compared;

DROP TABLE events, filters;
