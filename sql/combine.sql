-- Union and intersection.

CREATE FUNCTION pg_temp.keys(first int, last int) RETURNS int[] LANGUAGE sql
AS 'SELECT ARRAY(SELECT generate_series(first, last))';
CREATE FUNCTION pg_temp.fixed(first int, last int) RETURNS bloomfilter LANGUAGE sql
AS 'SELECT bloom_agg(i, 20000, 0.01) FROM generate_series(first, last) i';

-- The union of fixed parts has the bytes of the whole.
CREATE TEMP TABLE days AS SELECT day, pg_temp.fixed(day * 500 + 1, day * 500 + 700) AS f FROM generate_series(0, 29) day;
INSERT INTO days VALUES (30, NULL);
SELECT pg_temp.fixed(1, 900) | pg_temp.fixed(500, 2000) = pg_temp.fixed(1, 2000) AS operator,
       bloom_union(pg_temp.fixed(1, 9), pg_temp.fixed(10, 20)) = pg_temp.fixed(1, 20) AS function,
       (SELECT bloom_union_agg(f) FROM days) = pg_temp.fixed(1, 15200) AS aggregate,
       bloom_add(bloom_classic(999, 3), 1) | bloom_add(bloom_classic(1024, 3), 2) =
         bloom_add_all(bloom_classic(1024, 3), ARRAY[1, 2]) AS classic;

SELECT bool_and(running = pg_temp.fixed(1, day * 500 + 700)) AS running,
       bool_and(moving = pg_temp.fixed(greatest(day - 6, 0) * 500 + 1, day * 500 + 700)) AS moving
FROM (SELECT day, bloom_union_agg(f) OVER (ORDER BY day) AS running,
             bloom_union_agg(f) OVER (ORDER BY day ROWS 6 PRECEDING) AS moving
      FROM days WHERE day < 30) s;

SELECT week, f = pg_temp.fixed(week * 3500 + 1, week * 3500 + 3700) AS grouped
FROM (SELECT day / 7 AS week, bloom_union_agg(f) AS f FROM days WHERE day < 28 GROUP BY 1) s ORDER BY 1;

-- Unlike layers are kept side by side.
CREATE TEMP TABLE parts (keys, f) AS
SELECT keys, bloom_add_all(empty, keys) FROM (VALUES
  (pg_temp.keys(1, 50), bloom_empty(500, 0.01)),
  (pg_temp.keys(51, 100), bloom_empty(500, 0.01)),
  (pg_temp.keys(101, 150), bloom_empty(2000, 0.001)),
  (pg_temp.keys(151, 200), bloom_empty(1e-4)),
  (pg_temp.keys(201, 250), bloom_empty(1e-4)),
  (pg_temp.keys(251, 300), bloom_classic(4096, 5)),
  ('{}', bloom_empty(100, 0.01)),
  ('{}', bloom_empty())) v(keys, empty);

SELECT bool_and(a.f | a.f = a.f) AS idempotent,
       bool_and(a.f | b.f = b.f | a.f) AS commutative,
       bool_and((a.f | b.f) | c.f = a.f | (b.f | c.f)) AS associative,
       bool_and((a.f | b.f | c.f) @> ALL (a.keys || b.keys || c.keys)) AS all_found,
       bool_and((a.f | b.f)::bytea::bloomfilter = a.f | b.f) AS valid
FROM parts a, parts b, parts c;

SELECT (bloom_info(bloom_union_agg(f))).layers,
       bloom_union_agg(f ORDER BY keys) = bloom_union_agg(f ORDER BY keys DESC) AS in_any_order,
       bloom_union_agg(f) @> ALL (pg_temp.keys(1, 300)) AS all_found
FROM parts;

SELECT bloom_false_positive_rate(f | g) <= bloom_false_positive_rate(f) + bloom_false_positive_rate(g) AS rates_add
FROM (SELECT bloom_agg(i) AS f, bloom_agg(-i) AS g FROM generate_series(1, 1000) i) s;

-- There can be 64 layers.
CREATE TEMP VIEW singles AS SELECT i, bloom_add(bloom_empty(1e-6), i) AS f FROM generate_series(1, 65) i;
SELECT (bloom_info(bloom_union_agg(f))).layers FROM singles WHERE i <= 64;
SELECT bloom_union_agg(f) FROM singles;
SELECT bloom_add_all(bloom_union_agg(f), pg_temp.keys(1, 10000)) FROM singles WHERE i <= 64;

-- An intersection holds the common keys, and little else.
SELECT (f & g) @> ALL (pg_temp.keys(14001, 15000)) AS all_found,
       (SELECT count(*) FROM generate_series(1, 14000) i WHERE (SELECT f & g) @> i) < 140 AS few_others,
       f & g = g & f AND f & g = bloom_intersection(f, g) AND f & f = f AS laws,
       (SELECT bloom_intersection_agg(x) FROM (VALUES (f), (NULL), (g), (f)) v(x)) = f & g AS aggregate,
       bloom_intersection_cardinality(f, g) BETWEEN 900 AND 1100 AS about_1000,
       bloom_cardinality(f & g) > 2000 AS bits_overcount
FROM pg_temp.fixed(1, 15000) f, pg_temp.fixed(14001, 20000) g;

SELECT bloom_intersection_cardinality(f, f) = bloom_cardinality(f) AS itself,
       bloom_intersection_cardinality(f, pg_temp.fixed(5001, 10000)) BETWEEN 0 AND 50 AS disjoint,
       bloom_intersection_cardinality(f, bloom_empty()) AS empty,
       bloom_intersection_cardinality(f, NULL) IS NULL AS null,
       pg_temp.fixed(1, 1) & pg_temp.fixed(2, 2) = bloom_empty(20000, 0.01) AS nothing_left
FROM pg_temp.fixed(1, 5000) f;
SELECT bloom_intersection_cardinality(f, f) IS NULL AS too_full
FROM bloom_add_all(bloom_classic(512, 8), pg_temp.keys(1, 5000)) f;

-- Without filters, the aggregates give an empty one.
SELECT bloom_union_agg(f) @> 1 AS union, bloom_intersection_agg(f) @> 1 AS intersection FROM days WHERE day >= 30;
SELECT bloom_union_agg(f) @> 1 AS union, bloom_intersection_agg(f) @> 1 AS intersection FROM days WHERE false;

-- Errors say what to do, and leave a stored value as it was.
UPDATE days SET f = f & bloom_empty(100, 0.01) WHERE day = 0;
UPDATE days SET f = f & bloom_classic(512, 1) WHERE day = 0;
UPDATE days SET f = f & (f | bloom_empty(100, 0.01)) WHERE day = 0;
UPDATE days SET f = f | bloom_add(bloom_empty(20000, 0.01), 'a') WHERE day = 0;
\echo :LAST_ERROR_SQLSTATE
UPDATE days SET f = f | (SELECT f FROM days WHERE day = 99) WHERE day = 0;
SELECT f = pg_temp.fixed(1, 700) AS untouched FROM days WHERE day = 0;
\set VERBOSITY terse
SELECT NULL | bloom_empty();
SELECT bloom_empty() & NULL;
SELECT NULL & bloom_empty();
SELECT bloom_agg(1) & bloom_agg('a');
SELECT bloom_intersection_cardinality(bloom_agg(1), bloom_agg('a'));
SELECT bloom_intersection_cardinality(bloom_empty(10, 0.01), bloom_empty(1000, 0.01));
SELECT bloom_intersection_agg(f) FROM parts;
SELECT bloom_union_agg(f) FROM (SELECT bloom_agg(1) UNION ALL SELECT bloom_agg('a')) s(f);
