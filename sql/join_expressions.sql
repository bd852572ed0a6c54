-- Join keys that are expressions.
\set ECHO none
\set top `echo "${PG_ABS_SRCDIR:-.}"`
\i :top/test/join/setup.sql

-- Joins the rows of a table to those of them that are chosen, by an expression.
CREATE FUNCTION by_key(source text, key text, OUT answer text, OUT filtered text) LANGUAGE plpgsql AS $$
BEGIN
	EXECUTE format('CREATE TABLE keys AS SELECT DISTINCT %s AS key FROM %I WHERE chosen', key, source);
	ANALYZE keys;
	SELECT * INTO answer, filtered
	FROM compare(format('SELECT s.* FROM %I s JOIN keys ON %s = key', source, key));
	DROP TABLE keys;
END $$;

-- Every half hour around changes of the clocks, one at midnight and one that
-- skips a whole day; before 2000; and times without a day.
CREATE TABLE times AS
SELECT tz, tz AT TIME ZONE 'UTC' AS ts, (tz AT TIME ZONE 'UTC')::date AS d, i = 0 AS chosen
FROM unnest('{2024-03-10 12:00Z, 2024-11-03 12:00Z, 2018-11-04 12:00Z, 2018-02-17 12:00Z, 2011-12-30 12:00Z,
			  2024-03-31 12:00Z, 1969-12-31 12:00Z}'::timestamptz[]) middle,
	 generate_series(-200, 200) i, LATERAL (SELECT middle + i * interval '30 min' AS tz) t
UNION ALL
SELECT t::timestamptz, t::timestamp, t::date, t <> '-infinity'
FROM unnest('{infinity, -infinity, 9999-01-01, 4000-01-01 BC, NULL}'::text[]) t;
ANALYZE times;
\set keys '(VALUES (''tz::date''), (''date_trunc(''''day'''', tz)''), (''date_trunc(''''week'''', tz)''), (''d::timestamptz'')) v (key)'
SET TimeZone = 'America/New_York';
SELECT key, r.* FROM :keys, by_key('times', key) r;
SET TimeZone = 'America/Sao_Paulo';
SELECT key, r.* FROM :keys, by_key('times', key) r;
SET TimeZone = 'Pacific/Apia';
SELECT key, r.* FROM :keys, by_key('times', key) r;
SET TimeZone = 'Asia/Kathmandu';
SELECT key, r.* FROM :keys, by_key('times', key) r;
SELECT * FROM by_key('times', 'ts::date');
SELECT * FROM by_key('times', $$date_trunc('WEEK', ts)::date$$);

-- An hour is not the same all day.
SELECT * FROM by_key('times', $$date_trunc('hour', ts)$$);
RESET TimeZone;

-- A field of jsonb, whatever it holds, in documents that are compressed or
-- stored out of line too.
CREATE TABLE docs (doc jsonb, chosen bool, is_integer bool);
INSERT INTO docs SELECT jsonb_build_object('k', CASE i % 2 WHEN 0 THEN to_jsonb(i) ELSE to_jsonb(i::text) END), i % 99 = 0, true
FROM generate_series(1, 1000) i;
INSERT INTO docs SELECT doc, true, true
FROM unnest(ARRAY['{"k": -5}', '{"k": "-6"}', '{"k": " 7 "}', '{"k": "+8"}', '{"k": "0009"}', '{"k": "2147483647"}',
				  '{"k": 1e3}', '{"k": null}', '{"j": 1}', '["k", 1]', '"k"', '1', 'null', NULL]::jsonb[]) doc;
INSERT INTO docs VALUES (jsonb_build_object('k', 2001, 'pad', repeat('x', 10000)), true, true);
INSERT INTO docs SELECT jsonb_build_object('k', 2002, 'pad', string_agg(md5(i::text), '')), true, true FROM generate_series(1, 500) i;
ANALYZE docs;
SELECT * FROM by_key('docs', $$(doc ->> 'k')::int$$);
INSERT INTO docs VALUES ('{"k": 5000000000}', true, false), ('{"k": "5000000001"}', true, false);
SELECT * FROM by_key('docs', $$(doc ->> 'k')::int8$$);
INSERT INTO docs SELECT doc, true, false
FROM unnest(ARRAY['{"k": 1.50}', '{"k": true}', '{"k": ""}', '{"k": "junk"}', '{"k": [1]}', '{"k": {"k": 1}}']::jsonb[]) doc;
SELECT * FROM by_key('docs', $$doc ->> 'k'$$);

