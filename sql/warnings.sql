-- A filter that passes twice its rate says so, once.

CREATE TEMP VIEW numbers AS SELECT i FROM generate_series(1, 3000) i;

-- Full, a little overfull, many rows of few keys, and no target: no warning.
SELECT bloom_agg(i, 3000, 0.01) @> 1 AND bloom_agg(i, 2800, 0.01) @> 1 AND bloom_agg(i % 10, 10, 0.01) @> 1 AND
       counting_bloom_agg(i % 10, 10, 0.01) @> 1 AND bloom_add_all(bloom_empty(), array_agg(i)) @> 1 AND
       bloom_add_all(bloom_classic(512, 1), array_agg(i)) @> 1 AS quiet
FROM numbers;

-- The warning gives the rate that the filter has, and no key is lost.
SELECT round(bloom_false_positive_rate(f)::numeric, 2) AS rate, f @> ALL (keys) AS all_found
FROM (SELECT bloom_agg(i, 1000, 0.01) AS f, array_agg(i) AS keys FROM numbers) s;

\set VERBOSITY terse
SELECT counting_bloom_agg(i, 1000, 0.01) @> 1 AS counting FROM numbers;

-- One for a query, however many groups or rows are overfull.
SELECT count(f) AS groups
FROM (SELECT bloom_agg(i, 1000, 0.01) AS f FROM numbers, generate_series(1, 3) g GROUP BY g) s;
SELECT count(f) AS frames FROM (SELECT bloom_agg(i, 100, 0.01) OVER (ORDER BY i) AS f FROM numbers) s;
SELECT count(bloom_add_all(bloom_empty(1000, 0.01), ARRAY(SELECT i FROM numbers WHERE g > 0))) AS calls
FROM generate_series(1, 3) g;

-- Of many statements, only the one that crosses the line warns.
CREATE TEMP TABLE t AS SELECT bloom_empty(1000, 0.01) AS f;
UPDATE t SET f = bloom_add_all(f, ARRAY(SELECT i FROM numbers WHERE i <= 1000));
UPDATE t SET f = bloom_add_all(f, ARRAY(SELECT i FROM numbers));
UPDATE t SET f = bloom_add(f, 0);
UPDATE t SET f = f | bloom_add(bloom_empty(1000, 0.01), -1);
DO $$
DECLARE
  f bloomfilter := bloom_empty(100, 0.01);
BEGIN
  FOR i IN 1..1000 LOOP
    f := bloom_add(f, i);
  END LOOP;
END $$;
\set VERBOSITY default

-- Unions of parts that were sized each for itself.
CREATE TEMP TABLE parts AS
SELECT i % 6 AS part, bloom_agg(i) AS own, bloom_agg(i, 500, 0.01) AS small, bloom_agg(i, 3000, 0.01) AS whole,
       counting_bloom_agg(i, 500, 0.01) AS counting
FROM numbers GROUP BY 1;
SELECT round(bloom_false_positive_rate(bloom_union_agg(own))::numeric, 3) AS rate FROM parts;
\set VERBOSITY terse
SELECT bloom_union_agg(small) @> 1 AS small FROM parts;
SELECT bloom_union_agg(counting) @> 1 AS counting FROM parts;
SELECT (a.small | b.small | c.small) @> 6 AS chain FROM parts a, parts b, parts c WHERE (a.part, b.part, c.part) = (0, 1, 2);

-- The cure.
SELECT bloom_union_agg(whole) @> 1 AS quiet FROM parts;
