-- The planner's estimates of membership tests.

CREATE FUNCTION pg_temp.estimate(query text) RETURNS int LANGUAGE plpgsql AS $$
DECLARE
  plan jsonb;
BEGIN
  EXECUTE 'EXPLAIN (FORMAT json) SELECT FROM ' || query INTO plan;
  RETURN plan->0->'Plan'->'Plan Rows';
END $$;

-- ANALYZE reads all of so small a table, so its statistics are always the same.
CREATE TEMP TABLE facts AS
SELECT i AS id, nullif(i % 10, 9) AS kind, (i % 10)::varchar AS label FROM generate_series(1, 9000) i;
CREATE TEMP TABLE picked AS SELECT i * 9 AS id FROM generate_series(1, 1000) i;
CREATE TEMP TABLE parted (id int, other int) PARTITION BY RANGE (id);
CREATE TEMP TABLE parted_low PARTITION OF parted FOR VALUES FROM (1) TO (4501);
CREATE TEMP TABLE parted_high (other int, id int);
ALTER TABLE parted ATTACH PARTITION parted_high DEFAULT;
INSERT INTO parted SELECT id, id FROM facts;
ANALYZE facts, picked, parted;

SELECT bloom_agg(i, 1e-6) AS quarter, bloom_agg(i, 1e-6) FILTER (WHERE i <= 2) AS two,
       bloom_agg(i::text, 1e-6) FILTER (WHERE i <= 2) AS labels, counting_bloom_agg(i, 1e-6) AS counting
FROM generate_series(1, 2250) i \gset

-- A constant filter is tried on the column's common values and histogram.
SELECT test, pg_temp.estimate('facts WHERE ' || format(test, filter)) BETWEEN rows - 100 AND rows + 100 AS close
FROM (VALUES
  ('id <@ %L::bloomfilter', :'quarter', 2250),
  ('%L::bloomfilter @> id', :'quarter', 2250),
  ('bloom_contains(%L::bloomfilter, id)', :'quarter', 2250),
  ('NOT id <@ %L::bloomfilter', :'quarter', 6750),
  ('id <@ %L::counting_bloomfilter', :'counting', 2250),
  ('kind <@ %L::bloomfilter', :'two', 1800),
  ('kind <@ %L::bloomfilter', :'quarter', 7200),
  ('label <@ %L::bloomfilter', :'labels', 1800),
  ('id <@ %L::bloomfilter', bloom_empty()::text, 0),
  ('id <@ %L::bloomfilter', NULL, 0)
) v(test, filter, rows);

-- With an unknown filter or no statistics, a third of the rows pass.
SELECT pg_temp.estimate('facts WHERE id <@ (SELECT bloom_agg(id) FROM picked)') AS unknown_filter,
       pg_temp.estimate(format('facts WHERE id + 1 <@ %L::bloomfilter', :'two')) AS expression,
       pg_temp.estimate('facts WHERE ROW(id, kind) <@ bloom_add(bloom_empty(), (1, 2))') AS row;

-- A pre-filter on a join key repeats the join, and leaves its estimate alone.
-- That of an inequality is in proportion to the rows of its inputs.
SELECT source, pg_temp.estimate(joined) = pg_temp.estimate(joined || ' WHERE t.id <@ (SELECT bloom_agg(id) FROM picked)') AS same,
       pg_temp.estimate(joined) > pg_temp.estimate(joined || ' WHERE t.other <@ (SELECT bloom_agg(id) FROM picked)') AS other_column_counts
FROM (VALUES ('parted_low'), ('parted'),
             ('(SELECT id, kind AS other FROM facts UNION ALL SELECT id, other FROM parted_high)')) v(source),
     format('%s t JOIN picked p ON p.id < t.id', source) joined;

-- Only a test that stands alone does.  Any other keeps its own estimate.
SELECT form, round(pg_temp.estimate(joined || ' WHERE ' || test) / pg_temp.estimate(joined)::numeric, 1) AS share
FROM (VALUES ('NOT t.id <@ %s'), ('t.id <@ %s IS NOT TRUE'), ('NOT (t.id <@ %s OR kind = 1)'),
             ('t.id <@ %s AND NOT t.id <@ %1$s'), ('NOT bloom_contains(%s, t.id)'),
             ('NOT t.id <@ ANY (ARRAY%s)'), ('NOT %s @> ANY (array_fill(t.id, ARRAY[2]))')) v(form),
     format(form, '(SELECT bloom_agg(id) FROM picked)') test, format('facts t JOIN picked p ON p.id < t.id') joined;

-- A sample in which all pass does not show that none fails.
SELECT pg_temp.estimate('facts WHERE NOT id <@ bloom_add_all(bloom_empty(), ' || quote_literal(array_agg(id)) || '::int[])') AS rows
FROM facts;

-- Few of a table's filters hold a given key.
CREATE TEMP TABLE filters AS SELECT bloom_add(bloom_empty(), id) AS f FROM picked;
ANALYZE filters;
SELECT pg_temp.estimate('filters WHERE f @> 9') AS one_key,
       pg_temp.estimate('filters WHERE f @> ANY (ARRAY[9, 18])') AS two_keys,
       pg_temp.estimate('filters JOIN picked ON f @> id') AS join,
       pg_temp.estimate('filters JOIN picked ON bloom_contains(f, id)') AS join_by_function;

-- Tests above the scans are planned too.
SELECT count(*) FROM (SELECT FROM facts GROUP BY kind HAVING min(id) <@ :'two'::bloomfilter) s;
SELECT count(*) FROM picked p LEFT JOIN (SELECT id, 1 AS one FROM facts) f USING (id) WHERE coalesce(one, 0) <@ :'two'::bloomfilter;
