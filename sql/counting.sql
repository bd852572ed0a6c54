-- Counting filters.

\set empty 'counting_bloom_empty(1000, 1e-4)'
CREATE FUNCTION pg_temp.keys(first int, last int) RETURNS int[] LANGUAGE sql
AS 'SELECT ARRAY(SELECT generate_series(first, last))';

-- Every row counts, up to 15.
SELECT k, bloom_count(c, k), c @> k AS contains
FROM (SELECT counting_bloom_agg(k, 1000, 1e-4) AS c FROM generate_series(1, 20) k, generate_series(1, k)) s,
     unnest('{0,1,2,14,15,16,NULL}'::int[]) k;

-- Adding and then removing gives the bytes of never having added.
SELECT bloom_remove(bloom_add(c, 0), 0) = c AS one,
       bloom_remove(bloom_add(c, 1), 1::int8) = c AS repeat,
       bloom_remove_all(bloom_add_all(c, pg_temp.keys(400, 900)), pg_temp.keys(400, 900)) = c AS many,
       bloom_remove_all(c, pg_temp.keys(1, 500)) = :empty AS all,
       bloom_remove(bloom_add(:empty, (1, 'a')), bloom_key(1, 'a')) = :empty AS row,
       bloom_remove(c, NULL::int) = c AND bloom_remove_all(c, NULL::int[]) = c AND
       bloom_remove_all(c, '{NULL}'::int[]) = c AS nulls
FROM bloom_add_all(:empty, pg_temp.keys(1, 500)) c;

-- A full counter stays full, so overflow loses no key.
SELECT n, bloom_count(bloom_remove_all(added, all_but_one), 7) AS added,
       bloom_count(bloom_remove_all(built, all_but_one), 7) AS built,
       bloom_count(bloom_remove_all(united, all_but_one), 7) AS united
FROM unnest('{14,15,16,256,300}'::int[]) n, array_fill(7, ARRAY[n - 1]) all_but_one,
     bloom_add_all(:empty, all_but_one || 7) added,
     LATERAL (SELECT counting_bloom_agg(7), bloom_union_agg(bloom_add(:empty, 7)) FROM generate_series(1, n)) a(built, united);

-- Union sums the counts.
SELECT counting_bloom_agg(k, 1000, 1e-4) FILTER (WHERE i % 2 = 0) |
       counting_bloom_agg(k, 1000, 1e-4) FILTER (WHERE i % 2 = 1) = counting_bloom_agg(k, 1000, 1e-4) AS of_parts,
       bloom_count(bloom_union(bloom_add(:empty, 1), bloom_add(:empty, 1)), 1) AS doubled
FROM generate_series(1, 3000) i, LATERAL (SELECT i % 701) v(k);
SELECT bloom_union_agg(:empty) @> 1 AS of_nothing WHERE false;

-- Without a capacity, it is the fixed filter for the distinct keys, and never grows.
SELECT counting_bloom_agg(i % 1000) = counting_bloom_agg(i % 1000, 1000, 0.01) AS fixed,
       pg_column_size(bloom_add_all(counting_bloom_agg(i % 1000), pg_temp.keys(1000, 1100))) =
       pg_column_size(counting_bloom_agg(i % 1000)) AS same_size
FROM generate_series(1, 20000) i;

-- The cast gives the plain filter of the same keys.
SELECT rate, counting_bloom_agg(i / 3, 1000, rate)::bloomfilter = bloom_agg(i / 3, 1000, rate) AS same
FROM unnest('{0.5,0.01,1e-9}'::float8[]) rate, generate_series(1, 2999) i GROUP BY rate ORDER BY rate;
SELECT :empty::bloomfilter = bloom_empty(1000, 1e-4) AS empty,
       counting_bloom_agg(1)::bloomfilter = bloom_agg(1, 0.1) AS shapeless
WHERE false;

-- Errors say what to do, and leave a stored value as it was.
CREATE TEMP TABLE t AS SELECT bloom_add_all(:empty, ARRAY[1, 2]) AS c;
UPDATE t SET c = bloom_remove(c, 3);
UPDATE t SET c = c | counting_bloom_empty(10, 0.01);
\set VERBOSITY terse
UPDATE t SET c = bloom_remove_all(c, ARRAY[1, 2, 2]);
UPDATE t SET c = bloom_remove(c, '1');
UPDATE t SET c = c | bloom_add(:empty, 'a');
UPDATE t SET c = c | NULL;
UPDATE t SET c = bloom_remove(NULL, 1);
UPDATE t SET c = bloom_remove_all(NULL, ARRAY[1]);
SELECT c = bloom_add_all(:empty, ARRAY[1, 2]) AS untouched FROM t;
SELECT bloom_count(c, '1') FROM t;
SELECT bloom_remove(counting_bloom_agg(1), 1) WHERE false;
\set VERBOSITY default

-- Random adds, unions and lawful removals, against an exact multiset.  The
-- filter is small and some keys are common, so that counters collide and overflow.
DO $$
DECLARE
  empty counting_bloomfilter := counting_bloom_empty(50, 0.01);
  c counting_bloomfilter := empty;
  truth int[] := array_fill(0, '{50}');
  overflowed bool := false;
  draw int8 := 1;
  key int;
  copies int;
BEGIN
  FOR step IN 1..2000 LOOP
    draw := draw * 48271 % 2147483647;
    key := 1 + draw % 50;
    copies := 1 + draw / 50 % CASE WHEN key <= 5 THEN 20 ELSE 2 END;
    CASE draw / 1000 % 6
      WHEN 0 THEN
        c := bloom_add_all(c, array_fill(key, ARRAY[copies]));
      WHEN 1 THEN
        c := c | bloom_add_all(empty, array_fill(key, ARRAY[copies]));
      ELSE
        copies := -least(copies, truth[key]);
        c := bloom_remove_all(c, array_fill(key, ARRAY[-copies]));
    END CASE;
    truth[key] := truth[key] + copies;
    overflowed := overflowed OR truth[key] > 15;
    FOR k IN 1..50 LOOP
      ASSERT bloom_count(c, k) >= least(truth[k], 15), format('key %s at step %s', k, step);
    END LOOP;
  END LOOP;
  ASSERT overflowed;
END $$;
