-- Scalar keys: equal values match, unequal ones do not, and classes do not mix.

CREATE DOMAIN pg_temp.positive AS int CHECK (VALUE > 0);
CREATE DOMAIN pg_temp.label AS varchar(9);

-- What SQL's = says of two expressions, and what filters of one say of the other.
CREATE FUNCTION pg_temp.compare(a text, b text, OUT equal bool, OUT contained bool, OUT same_bytes bool)
LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format(
    'SELECT a = b, fa @> b AND a <@ fb AND bloom_contains(ca, b), fa = fb
     FROM (SELECT a, b, bloom_agg(a, 1e-9) AS fa, bloom_agg(b, 1e-9) AS fb, counting_bloom_agg(a, 1e-9) AS ca
           FROM (SELECT %s AS a, %s AS b) v GROUP BY a, b) s', a, b)
  INTO equal, contained, same_bytes;
END $$;

-- Equal keys.
SELECT a, b, equal AND contained AND same_bytes AS match
FROM (VALUES
  ($$(-1)::int2$$, $$-1$$),
  ($$(-1)::int2$$, $$(-1)::int8$$),
  ($$5$$, $$5.00$$),
  ($$0$$, $$-0.000$$),
  ($$1.50$$, $$1.5$$),
  ($$100000::int8$$, $$1e5$$),
  ($$9223372036854775807$$, $$9223372036854775807.0$$),
  ($$(-9223372036854775808)::int8$$, $$-9223372036854775808.0$$),
  ($$9223372036854775808$$, $$9223372036854775808.00$$),
  ($$1e100$$, $$1e100 + 0.00$$),
  ($$'NaN'::numeric$$, $$'inf'::numeric * 0$$),
  ($$'inf'::numeric$$, $$'inf'::numeric + 0.1$$),
  ($$5::pg_temp.positive$$, $$5::int8$$),
  ($$0::float8$$, $$'-0'::float8$$),
  ($$0::float4$$, $$'-0'::float8$$),
  ($$1.5::float4$$, $$1.5::float8$$),
  ($$'NaN'::float8$$, $$-'NaN'::float8$$),
  ($$'NaN'::float4$$, $$'inf'::float8 * 0$$),
  ($$'-inf'::float4$$, $$'-inf'::float8$$),
  ($$''::text$$, $$''::varchar$$),
  ($$''::text$$, $$''::char(3)$$),
  ($$'ab'::char(3)$$, $$'ab'::char(5)$$),
  ($$'ab'::char(3)$$, $$'ab  '::varchar$$),
  ($$'ab'::name$$, $$'ab'::text$$),
  ($$'ab'::pg_temp.label$$, $$'ab'::text$$),
  ($$'ab' COLLATE "C"$$, $$'ab'::text$$),
  ($$U&'\00E9'::name$$, $$U&'\00E9'::char(2)$$),
  ($$date '2024-02-29'$$, $$timestamp '2024-02-29 00:00'$$),
  ($$date '0044-03-15 BC'$$, $$timestamp '0044-03-15 BC'$$),
  ($$date 'infinity'$$, $$timestamp 'infinity'$$),
  ($$date '-infinity'$$, $$timestamp '-infinity'$$),
  ($$date '300000-01-01'$$, $$date '299999-12-31' + 1$$),
  ($$timestamptz '2024-01-01 12:00Z'$$, $$timestamptz '2024-01-01 14:00+02'$$),
  ($$time '12:00'$$, $$'12:00:00.2'::time(0)$$),
  ($$interval '1 day'$$, $$interval '24 hours'$$),
  ($$interval '1 year'$$, $$interval '360 days'$$),
  ($$interval '1 day -1 hour'$$, $$interval '23 hours'$$),
  ($$interval '-1 day 1 hour'$$, $$interval '-23 hours'$$),
  ($$interval '1 month -30 days'$$, $$interval '0'$$),
  ($$interval '1000000 years'$$, $$interval '360000000 days'$$),
  ($$md5('a')::uuid$$, $$upper(md5('a'))::uuid$$),
  ($$'\x6162'::bytea$$, $$'ab'::bytea$$),
  ($$''::bytea$$, $$'\x'::bytea$$),
  ($$true$$, $$1 < 2$$),
  ($$inet '10.0.0.0/8'$$, $$cidr '10/8'$$),
  ($$inet '::1'$$, $$cidr '::1/128'$$),
  ($$macaddr '08:00:2b:01:02:03'$$, $$macaddr '08002B010203'$$),
  ($$4294967295::oid$$, $$(-1)::oid$$),
  ($$jsonb '1.0'$$, $$jsonb '1'$$),
  ($$jsonb '{"a": [1.50], "bb": null}'$$, $$jsonb '{"bb": null, "a": [1.5]}'$$)
) v(a, b), pg_temp.compare(a, b);

-- Unequal keys that a careless hash would confuse.
SELECT a, b, NOT (equal OR contained OR same_bytes) AS differ
FROM (VALUES
  ($$-1$$, $$4294967295$$),
  ($$1$$, $$1.1$$),
  ($$10$$, $$100.0$$),
  ($$9223372036854775807$$, $$9223372036854775808$$),
  ($$0$$, $$'NaN'::numeric$$),
  ($$'inf'::numeric$$, $$'-inf'::numeric$$),
  ($$0.1::float4$$, $$0.1::float8$$),
  ($$'a'::text$$, $$'A'::text$$),
  ($$'a'::text$$, $$' a'::text$$),
  ($$'a'::text$$, $$E'a\t'::text$$),
  ($$'a'::bytea$$, $$'a '::bytea$$),
  ($$''::bytea$$, $$'\x00'::bytea$$),
  ($$date '2024-02-29'$$, $$timestamp '2024-02-29 00:00:01'$$),
  ($$date '300000-01-01'$$, $$date 'infinity'$$),
  ($$date '300000-01-01'$$, $$date '300000-01-02'$$),
  ($$time '00:00'$$, $$time '24:00'$$),
  ($$interval '1 year'$$, $$interval '365 days'$$),
  ($$true$$, $$false$$),
  ($$inet '10.0.0.0/8'$$, $$inet '10.0.0.0/9'$$),
  ($$inet '0.0.0.0/0'$$, $$inet '::/0'$$),
  ($$jsonb '1'$$, $$jsonb '[1]'$$),
  ($$jsonb '1'$$, $$jsonb '"1"'$$),
  ($$jsonb '"a"'$$, $$jsonb '"a "'$$),
  ($$jsonb '[]'$$, $$jsonb '{}'$$),
  ($$jsonb 'null'$$, $$jsonb 'false'$$),
  ($$jsonb '[1, 2]'$$, $$jsonb '[2, 1]'$$),
  ($$jsonb '[[1], 2]'$$, $$jsonb '[[1, 2]]'$$),
  ($$jsonb '{"a": 1, "b": 2}'$$, $$jsonb '{"a": 2, "b": 1}'$$)
) v(a, b), pg_temp.compare(a, b);

-- A key is its value, however it is stored.
CREATE TEMP TABLE long (t text, b bytea, j jsonb, n numeric);
CREATE TEMP VIEW fresh AS
SELECT t, t::bytea AS b, to_jsonb(t) AS j, repeat('7', n)::numeric AS n
FROM unnest('{1,9000,100000}'::int[]) n, repeat('ab', n) t;
INSERT INTO long TABLE fresh;
ALTER TABLE long ALTER t SET STORAGE external, ALTER b SET STORAGE external,
                 ALTER j SET STORAGE external, ALTER n SET STORAGE external;
INSERT INTO long TABLE fresh;
SELECT (SELECT (bloom_agg(t), bloom_agg(b), bloom_agg(j), bloom_agg(n)) FROM long) =
       (SELECT (bloom_agg(t), bloom_agg(b), bloom_agg(j), bloom_agg(n)) FROM fresh) AS same;

-- Each class is recorded, and a key of any other is an error, never false.
CREATE TEMP TABLE class (key text);
INSERT INTO class VALUES
  ('1'), ('1::float8'), ($$'1'::text$$), ($$date '2000-01-01'$$), ($$timestamptz '2000-01-01Z'$$),
  ($$time '01:00'$$), ($$interval '1 hour'$$), ($$md5('')::uuid$$), ($$'1'::bytea$$), ('true'),
  ($$inet '::1'$$), ($$macaddr '08002b010203'$$), ('1::oid'), ($$jsonb '1'$$), ('ARRAY[1]'), ('ROW(1)');

CREATE FUNCTION pg_temp.result(expression text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  result text;
BEGIN
  EXECUTE 'SELECT ' || expression INTO result;
  RETURN result;
EXCEPTION WHEN datatype_mismatch THEN
  RETURN 'mismatch';
END $$;

SELECT a.key, pg_temp.result(format('(bloom_info(bloom_agg(%s))).key_type', a.key)) AS class,
       string_agg(answer, ',') FILTER (WHERE a.key = b.key) AS itself,
       string_agg(DISTINCT answer, ',') FILTER (WHERE a.key <> b.key) AS others
FROM class a, class b, pg_temp.result(format('bloom_agg(%s) @> (%s)', a.key, b.key)) answer
GROUP BY a.key ORDER BY 2;

-- An untyped literal or parameter is text.
SELECT bloom_agg('abc'::varchar) @> 'abc' AS literal, 'abc' <@ bloom_agg('abc') AS commuted;
PREPARE untyped AS SELECT bloom_agg(42) @> $1;
SELECT parameter_types FROM pg_prepared_statements WHERE name = 'untyped';
EXECUTE untyped('42');
\echo :LAST_ERROR_SQLSTATE
SELECT bloom_agg(42) @> '42';
SELECT bloom_agg(md5('')::uuid) @> md5('');
SELECT bloom_add(bloom_agg(1), 1::float8);
SELECT bloom_add_all(bloom_agg(date '2000-01-01'), ARRAY[now()]);
