-- Adding keys: a fixed filter keeps its size, and a growing one its rate.

CREATE FUNCTION pg_temp.keys(first int, last int) RETURNS int[] LANGUAGE sql
AS 'SELECT ARRAY(SELECT generate_series(first, last))';

-- On an empty filter, bloom_add_all() gives the aggregate's bytes.
SELECT n, bloom_add_all(bloom_empty(), array_agg(i / 2)) = bloom_agg(i / 2) AS self_sized,
       bloom_add_all(bloom_empty(1e-6), array_agg(i::text)) = bloom_agg(i::text, 1e-6) AS text,
       bloom_add_all(bloom_empty(), array_agg((i, 'x'::text))) = bloom_agg((i, 'x')) AS rows,
       bloom_add_all(bloom_empty(n, 0.01), array_agg(i)) = bloom_agg(i, n, 0.01) AS fixed
FROM unnest('{1,300,20000}'::int[]) n, generate_series(1, n) i GROUP BY n ORDER BY n;

-- NULL keys and arrays add nothing, and an array's shape does not matter.
SELECT bloom_add(f, NULL::int) = f AND bloom_add(f, NULL) = f AS null_key,
       bloom_add_all(f, NULL::int[]) = f AND bloom_add_all(f, '{}'::int[]) = f AS no_keys,
       bloom_add_all(f, '{{2,NULL},{3,1}}'::int[]) = bloom_add(bloom_add(f, 2), 3) AS matrix
FROM bloom_add(bloom_empty(), 1) f;

-- A NULL filter is an error, since a NULL result would wipe a stored value.
SELECT bloom_add(NULL, 1);
\echo :LAST_ERROR_SQLSTATE
\set VERBOSITY terse
SELECT bloom_add(NULL, NULL::int);
SELECT bloom_add_all(NULL, ARRAY[1]);
\set VERBOSITY default

-- Arguments are not modified, not even where they lie in a buffer.
CREATE TEMP TABLE t (f bloomfilter, g bloomfilter, c counting_bloomfilter);
ALTER TABLE t ALTER f SET STORAGE plain, ALTER g SET STORAGE plain, ALTER c SET STORAGE plain;
INSERT INTO t SELECT bloom_agg(i, 200, 0.01), bloom_agg(-i, 200, 0.01), counting_bloom_agg(i, 200, 0.01)
FROM generate_series(1, 2) i;
SELECT md5(t::text) AS before FROM t \gset
SELECT num_nonnulls(bloom_add(f, 3), bloom_add_all(f, ARRAY[4]), f & g, f | g,
                    bloom_intersection_cardinality(f, g), bloom_union_step(f, g), bloom_intersection_step(f, g),
                    bloom_add(c, 3), bloom_remove(c, 1), c | c, c::bloomfilter, f::bytea) AS calls,
       md5(t::text) = :'before' AS unchanged
FROM t;
SELECT num_nonnulls(bloom_union_agg(x), bloom_intersection_agg(x), bloom_union_agg(c)) AS calls
FROM t, LATERAL (VALUES (f), (g)) v(x);
SELECT md5(t::text) = :'before' AS unchanged FROM t;

-- Keys that are already there take no room.
SELECT bloom_add_all(f, pg_temp.keys(1, 1000)) = f AS unchanged
FROM bloom_add_all(bloom_empty(), pg_temp.keys(1, 1000)) f;

-- Grows a filter from 30 keys, by a factor or by one key at each step.  Its
-- space, at its worst and rounded up, is at most 4 times that of a filter built
-- at once, unless the rate is so loose that later layers must be far stricter.
CREATE FUNCTION pg_temp.grow(rate float8, total int, factor float8, OUT all_found bool,
                             OUT rate_kept bool, OUT rate_measured bool, OUT times_the_space int,
                             OUT counted bool, OUT layered bool)
LANGUAGE plpgsql AS $$
DECLARE
  n int := 30;
  next int;
  f bloomfilter := bloom_add_all(bloom_empty(rate), pg_temp.keys(1, n));
BEGIN
  rate_kept := true;
  WHILE n < total LOOP
    next := least(total, greatest(n + 1, n * factor));
    f := bloom_add_all(f, pg_temp.keys(n + 1, next));
    n := next;
    rate_kept := rate_kept AND bloom_false_positive_rate(f) <= rate;
    times_the_space := greatest(times_the_space, ceil(pg_column_size(f) / bloom_size(n, rate)::float8));
  END LOOP;
  all_found := (SELECT bool_and(f @> i) FROM (SELECT generate_series(1, total) AS i) s);
  rate_measured := (SELECT count(*) FROM generate_series(-50000, -1) i WHERE f @> i) <=
                   50000 * rate + 4 * sqrt(50000 * rate);
  counted := bloom_cardinality(f) BETWEEN 0.98 * total AND 1.02 * total;
  layered := (bloom_info(f)).layers > 3;
END $$;

SELECT * FROM (VALUES (0.01, 3000000, 1.5), (0.1, 50000, 1.1), (1e-4, 50000, 1.1), (0.01, 3000, 1))
              v(rate, total, factor), pg_temp.grow(rate, total, factor);

-- A fixed filter has the same bytes however its keys arrive.
SELECT bloom_add(bloom_add_all(bloom_agg(i, 1000, 0.01), pg_temp.keys(400, 999)), 1000) =
       bloom_add_all(bloom_empty(1000, 0.01), pg_temp.keys(1, 1000)) AS same
FROM generate_series(1, 500) i;

-- A union of unlike layers takes more keys too.
SELECT (bloom_info(f)).layers, f @> ALL (pg_temp.keys(1, 500)) AS all_found, f::text::bloomfilter = f AS valid
FROM (VALUES (bloom_empty(1e-4)), (bloom_empty(1000, 0.01))) v(other),
     bloom_add_all(bloom_add(other, 1) | bloom_add(bloom_empty(10, 0.01), 2), pg_temp.keys(3, 500)) f;
