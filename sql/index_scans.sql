-- Queries skip the tables whose index says no, and return the same rows.
\set ECHO none
\set top `echo "${PG_ABS_SRCDIR:-.}"`
\i :top/test/index/functions.sql

CREATE TABLE orders (part int, reference text, kind int, serial int) PARTITION BY LIST (part);
DO $$
BEGIN
  FOR part IN 0..9 LOOP
    EXECUTE format('CREATE TABLE orders_%s PARTITION OF orders FOR VALUES IN (%1$s)', part);
  END LOOP;
END $$;
INSERT INTO orders SELECT i % 10, 'ref-' || i, i % 7, i FROM generate_series(1, 30000) i;
CREATE INDEX orders_reference ON orders USING bloomfilter (reference) WITH (rate = 1e-6);
CREATE INDEX ON orders USING bloomfilter (kind);
ANALYZE orders;

CREATE FUNCTION find(condition text, OUT rows int8, OUT scans text) LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE 'SELECT count(*) FROM ' || condition INTO rows;
  scans := scans('SELECT count(*) FROM ' || condition);
END $$;

-- The planner asks about a key that it knows, and reads only a table that may have it.
SELECT * FROM find($$orders WHERE reference = 'ref-1234'$$);
SELECT * FROM find($$orders WHERE 'nowhere' = reference$$);
SELECT * FROM find($$orders WHERE reference IN ('ref-1', NULL, 'ref-2', 'nowhere')$$);
SELECT * FROM find($$orders WHERE reference = 'ref-1' OR reference = 'ref-2'$$);
SELECT * FROM find($$orders WHERE kind = 3$$);
SELECT * FROM find($$orders_1 WHERE reference = 'nowhere'$$);

-- A key that it does not know is taken to be in few partitions if it has few rows.
SELECT * FROM find($$orders WHERE reference = (SELECT 'ref-1234')$$);
SELECT * FROM find($$orders WHERE reference = (SELECT NULL::text)$$);
SELECT * FROM find($$orders WHERE kind = (SELECT 3)$$);
SELECT * FROM find($$orders WHERE reference = ANY (ARRAY(SELECT 'ref-1'))$$);
SELECT * FROM find($$orders_1 WHERE reference = (SELECT 'nowhere')$$);

-- A cached plan asks again at each run.
PREPARE late AS SELECT count(*) FROM orders WHERE reference = 'late';
EXECUTE late;
INSERT INTO orders VALUES (5, 'late');
EXECUTE late;
SELECT scans('EXECUTE late');
SET plan_cache_mode = force_generic_plan;
PREPARE generic(text) AS SELECT count(*) FROM orders WHERE reference = $1;
SELECT scans($$EXECUTE generic('ref-7')$$), scans($$EXECUTE generic('nowhere')$$);
RESET plan_cache_mode;

-- A B-tree wins where there is one, for a key that is absent too.
CREATE INDEX exact ON orders (reference);
SELECT * FROM find($$orders WHERE reference = 'nowhere' AND serial > 0$$);
SELECT * FROM find($$orders WHERE reference = (SELECT 'ref-1') AND serial > 0$$);
DROP INDEX exact;

-- From here on the index is used wherever it can be.
SET enable_seqscan = off;
SELECT * FROM find($$orders WHERE reference = ANY (ARRAY(SELECT 'ref-' || generate_series(1, 3)))$$);
SELECT * FROM find($$orders WHERE reference = ANY (ARRAY(SELECT 'x' WHERE false))$$);
SELECT (SELECT serial FROM orders WHERE reference = wanted) FROM unnest('{ref-1,nowhere,ref-12}'::text[]) wanted;

-- Each operator of the class finds a value that is equal, but not written alike.
CREATE TYPE pair AS (a int, b text);
CREATE FUNCTION try(type text, stored text, equal text, other text, OUT if_equal text, OUT if_other text)
LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('CREATE TABLE one AS SELECT (%s)::%s AS k', stored, type);
  CREATE INDEX ON one USING bloomfilter (k);
  if_equal := find('one WHERE k = ' || equal);
  if_other := find('one WHERE k = ' || other);
  DROP TABLE one;
