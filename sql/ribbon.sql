-- ribbon_agg gives a bloomfilter near the floor, which every call takes.

\pset format unaligned
CREATE TEMP TABLE keys AS SELECT i AS k FROM generate_series(1, 100000) i;
CREATE TEMP TABLE built AS SELECT ribbon_agg(k) AS r, bloom_agg(k) AS b FROM keys;
ANALYZE keys;

SELECT kind, key_type, layers, hashes, capacity, target_rate, cardinality, round(bytes * 8 / 1e5, 1) AS bits_a_key
FROM built, bloom_info(r);
SELECT count(*) FILTER (WHERE r @> k) AS found, count(*) FILTER (WHERE r @> -k) BETWEEN 800 AND 1100 AS at_rate FROM keys, built;

-- The page path and the operator agree, and a single probe reads a few slices.
LOAD 'bloomfilter';
SELECT count(*) = (SELECT count(*) FILTER (WHERE r @> k) FROM keys, (SELECT ribbon_agg(k * 3) AS r FROM keys) s) AS same
FROM keys WHERE k <@ (SELECT ribbon_agg(k * 3) FROM keys);
CREATE FUNCTION pg_temp.buffers(query text) RETURNS int LANGUAGE plpgsql AS $$
DECLARE
  plan jsonb;
BEGIN
  EXECUTE 'EXPLAIN (ANALYZE, BUFFERS, FORMAT json) ' || query INTO plan;
  RETURN (plan->0->'Plan'->'Local Hit Blocks')::int + (plan->0->'Plan'->'Local Read Blocks')::int;
END $$;
CREATE TEMP TABLE large AS SELECT ribbon_agg(i, 1e-9) AS r, quotient_agg(i, 1e-9) AS q FROM generate_series(1, 200000) i;
SELECT r @> 7 AS ribbon, bloom_count(q, 7) AS quotient, r @> -7 OR q @> -7 AS absent,
       pg_temp.buffers('SELECT r @> 7, q @> 7 FROM large') < 20 AS sliced,
       pg_temp.buffers('SELECT r::bytea, q::bytea FROM large') > 200 AS of_many
FROM large;

-- The bytes depend on the distinct keys alone, also if they spill.
SET work_mem = '64kB';
SELECT ribbon_agg(k::numeric ORDER BY k DESC) = (SELECT r FROM built) AS same_bytes
FROM (TABLE keys UNION ALL TABLE keys UNION ALL VALUES (NULL::int)) twice;
RESET work_mem;
SELECT i, bloom_cardinality(ribbon_agg(i % 3) OVER (ORDER BY i)) FROM generate_series(1, 4) i;
SELECT ribbon_agg(k) = bloom_empty() AS without_rows, ribbon_agg(k, 0.1) @> 1 AS without_shape FROM keys WHERE false;
SELECT ribbon_agg(NULL::int, 0.1) = bloom_empty(0.1) AS without_keys;

-- A key that it holds changes nothing.  Any other goes to a Bloom layer.
SELECT bloom_add(r, 7) = r AS same, kind, layers, f @> 7 AND f @> -50 AS has_both, false_positive_rate < 0.01 AS at_rate
FROM built, bloom_add_all(r, ARRAY(SELECT -generate_series(1, 1000))) f, bloom_info(f);

-- A union keeps layers side by side.
SELECT r | r = r AS idempotent, r | b = b | r AS commutes, (bloom_info(r | b)).kind,
       (r | ribbon_agg(-1, 0.001)) @> ALL (ARRAY[1, -1]) AS has_both, bloom_add(r | b, -5) @> -5 AS grows
FROM built GROUP BY r, b;
SELECT r::text::bloomfilter = r AND r::bytea::bloomfilter = r AS round_trip, (r & bloom_empty()) @> 1 AS emptied FROM built;

SELECT r & b FROM built;
SELECT bloom_intersection_cardinality(r, r) FROM built;
SELECT bloom_shrink(r) FROM built;
SELECT r @> 'a' FROM built;
SELECT r::bytea::counting_bloomfilter FROM built;
SELECT ribbon_agg(1, 100);