-- The shortcut fails on no row that the quals reject, and hides no junk.
SELECT * FROM compare($$SELECT * FROM docs s JOIN dim d ON (doc ->> 'k')::int = d.k WHERE is_integer$$);
SELECT * FROM compare($$SELECT * FROM docs s JOIN dim d ON (doc ->> 'k')::int = d.k WHERE is_integer OR doc ->> 'k' = 'junk'$$);

-- Integers and uuids as text.
CREATE TABLE numbers AS
SELECT i::int2 AS small, i * 1000 AS medium, i * 10000000000 AS big, md5(i::text)::uuid AS u, i % 50 = 0 AS chosen
FROM generate_series(-500, 500) i
UNION ALL VALUES ('-32768'::int2, '-2147483648'::int4, '-9223372036854775808'::int8, NULL::uuid, true);
ANALYZE numbers;
SELECT key, r.* FROM unnest('{small::text, medium::varchar, big::text, u::text}'::text[]) key, by_key('numbers', key) r;

-- An expression that cannot fail is computed anywhere, even if it is not strict.
SELECT * FROM compare('SELECT * FROM fact f JOIN dim d ON f.id % 1000 = d.k');
SELECT * FROM compare('SELECT * FROM fact f JOIN dim d ON coalesce(f.k, 25) = d.k');

-- One that could fail is computed only for rows that have passed the quals.
SET join_collapse_limit = 1;
CREATE TABLE raw AS
SELECT id, CASE WHEN id % 2 = 0 THEN id::text ELSE 'junk' END AS k FROM generate_series(1, 1000) id;
ANALYZE raw;
SELECT * FROM compare('SELECT * FROM raw r JOIN dim d ON r.k::int = d.k WHERE r.id % 2 = 0');
SELECT * FROM compare('SELECT * FROM raw r JOIN dim d ON r.k::int = d.k');

-- And not beneath a node that drops rows.
SELECT * FROM compare('SELECT * FROM raw r JOIN generate_series(0, 500, 2) g (id) USING (id) JOIN dim d ON r.k::int = d.k');

-- A key scan does not compute it for its source either.
SET bloomfilter.enable_key_scans = on;
SELECT * FROM compare_key_scans('SELECT * FROM (SELECT * FROM raw WHERE id + 0 = 2) r LEFT JOIN dim d ON r.k::int = d.k');

-- A key scan that meets a key which it cannot tell gives no set.
CALL join_by('mergejoin');
SELECT * FROM compare_key_scans($$SELECT count(f.id) FROM docs s LEFT JOIN fact f ON (doc ->> 'k')::int = f.id WHERE NOT chosen$$);
SELECT * FROM compare_key_scans($$SELECT count(f.id) FROM docs s LEFT JOIN fact f ON (doc ->> 'k')::int = f.id WHERE is_integer$$);

-- No expression fetches a toasted value: neither a key, nor a key scan's qual.
CREATE TABLE bulky AS SELECT k, k || repeat(' ', CASE WHEN k < 300 THEN 5000 ELSE 0 END) AS body FROM mid;
ANALYZE bulky;
CALL join_by('hashjoin');
SELECT checked, removed FROM filters($$SELECT * FROM bulky b JOIN (VALUES ('400'), ('402')) v ON btrim(body) = column1$$);
SET bloomfilter.enable_key_scans = on;
CALL join_by('mergejoin');
SELECT * FROM compare($$SELECT id FROM bulky b LEFT JOIN fact f USING (k) WHERE btrim(body) = '400'$$);
SELECT removed FROM filters($$SELECT id FROM bulky b LEFT JOIN fact f USING (k) WHERE btrim(body) = '400'$$);

CALL clean_up();
