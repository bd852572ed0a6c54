-- A scan that tests "key <@ filter" a page at a time gives the answer of the
-- operator, false positives included.  The filters here are loose, to have many.
\set ECHO none
\set top `echo "${PG_ABS_SRCDIR:-.}"`
\i :top/test/join/setup.sql

CREATE DOMAIN positive AS int CHECK (VALUE > 0);
CREATE TYPE pair AS (a int, b text);
CREATE TABLE keys AS
SELECT i AS id, (i - 500)::int2 AS int2, nullif(i - 500, 7) AS int4, (i - 500) * 9000000000000000 AS int8,
	   round(i - 500, i % 3) AS numeric, i::positive AS domain,
	   (i / 4.0)::float4 AS float4, CASE i WHEN 10 THEN '-0' WHEN 20 THEN 'NaN' ELSE i / 4.0::float8 END AS float8,
	   CASE i WHEN 10 THEN '' ELSE repeat('é', i % 80) || i || repeat(' ', i % 3) END AS text,
	   i::varchar AS varchar, i::char(6) AS bpchar, i::name AS name,
	   CASE i WHEN 10 THEN 'infinity' ELSE date '1999-01-01' + i END AS date,
	   timestamp '1999-01-01' + i * interval '1 day' AS timestamp, to_timestamp(i) AS timestamptz,
	   time '00:00' + i * interval '1 s' AS time, i * interval '24 hours' AS interval,
	   md5(i::text)::uuid AS uuid, int4send(i) AS bytea, i % 10 = 0 AS bool,
	   inet '10.0.0.0' + i AS inet, lpad(i::text, 12, '0')::macaddr AS macaddr, (-i)::oid AS oid,
	   jsonb_build_array(i) AS jsonb, ARRAY[i, NULL] AS array, (i, 'x')::pair AS composite,
	   bloom_key(i, 'x') AS bloomkey
FROM generate_series(1, 1000) i;
INSERT INTO keys (id) VALUES (1010);
ANALYZE keys;

-- Every class of key: all 100 members pass, and the same others as with the operator.
SELECT attname, c.*
FROM pg_attribute, compare(format($$
	SELECT count(*) FILTER (WHERE id %% 10 = 0), count(*), sum(id) FROM keys
	WHERE %1$I <@ (SELECT bloom_agg(%1$I, 0.2) FROM keys WHERE id %% 10 = 0)$$, attname)) c
WHERE attrelid = 'keys'::regclass AND attnum > 1 ORDER BY attnum;

-- The filter was built from another type of the class.
SELECT probe, build, c.*
FROM (VALUES ('int2', 'numeric'), ('numeric', 'int4'), ('float4', 'float8'), ('bpchar', 'varchar'),
			 ('name', 'bpchar'), ('date', 'timestamp'), ('timestamp', 'date'), ('composite', 'bloomkey'))
	 AS types (probe, build),
	 compare(format($$
	SELECT count(*), sum(id) FROM keys
	WHERE %I <@ (SELECT bloom_agg(%I, 0.2) FROM keys WHERE id %% 10 = 0)$$, probe, build)) c;

-- Several columns, of which some are NULL, and expressions.
SELECT * FROM compare('SELECT id FROM fact WHERE bloom_key(k, j) <@ (SELECT bloom_agg(bloom_key(k, j), 0.1) FROM dim)');
SELECT * FROM compare('SELECT id FROM fact WHERE bloom_key(k, note) <@ (SELECT bloom_agg((k, note), 0.1) FROM fact WHERE k IS NULL)');
SELECT answer FROM compare($$SELECT id FROM fact WHERE bloom_key(k, 'salt') <@ (SELECT bloom_agg(bloom_key(k, 'salt'), 0.1) FROM dim)$$);
SELECT answer FROM compare('SELECT id FROM fact WHERE (SELECT bloom_agg((k, j), 0.1) FROM dim) @> (k, j)');
SELECT answer FROM compare('SELECT id FROM fact WHERE k + 1 <@ (SELECT bloom_agg(k, 0.1) FROM dim)');

-- A cast that changes no bytes can still change the class.
SELECT answer FROM compare('SELECT id FROM keys WHERE int4::oid <@ (SELECT bloom_agg(oid, 0.1) FROM keys)');
SELECT answer FROM compare('SELECT id FROM keys WHERE varchar::bpchar <@ (SELECT bloom_agg(k::text, 0.1) FROM dim)');

-- Keys that are compressed, out of line, or a default that the row lacks.
CREATE TABLE stored (t text);
INSERT INTO stored SELECT repeat(i::text, 1500) FROM generate_series(10, 59) i;
ALTER TABLE stored ALTER t SET STORAGE external, ADD k int DEFAULT 25;
INSERT INTO stored SELECT repeat(i::text, 1500), i FROM generate_series(10, 59) i;
SELECT * FROM compare('SELECT k FROM stored WHERE t <@ (SELECT bloom_agg(repeat(k::text, 1500), 1e-6) FROM dim)');
SELECT * FROM compare('SELECT k FROM stored WHERE k <@ (SELECT bloom_agg(k, 1e-6) FROM dim)');

-- The operator's errors are raised when it would raise them, and only then.
SELECT answer FROM compare('SELECT id FROM fact WHERE note <@ (SELECT bloom_agg(k) FROM dim)');
SELECT answer FROM compare('SELECT id FROM fact WHERE bloom_key(k, note) <@ (SELECT bloom_agg((k, j)) FROM dim)');
SELECT answer FROM compare('SELECT id FROM fact WHERE ctid <@ (SELECT bloom_agg(k) FROM dim)');
SELECT answer FROM compare('SELECT id FROM fact WHERE id < 0 AND note <@ (SELECT bloom_agg(k) FROM dim)');
SELECT answer FROM compare('SELECT id FROM fact WHERE id < 0 AND k <@ (SELECT bloom_agg(k / 0) FROM dim)');
CREATE TABLE unfit (p point, t text);
SELECT answer FROM compare('SELECT * FROM unfit WHERE p <@ (SELECT bloom_agg(k) FROM dim)');
SELECT answer FROM compare('SELECT * FROM unfit WHERE t <@ (SELECT bloom_agg(k / 0) FROM dim)');
INSERT INTO unfit VALUES (NULL, NULL);
SELECT answer FROM compare('SELECT * FROM unfit WHERE p <@ (SELECT bloom_agg(k) FROM dim)');
SELECT answer FROM compare('SELECT * FROM unfit WHERE t <@ (SELECT bloom_agg(k) FROM dim)');
INSERT INTO unfit VALUES ('(1,1)', NULL);
SELECT answer FROM compare('SELECT * FROM unfit WHERE p <@ (SELECT bloom_agg(k) FROM dim)');

CALL clean_up();
