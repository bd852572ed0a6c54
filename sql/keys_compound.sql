-- Rows, arrays and bloom_key().

CREATE TYPE pg_temp.pair AS (n int, t text);
CREATE DOMAIN pg_temp.checked_pair AS pg_temp.pair;
CREATE DOMAIN pg_temp.numbers AS int[];

CREATE FUNCTION pg_temp.same_key(a text, b text, OUT class text, OUT same bool) LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('SELECT (bloom_info(f)).key_type, f @> (%2$s) FROM (SELECT bloom_agg(%1$s, 1e-9) AS f) s', a, b)
  INTO class, same;
END $$;

-- The same keys.
SELECT * FROM (VALUES
  ($$(1, 'x')$$, $$(1::int8, 'x'::varchar)$$),
  ($$(1, 'x')$$, $$(1.0, 'x'::char(4))$$),
  ($$(1, 'x')$$, $$'(1,x)'::pg_temp.pair$$),
  ($$(1, 'x')$$, $$'(1,x)'::pg_temp.checked_pair$$),
  ($$(1, 'x')$$, $$bloom_key(1::int2, 'x')$$),
  ($$(1, NULL)$$, $$bloom_key(1, NULL::name)$$),
  ($$(NULL::int, NULL)$$, $$'(,)'::pg_temp.pair$$),
  ($$ROW()$$, $$bloom_key(VARIADIC '{}'::int[])$$),
  ($$(1, 2)$$, $$bloom_key(VARIADIC ARRAY[1, 2])$$),
  ($$ROW(ARRAY[1, 2])$$, $$bloom_key(ARRAY[1.0, 2])$$),
  ($$(1, (2, 'x'))$$, $$bloom_key(1, bloom_key(2, 'x'))$$),
  ($$(1, (2, 'x'))$$, $$(1, '(2,x)'::pg_temp.pair)$$),
  ($$(1, NULL::pg_temp.pair)$$, $$bloom_key(1, NULL::pg_temp.pair)$$),
  ($$ARRAY[1, NULL]$$, $$ARRAY[1.00, NULL]$$),
  ($$ARRAY[1, 2]$$, $$'{1,2}'::pg_temp.numbers$$),
  ($$ARRAY[[1], [2]]$$, $$'{{1},{2}}'::int8[]$$),
  ($$'{}'::text[]$$, $$'{}'::name[]$$),
  ($$ARRAY[(1, 'x')]$$, $$ARRAY['(1,x)'::pg_temp.pair]$$),
  ($$ARRAY[(1, 'x')]$$, $$ARRAY[bloom_key(1, 'x')]$$)
) v(a, b), pg_temp.same_key(a, b);

-- Different keys of one class.
SELECT * FROM (VALUES
  ($$(1, 2)$$, $$(2, 1)$$),
  ($$(1, 1)$$, $$(2, 2)$$),
  ($$('ab', 'c')$$, $$('a', 'bc')$$),
  ($$(0, 1)$$, $$(NULL::int, 1)$$),
  ($$('', 'a')$$, $$(NULL, 'a')$$),
  ($$(NULL::int, 1)$$, $$(1, NULL::int)$$),
  ($$(1, NULL::pg_temp.pair)$$, $$(1, '(,)'::pg_temp.pair)$$),
  ($$ARRAY[1, 2]$$, $$ARRAY[2, 1]$$),
  ($$ARRAY[1, 2]$$, $$ARRAY[[1, 2]]$$),
  ($$ARRAY[1, 2]$$, $$'[0:1]={1,2}'::int[]$$),
  ($$ARRAY[1]$$, $$ARRAY[1, NULL]$$),
  ($$'{}'::int[]$$, $$'{NULL}'::int[]$$),
  ($$(ARRAY[1], ARRAY[2, 3])$$, $$(ARRAY[1, 2], ARRAY[3])$$)
) v(a, b), pg_temp.same_key(a, b);

-- Different classes.
SELECT bloom_agg((1, 'x')) @> ('x', 1);
SELECT bloom_agg((1, 2)) @> bloom_key(1, 2, 3);
SELECT bloom_agg(1) @> bloom_key(1);
SELECT bloom_agg(ARRAY[1]) @> ARRAY['1'];
SELECT bloom_agg(CASE i WHEN 1 THEN ROW(1) ELSE ROW('a') END) FROM generate_series(1, 2) i;
SELECT bloom_agg(ARRAY[ROW(1), ROW('a')]);
SELECT bloom_add_all(bloom_empty(), ARRAY[bloom_key(1), bloom_key('a')]);

