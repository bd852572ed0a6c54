-- Keys that the join finds equal pass the filter, whatever their bytes.
\set ECHO none
\set top `echo "${PG_ABS_SRCDIR:-.}"`
\i :top/test/join/setup.sql

-- Joins the probe values, among rows that match nothing, to the build values.
CREATE FUNCTION match(probe_type text, probe text[], build_type text, build text[],
					  filler text DEFAULT 'i + 1000', operator text DEFAULT '=',
					  OUT matches text, OUT filtered text)
LANGUAGE plpgsql AS $$
BEGIN
	EXECUTE format('CREATE TABLE probe AS
					SELECT (%s)::%2$s AS k FROM generate_series(1, 600) i
					UNION ALL SELECT v::%2$s FROM unnest($1 || NULL::text) v', filler, probe_type) USING probe;
	EXECUTE format('CREATE TABLE build AS SELECT v::%s AS k FROM unnest($1 || NULL::text) v', build_type) USING build;
	ANALYZE probe, build;
	SELECT * INTO matches, filtered
	FROM compare(format('SELECT count(*) FROM probe p JOIN build b ON p.k %s b.k', operator));
	DROP TABLE probe, build;
END $$;

-- Integers of unlike widths, negative, and at the ends of their ranges.
SELECT * FROM match('int2', '{-1,0,-32768,32767}', 'int8', '{-1,0,-32768,32767,65535,4294967295}');
SELECT * FROM match('int8', '{-1,65535,4294967295,-32768}', 'int2', '{-1,-32768}');
SELECT * FROM match('int4', '{-1,-2147483648,2147483647}', 'int8', '{-1,-2147483648,2147483647,2147483648}');
SELECT * FROM match('int8', '{-9223372036854775808,9223372036854775807,0}', 'int8', '{-9223372036854775808,9223372036854775807}');
SELECT * FROM match('int8', '{-9223372036854775808,9223372036854775807}', 'int8', '{9223372036854775806,9223372036854775807}');
SELECT * FROM match('int8', '{-9223372036854775808,9223372036854775807}', 'int8', '{-9223372036854775808,-9223372036854775807}');
SELECT * FROM match('int8', '{-2,-1,0,62,63,64,65,127,128}', 'int4', '{-1,0,63,64,127}');

-- An integer that is compared as an oid.
SELECT * FROM match('int4', '{-1,5}', 'oid', '{4294967295,5}');
SELECT * FROM match('oid', '{4294967295,5}', 'int4', '{-1,5}');

-- Equal values with other bytes.
SELECT * FROM match('numeric', '{1.0,1.000,NaN,Infinity,0.00}', 'numeric', '{1,NaN,Infinity,0}');
SELECT * FROM match('float8', '{-0,NaN,-NaN,0.5}', 'float8', '{0,NaN,0.5}');
SELECT * FROM match('float4', '{-0,NaN,0.5,0.1}', 'float8', '{0,-NaN,0.5,0.1}');
SELECT * FROM match('char(5)', '{a,""}', 'char(9)', '{a,""}');
SELECT * FROM match('varchar', '{"a  ",a}', 'char(3)', '{a}');
SELECT * FROM match('interval', '{"24 hours","1 mon"}', 'interval', '{"1 day","30 days"}', $$i * interval '1s'$$);
SELECT * FROM match('jsonb', '{1.0,[2.00]}', 'jsonb', '{1,[2]}', 'to_jsonb(-i)');
SELECT * FROM match('numeric[]', '{"{1.0,NULL}"}', 'numeric[]', '{"{1,NULL}"}', 'ARRAY[i]');

-- The types that have fast paths.
SELECT * FROM match('text', '{"",a,"a ",é}', 'varchar', '{"",a,é}');
SELECT * FROM match('name', '{"",a,é}', 'text', '{"",a,é}');
SELECT * FROM match('text', '{"",a,é}', 'name', '{"",a,é}');
SELECT * FROM match('bytea', ARRAY['', '\x00', '\x0000'], 'bytea', ARRAY['', '\x0000'], 'int4send(i)');
SELECT * FROM match('uuid', ARRAY[md5('a'), md5('b')], 'uuid', ARRAY[md5('a')], 'md5(i::text)');
SELECT * FROM match('date', '{-infinity,infinity,1999-12-31}', 'date', '{-infinity,infinity,1999-12-31}', $$date '2000-01-01' + i$$);
SELECT * FROM match('timestamp', '{-infinity,1999-12-31}', 'timestamp', '{-infinity,infinity,1999-12-31}', $$date '2000-01-01' + i$$);
CREATE DOMAIN code AS int CHECK (VALUE <> 0);
SELECT * FROM match('code', '{-1,1}', 'int8', '{-1,0}');

-- An operator of the user's, on a type that has a fast path: equal but for sign.
CREATE FUNCTION same_size(a int, b int) RETURNS bool LANGUAGE plpgsql IMMUTABLE STRICT
AS 'BEGIN RETURN abs(a) = abs(b); END';
CREATE FUNCTION hash_size(a int) RETURNS int LANGUAGE sql IMMUTABLE STRICT RETURN hashint4(abs(a));
CREATE OPERATOR |=| (FUNCTION = same_size, LEFTARG = int, RIGHTARG = int, COMMUTATOR = |=|,
					 HASHES, JOIN = eqjoinsel);
CREATE OPERATOR CLASS size_ops FOR TYPE int USING hash AS OPERATOR 1 |=|, FUNCTION 1 hash_size(int);
SELECT matches FROM match('int', '{-5,5,6}', 'int', '{5,-6}', operator => '|=|');

-- An operator that matches NULL to NULL.
CREATE FUNCTION same_or_null(a int, b int) RETURNS bool LANGUAGE plpgsql IMMUTABLE
AS 'BEGIN RETURN a IS NOT DISTINCT FROM b; END';
CREATE OPERATOR ?=? (FUNCTION = same_or_null, LEFTARG = int, RIGHTARG = int, COMMUTATOR = ?=?,
					 HASHES, JOIN = eqjoinsel);
CREATE OPERATOR CLASS null_ops FOR TYPE int USING hash AS OPERATOR 1 ?=?, FUNCTION 1 hashint4(int);
SELECT * FROM match('int', '{5}', 'int', '{5}', operator => '?=?');

-- A join that tells 1.0 from 1.00 does not split a group that holds both.
CREATE FUNCTION same_digits(a numeric, b numeric) RETURNS bool LANGUAGE plpgsql IMMUTABLE STRICT
AS 'BEGIN RETURN a::text = b::text; END';
CREATE FUNCTION hash_digits(a numeric) RETURNS int LANGUAGE sql IMMUTABLE STRICT RETURN hashtext(a::text);
CREATE OPERATOR === (FUNCTION = same_digits, LEFTARG = numeric, RIGHTARG = numeric, COMMUTATOR = ===,
					 HASHES, JOIN = eqjoinsel);
CREATE OPERATOR CLASS digit_ops FOR TYPE numeric USING hash AS OPERATOR 1 ===, FUNCTION 1 hash_digits(numeric);
CREATE TABLE scales AS SELECT round(i % 500, i / 500) AS k FROM generate_series(0, 1999) i;
ANALYZE scales;
SELECT * FROM compare($$
	SELECT count(*), sum(c) FROM (SELECT k, count(*) AS c FROM scales GROUP BY k) s
	JOIN dim d ON s.k === d.k::numeric$$);

-- A hash function that can fail is not called for rows that the query excludes.
CREATE FUNCTION same_number(a text, b text) RETURNS bool LANGUAGE plpgsql IMMUTABLE STRICT
AS 'BEGIN RETURN a::int = b::int; END';
CREATE FUNCTION hash_number(a text) RETURNS int LANGUAGE sql IMMUTABLE STRICT RETURN hashint4(a::int);
CREATE OPERATOR #=# (FUNCTION = same_number, LEFTARG = text, RIGHTARG = text, COMMUTATOR = #=#,
					 HASHES, JOIN = eqjoinsel);
