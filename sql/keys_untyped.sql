-- Literals and parameters that come without a type.

-- In bloom_key they are text, beside parts of any type.
PREPARE one AS SELECT bloom_key($1) = bloom_key('a'::text) AS same;
PREPARE many AS SELECT bloom_key($1, $2, $3, $4, $5) = bloom_key(VARIADIC '{a,b,c,d,NULL}'::text[]) AS same;
PREPARE mixed AS
SELECT bloom_key($1, 1) = bloom_key('a'::text, 1) AND bloom_key(1, $1) = bloom_key(1, 'a'::text) AND
       bloom_key($1, 1, 2) = bloom_key('a'::text, 1, 2) AND bloom_key(1, $1, 2) = bloom_key(1, 'a'::text, 2) AND
       bloom_key(1, 2, $1) = bloom_key(1, 2, 'a'::text) AND bloom_key($1, $2, 1) = bloom_key('a'::text, 'b'::text, 1) AND
       bloom_key($1, 1, $2) = bloom_key('a'::text, 1, 'b'::text) AND
       bloom_key('c'::varchar, $1, $2) = bloom_key('c'::text, 'a'::text, 'b'::text) AS same;
EXECUTE one('a');
EXECUTE many('a', 'b', 'c', 'd', NULL);
EXECUTE mixed('a', 'b');
SET plan_cache_mode = force_generic_plan;
EXECUTE many('a', 'b', 'c', 'd', NULL);
EXECUTE mixed('a', 'b');

-- A plan has the one form that an index or a shard can know.
PREPARE planned AS SELECT FROM generate_series(1, 2) i WHERE bloom_key(i, $1) = bloom_key(i, 'a');
EXPLAIN (COSTS OFF) EXECUTE planned('a');
RESET plan_cache_mode;

-- A literal that is too long for a name equals the name that it is cut to.
CREATE TEMP TABLE names AS
SELECT written, written::name AS name FROM unnest(ARRAY[repeat('x', 70), repeat('é', 40), repeat('y', 62) || ' z']) written;
CREATE INDEX names_name ON names USING bloomfilter (name) WITH (rate = 1e-6);
CREATE TEMP TABLE later (name name);
CREATE INDEX later_name ON later USING bloomfilter (name) WITH (rate = 1e-6);
INSERT INTO later SELECT name FROM names;

CREATE FUNCTION pg_temp.holds(test text) RETURNS bool LANGUAGE plpgsql AS $$
DECLARE
  result bool;
BEGIN
  EXECUTE format('SELECT %s FROM names', test) INTO result;
  RETURN result;
END $$;
SELECT test, bool_and(pg_temp.holds(format(test, written))) AS found,
       bool_or(pg_temp.holds(format(test, '-' || written))) AS another_found
FROM names, (VALUES
  ('bool_or(name = %L)'), ('bloom_agg(name, 1e-6) @> %L'), ('%L <@ bloom_agg(name, 100, 1e-6)'),
  ('bloom_add_all(bloom_empty(1e-6), array_agg(name)) @> ANY (ARRAY[%L])'),
  ('bool_or(bloom_add(bloom_empty(1e-6), name) @> %L)'), ('bloom_count(counting_bloom_agg(name, 1e-6), %L) = 1'),
  ($$bloom_index_contains('names_name', %L)$$), ($$bloom_index_filter('later_name') @> %L$$)) v (test)
GROUP BY test ORDER BY test COLLATE "C";

-- Text is never cut, and a short name adds nothing but itself.
SELECT bloom_agg(repeat('x', 63), 1e-6) @> repeat('x', 70) AS text_is_cut,
       bloom_agg('short'::name) = bloom_agg('short'::text) AS same_bytes;