END $$;
SELECT type, try.* FROM (VALUES
  ('int2', '5', '5::int8', '6::int2'), ('int4', '-5', '-5::int2', '6'), ('int8', '5', '5', '6::int8'),
  ('numeric', '5.00', '5', '5.1'), ('real', '0.5', '0.5::float8', '1::real'), ('float8', $$'-0'$$, '0::real', '1'),
  ('text', $$'a '$$, $$'a '::name COLLATE "default"$$, $$'b'$$), ('varchar', $$'a'$$, $$'a'$$, $$'b'$$),
  ('char(3)', $$'a'$$, $$'a '$$, $$'b'$$), ('name', $$repeat('x', 70) COLLATE "C"$$, quote_literal(repeat('x', 64)), $$'b'::text$$),
  ('date', $$'2000-01-02'$$, $$timestamp '2000-01-02'$$, $$'2000-01-03'$$),
  ('timestamp', $$'2000-01-02'$$, $$date '2000-01-02'$$, $$'2000-01-03'$$),
  ('timestamptz', $$'2000-01-02 01:00+01'$$, $$'2000-01-02 00:00Z'$$, 'now()'),
  ('time', $$'12:00'$$, $$'12:00:00'$$, $$'13:00'$$), ('interval', $$'1 day'$$, $$'24 hours'$$, $$'1 hour'$$),
  ('uuid', $$md5('')$$, $$md5('')::uuid$$, $$md5('a')::uuid$$), ('bytea', $$'a'$$, $$'\x61'$$, $$'b'$$),
  ('boolean', 'true', '(SELECT true)', '(SELECT false)'), ('cidr', $$'10/8'$$, $$inet '10.0.0.0/8'$$, $$'11/8'$$),
  ('macaddr', $$'010203040506'$$, $$'01:02:03:04:05:06'$$, $$'010203040507'$$), ('oid', '4e9::int8', '4000000000', '1'),
  ('jsonb', $$'{"a": 1.0}'$$, $$'{"a": 1}'$$, $$'{}'$$), ('numeric[]', $$'{1.0,NULL}'$$, $$'{1,NULL}'$$, $$'{1}'$$),
  ('pair', $$'(1,)'$$, $$'(1,)'::pair$$, $$'(1,a)'::pair$$),
  ('bloomkey', 'bloom_key(1)', 'bloom_key(1.0)', 'bloom_key(2)')
) v (type, stored, equal, other), try(type, stored, equal, other);

-- A cast that changes no bytes can still change the class.
CREATE TABLE numbers AS SELECT -1 AS a, 'x' AS b;
CREATE INDEX single ON numbers USING bloomfilter (a);
SELECT * FROM find('numbers WHERE a::oid = 4294967295');
DROP INDEX single;

-- An index on several columns needs them all.
CREATE INDEX ON numbers USING bloomfilter (a, b);
SELECT * FROM find($$numbers WHERE b = 'x' AND a = -1::int8$$);
SELECT * FROM find($$numbers WHERE b = 'y' AND a = -1$$);
SELECT * FROM find($$numbers WHERE a IN (1, 2, -1) AND b IN ('y', 'x')$$);
SELECT * FROM find($$numbers WHERE a IN (1, 2, -1) AND b IN ('y', 'z')$$);
SELECT * FROM find($$numbers WHERE a = -1$$);

-- Altering a composite type outdates an index, even if its class stays.
CREATE TABLE pairs AS SELECT (1, 'a')::pair AS p;
CREATE INDEX pairs_p ON pairs USING bloomfilter (p);
ALTER TYPE pair DROP ATTRIBUTE b, ADD ATTRIBUTE c text;
INSERT INTO pairs VALUES ('(2,b)');
SELECT * FROM find($$pairs WHERE p = '(1,)'::pair$$);
SELECT bloom_index_contains('pairs_p', p) FROM pairs;
REINDEX INDEX pairs_p;
SELECT denied('pairs_p', 'TABLE pairs'), find($$pairs WHERE p = '(3,)'::pair$$);

-- It then no longer matters whether the type could be a key.
ALTER TYPE pair ADD ATTRIBUTE d money;
INSERT INTO pairs VALUES ('(4,,)');
SELECT * FROM find($$pairs WHERE p = '(4,,)'::pair$$);

CALL clean_up();