CREATE OPERATOR CLASS number_ops FOR TYPE text USING hash AS OPERATOR 1 #=#, FUNCTION 1 hash_number(text);
CREATE TABLE raw AS
SELECT id, CASE WHEN id % 2 = 0 THEN id::text ELSE 'junk' END AS k FROM generate_series(1, 1000) id;
ANALYZE raw;
SELECT answer FROM compare($$SELECT count(*) FROM raw r JOIN dim d ON r.k #=# d.k::text WHERE r.k <> 'junk'$$);
SELECT answer FROM compare($$
	SELECT count(*) FROM (SELECT r.k FROM raw r JOIN mid m ON m.k = r.id OFFSET 0) r
	JOIN dim d ON r.k #=# d.k::text$$);

-- Nor is one that an array, a row or a range calls for its elements.
CREATE TYPE size AS ENUM ('small', 'large', 'junk');
CREATE FUNCTION same_label(a size, b size) RETURNS bool LANGUAGE sql IMMUTABLE STRICT RETURN enum_eq(a, b);
CREATE FUNCTION hash_label(a size) RETURNS int LANGUAGE sql IMMUTABLE STRICT RETURN 1 / (a::text <> 'junk')::int;
CREATE OPERATOR ==# (FUNCTION = same_label, LEFTARG = size, RIGHTARG = size, HASHES);
CREATE FUNCTION order_label(a size, b size) RETURNS int LANGUAGE sql IMMUTABLE STRICT RETURN enum_cmp(a, b);
CREATE OPERATOR CLASS label_ops DEFAULT FOR TYPE size USING btree AS OPERATOR 3 ==#, FUNCTION 1 order_label(size, size);
CREATE OPERATOR CLASS label_ops DEFAULT FOR TYPE size USING hash AS OPERATOR 1 ==#, FUNCTION 1 hash_label(size);
CREATE TYPE sized AS (n int, s size);
CREATE TYPE sizes AS RANGE (SUBTYPE = size, MULTIRANGE_TYPE_NAME = multisizes);
CREATE DOMAIN sized_list AS sized[];
CREATE TABLE boxes AS
SELECT id, ARRAY[s] AS list, (1, s)::sized AS pair, sizes(s, s, '[]') AS span,
	   multisizes(sizes(s, s, '[]')) AS spans, ARRAY[(1, s)::sized]::sized_list AS nested,
	   (id, 0, 0, 'plain')::fact AS plain
FROM generate_series(1, 200) id, CAST(CASE WHEN id % 2 = 1 THEN 'small' ELSE 'junk' END AS size) s;
CREATE TABLE box AS SELECT * FROM boxes WHERE id = 1;
ANALYZE boxes (id), box (id);
SELECT key, c.*
FROM unnest('{list,pair,span,spans,nested,plain}'::text[]) key,
	 compare(format('SELECT count(*) FROM boxes a JOIN box b USING (%I) WHERE a.id %% 2 <> 0', key)) c;

-- The join computes no more of a build row's keys after one that is NULL.
SELECT answer FROM compare('SELECT count(*) FROM fact f JOIN dim d ON f.k = d.k AND f.j = 100 / (5 - d.g)');

-- A build key that holds a subquery.
SELECT answer FROM compare('SELECT count(*) FROM fact f JOIN dim d ON f.k = (SELECT max(k) FROM mid WHERE mid.k <= d.k)');

-- The two keys of one join come from two scans.
SET join_collapse_limit = 1;
SELECT * FROM compare('SELECT count(*) FROM fact f JOIN mid m ON m.j = f.j JOIN dim d ON d.k = f.k AND d.j = m.k');
RESET join_collapse_limit;

-- System columns and whole rows as keys.
SELECT answer FROM compare('SELECT count(*) FROM fact a JOIN (SELECT ctid FROM fact WHERE k = 1) b ON a.ctid = b.ctid');
SELECT answer FROM compare($$SELECT count(*) FROM fact f JOIN pg_class c ON c.oid = f.tableoid$$);
SELECT answer FROM compare('SELECT count(*) FROM fact a JOIN fact b ON a = b WHERE b.k = 1');

CALL clean_up();
