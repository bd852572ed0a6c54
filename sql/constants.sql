-- A plan holds a large constant filter once, however many partitions test it.

SET jit = off;
CREATE TABLE spread (part int, k int, tags int[]) PARTITION BY LIST (part);
DO $$
BEGIN
  FOR part IN 0..19 LOOP
    EXECUTE format('CREATE TABLE spread_%s PARTITION OF spread FOR VALUES IN (%1$s)', part);
  END LOOP;
END $$;
INSERT INTO spread SELECT i % 20, i, ARRAY[i, -i] FROM generate_series(1, 4000) i;
ANALYZE spread;
SELECT bloom_agg(i * 4, 1e-9) AS large FROM generate_series(1, 2000) i \gset

SET max_parallel_workers_per_gather = 2;
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET min_parallel_table_scan_size = 0;
SET parallel_leader_participation = off;

CREATE FUNCTION pg_temp.run(query text, filter bloomfilter, OUT answer text, OUT copies int, OUT parallel bool)
LANGUAGE plpgsql AS $$
DECLARE
  plan text;
BEGIN
  EXECUTE 'EXPLAIN (VERBOSE, FORMAT json) ' || query INTO plan USING filter;
  copies := cardinality(string_to_array(plan, substr(filter::text, 3))) - 1;
  parallel := plan LIKE '%"Gather%';
  EXECUTE 'CREATE TEMP TABLE result AS ' || query USING filter;
  SELECT string_agg(result::text, ' ' ORDER BY result::text) INTO answer FROM result;
  DROP TABLE result;
END $$;

\pset format unaligned
SELECT query, run.* FROM (VALUES
  ('SELECT count(*) FROM spread WHERE k <@ $1'),
  ('SELECT count(*) FROM spread WHERE NOT bloom_contains($1::bytea::bloomfilter, k)'),
  ('SELECT count(*) FROM spread WHERE $1 @> ANY (tags)'),
  ('SELECT count(*) FROM spread WHERE k <@ ANY (ARRAY[$1, bloom_empty()])'),
  ('SELECT k <@ $1 AS found, count(*) FROM spread GROUP BY 1 ORDER BY 1'),
  ('SELECT count(*) FROM spread GROUP BY k <@ $1 HAVING count(*) > 1000 OR (k <@ $1) IS NULL'),
  ('SELECT count(*) FROM (SELECT DISTINCT k FROM spread) s WHERE k <@ $1'),
  ('SELECT min(k) FROM spread a WHERE EXISTS (SELECT FROM spread b WHERE b.k = a.k + 1 AND b.k <@ $1)')
) v (query), pg_temp.run(query, :'large') run;

-- The arguments of a lateral function are left alone.
SELECT answer FROM pg_temp.run(
  'SELECT sum(n) FROM (SELECT n FROM spread, generate_series(1, (k <@ $1)::int) n) s', :'large');

-- min() and max() plan queries of their own.
CREATE INDEX ON spread (k);
SELECT answer FROM pg_temp.run('SELECT min(k), max(k) FROM spread WHERE $1 @> ANY (tags)', :'large');

-- A constant that is part of an index stays, so that the two match.
CREATE TEMP TABLE chosen (k int);
SELECT bloom_agg(i * 4, 2000, 0.01) AS sparse FROM generate_series(1, 50) i \gset
CREATE UNIQUE INDEX ON chosen (k) WHERE k <@ :'sparse'::bloomfilter;
INSERT INTO chosen SELECT k / 8 * 4 + 4 FROM spread WHERE k < 400 ON CONFLICT (k) WHERE k <@ :'sparse'::bloomfilter DO NOTHING;
SELECT count(*) FROM chosen;

-- The estimates still come from the constant.
CREATE FUNCTION pg_temp.estimate(query text) RETURNS int LANGUAGE plpgsql AS $$
DECLARE
  plan jsonb;
BEGIN
  EXECUTE 'EXPLAIN (FORMAT json) ' || query INTO plan;
  RETURN plan->0->'Plan'->'Plan Rows';
END $$;
SET max_parallel_workers_per_gather = 0;
SELECT pg_temp.estimate(format('SELECT FROM spread WHERE k <@ %L::bloomfilter', :'large')) BETWEEN 900 AND 1100 AS close;

DROP TABLE spread;