-- One call may meet rows of another class in each group.
SELECT i, (bloom_info(f)).key_type, f @> CASE i WHEN 1 THEN ROW(1) ELSE ROW('a', 2) END AS found
FROM (SELECT i, bloom_agg(CASE i WHEN 1 THEN ROW(1) ELSE ROW('a', 2) END) AS f
      FROM unnest('{1,2,1,2}'::int[]) i GROUP BY i) s ORDER BY i;

-- Some values do not tell their class.
SELECT bloom_agg((1, NULL::record));
SELECT bloom_key(1, NULL::bloomkey);
SELECT bloom_agg('{}'::bloomkey[]);
SELECT bloom_key(VARIADIC NULL::int[]) IS NULL AS no_parts;

-- A table's rows are their values: toasted, dropped and added columns too.
CREATE TEMP TABLE wide (x int, gone point, y text);
ALTER TABLE wide ALTER y SET STORAGE external;
INSERT INTO wide VALUES (1, '(0,0)', repeat('y', 9000));
ALTER TABLE wide DROP gone, ADD z int DEFAULT 7;
SELECT bloom_agg((x, y)) @> (1, repeat('y', 9000)) AS columns,
       bloom_agg(bloom_key(x, y)) @> (1, repeat('y', 9000)) AS bloom_key,
       bloom_agg(wide) @> (1, repeat('y', 9000), 7) AS whole_row
FROM wide;

-- A call site follows a type that is altered under it.  PL/pgSQL also keeps
-- its arrays and rows in an expanded form.
DO $$
DECLARE
  item pg_temp.pair;
  list int[];
BEGIN
  FOR round IN 1..2 LOOP
    item := jsonb_populate_record(NULL::pg_temp.pair, '{"n": 1, "t": "x"}');
    item.n := 2;
    list[round] := round;
    RAISE NOTICE '%', (bloom_info(bloom_add(bloom_empty(), item))).key_type;
    IF round = 1 THEN
      ASSERT bloom_add(bloom_empty(), item) @> (2, 'x');
      ALTER TYPE pg_temp.pair ADD ATTRIBUTE d date;
    END IF;
  END LOOP;
  ASSERT bloom_add(bloom_empty(), list) @> ARRAY[1, 2];
  ASSERT bloom_add_all(bloom_empty(), list) @> ALL (list);
END $$;

-- bloom_key() is small, and can stand before a sub-select.
SELECT pg_column_size(bloom_key(1, repeat('x', 10000))) AS bytes;
SELECT count(*) FROM generate_series(1, 100) i
WHERE bloom_key(i, i::text) <@ (SELECT bloom_agg((j, j::text), 1e-9) FROM generate_series(1, 10) j);

-- The limits: 32 levels, and a class of 2048 bytes.
SELECT repeat('ROW(', 32) || 1 || repeat(')', 32) AS rows,
       repeat('bloom_key(', 32) || 1 || repeat(')', 32) AS keys,
       repeat('ARRAY[ROW(', 16) || 1 || repeat(')]', 16) AS arrays,
       'ROW(1' || repeat(', 1', 1599) || ')' AS widest \gset
SELECT bloom_agg(:rows) @> :keys AS rows, bloom_agg(:arrays) @> :arrays AS arrays,
       bloom_agg(:widest) @> bloom_key(VARIADIC array_fill(1, '{1600}')) AS widest,
       bloom_key(VARIADIC array_fill(1, '{2046}')) IS NOT NULL AS longest;
SELECT bloom_agg(ROW(:rows));
\set VERBOSITY terse
SELECT bloom_key(:keys);
SELECT bloom_agg(ARRAY[:keys]);
SELECT bloom_agg(ROW(:arrays));
SELECT bloom_agg(ROW(:widest, :widest));
SELECT bloom_key(VARIADIC array_fill(1, '{2047}'));
SELECT bloom_key(VARIADIC array_fill(1, '{100000}'));

-- A type that doubles at each level is refused long before it is walked.
BEGIN;
CREATE TYPE level_0 AS (a int);
DO $$ BEGIN
  FOR n IN 1..12 LOOP
    EXECUTE format('CREATE TYPE level_%s AS (a level_%s, b level_%2$s)', n, n - 1);
  END LOOP;
END $$;
SELECT bloom_agg('(,)'::level_12);
ROLLBACK;
