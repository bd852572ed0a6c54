-- bloom_agg() and counting_bloom_agg() in every place that takes an aggregate.
-- bloom_add_all() shares none of their state, and so serves as the reference.

CREATE TEMP TABLE t AS
SELECT i, i % 3 AS a, i % 4 AS b, nullif(i % 700, 0) AS k FROM generate_series(1, 3000) i;

CREATE FUNCTION pg_temp.right_for(keys int[], f bloomfilter, g bloomfilter, c counting_bloomfilter)
RETURNS bool LANGUAGE sql AS $$
  SELECT f = bloom_add_all(bloom_empty(), keys) AND g = bloom_add_all(bloom_empty(1000, 0.01), keys) AND
         c = bloom_add_all(counting_bloom_empty(1000, 0.01), keys)
$$;
\set all 'pg_temp.right_for(array_agg(k), bloom_agg(k), bloom_agg(k, 1000, 0.01), counting_bloom_agg(k, 1000, 0.01))'
\set all_over 'pg_temp.right_for(array_agg(k) OVER w, bloom_agg(k) OVER w, bloom_agg(k, 1000, 0.01) OVER w, counting_bloom_agg(k, 1000, 0.01) OVER w)'

SELECT :all AS whole FROM t;

-- Neither order nor repeats matter, but that a counting filter counts them.
SELECT bloom_agg(k) = bloom_agg(k ORDER BY i DESC) AS ordered,
       bloom_agg(k) = bloom_agg(DISTINCT k) AS distinct,
       bloom_agg(k, 1000, 0.01) = bloom_agg(DISTINCT k, 1000, 0.01) AS fixed_distinct,
       bloom_agg((a, k)) = bloom_agg(DISTINCT (a, k)) AS rows_distinct,
       counting_bloom_agg(k) = counting_bloom_agg(k ORDER BY i DESC) AS counting_ordered,
       counting_bloom_agg(DISTINCT k) = counting_bloom_agg(k) FILTER (WHERE i <= 700) AS counting_distinct,
       bloom_agg(k) FILTER (WHERE a = 1) = (SELECT bloom_agg(k) FROM t WHERE a = 1) AS filter
FROM t;

-- Groups and grouping sets, hashed and then sorted.
CREATE TEMP VIEW grouped AS
SELECT (SELECT count(*) FROM (SELECT FROM t GROUP BY a, b HAVING :all) s) AS of_12_groups,
       (SELECT count(*) FROM (SELECT FROM t GROUP BY CUBE (a, b) HAVING :all) s) AS of_20_sets;
SET enable_sort = off;
TABLE grouped;
RESET enable_sort;
SET enable_hashagg = off;
TABLE grouped;
RESET enable_hashagg;

-- A window finishes one state many times, and goes on adding to it.
SELECT count(*) AS rows, bool_and(ok) AS running
FROM (SELECT :all_over AS ok FROM t WHERE i <= 400 WINDOW w AS (ORDER BY i)) s;
SELECT count(*) AS rows, bool_and(ok) AS moving
FROM (SELECT :all_over AS ok FROM t WHERE i <= 200
      WINDOW w AS (PARTITION BY a ORDER BY i ROWS BETWEEN 20 PRECEDING AND 5 FOLLOWING)) s;

-- Results that were returned earlier do not change with the state.
SELECT count(DISTINCT f) AS distinct_results
FROM unnest(ARRAY(SELECT bloom_agg(i, 300, 1e-4) OVER (ORDER BY i) FROM generate_series(1, 300) i)) f;

-- A sub-select starts afresh each time.
SELECT bool_and((SELECT :all FROM t WHERE i <= n)) AS rescanned FROM unnest('{3000,1,500}'::int[]) n;

-- NULL keys add nothing.
SELECT bloom_agg(NULL::int, 0.1) = bloom_empty(0.1) AS self_sized,
       bloom_agg(NULL::int, 10, 0.1) = bloom_empty(10, 0.1) AS fixed,
       counting_bloom_agg(NULL::int, 10, 0.1) = counting_bloom_empty(10, 0.1) AS counting;

-- No rows give an empty filter, which is harmless in a union.
CREATE TEMP TABLE nothing AS
SELECT bloom_agg(k) AS plain, bloom_agg(k, 0.1) AS rated, bloom_agg(k, 10, 0.1) AS fixed,
       counting_bloom_agg(k) AS counting
FROM t WHERE false;
SELECT plain = bloom_empty() AS is_bloom_empty, rated = fixed AS shapeless,
       plain @> 1 OR fixed @> 'a' OR counting @> true AS holds_any,
       f | plain = f AND fixed | f = f AND c | counting = c AND counting | c = c AS union_identity,
       (f & fixed) @> 1 OR (plain & f) @> 1 AS intersection_holds_any,
       bloom_add(plain, 1) = bloom_add(bloom_empty(), 1) AS can_grow,
       bloom_empty(10, 0.1) | fixed = bloom_empty(10, 0.1) AS given_a_shape
FROM nothing, (SELECT bloom_agg(k, 1e-4) AS f, counting_bloom_agg(k) AS c FROM t) s;
SELECT bloom_add(fixed, 1) FROM nothing;
SELECT bloom_add_all(counting, ARRAY[1]) FROM nothing;
