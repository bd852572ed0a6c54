-- No filter sees, or counts, the rows that a user may not see.
\set ECHO none
\set top `echo "${PG_ABS_SRCDIR:-.}"`
\i :top/test/join/setup.sql

CREATE ROLE regress_bloom_reader;
CREATE TABLE secret AS TABLE fact;
ANALYZE secret;
ALTER TABLE secret ENABLE ROW LEVEL SECURITY;
CREATE POLICY low_ids ON secret USING (id + 0 <= 1000);
CREATE VIEW barrier WITH (security_barrier) AS SELECT * FROM fact WHERE id + 0 <= 1000;
CREATE VIEW joining_barrier WITH (security_barrier) AS SELECT id, k FROM fact JOIN mid USING (k);
CREATE VIEW above_barrier AS SELECT * FROM barrier;
CREATE FUNCTION inlined_secret() RETURNS SETOF secret LANGUAGE sql STABLE AS 'SELECT * FROM secret';
CREATE FUNCTION inlined_barrier() RETURNS SETOF barrier LANGUAGE sql STABLE AS 'SELECT * FROM barrier';
GRANT USAGE ON SCHEMA join_test TO regress_bloom_reader;
GRANT SELECT, UPDATE ON secret, barrier, joining_barrier, above_barrier, dim TO regress_bloom_reader;

-- The owner is exempt from the policy, so the filter sees whole pages.
PREPARE cached AS SELECT count(*) FROM secret JOIN dim USING (k);
SELECT checked > 4900 FROM filters('EXECUTE cached');

-- For others it sees only the rows that the policy or the view has let through.
-- It does not enter a view that does more than restrict one table.
SET ROLE regress_bloom_reader;
SELECT checked BETWEEN 1 AND 1000 FROM filters('EXECUTE cached');
SELECT * FROM compare('SELECT * FROM secret JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM barrier JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM joining_barrier JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM above_barrier JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM inlined_secret() JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM inlined_barrier() JOIN dim USING (k)');
SELECT * FROM compare('SELECT (SELECT count(*) FROM barrier JOIN dim USING (k))');
SELECT * FROM compare('WITH c AS MATERIALIZED (SELECT id FROM barrier JOIN dim USING (k)) SELECT * FROM c');
SELECT * FROM compare('UPDATE secret s SET j = 0 FROM dim d WHERE d.k = s.k RETURNING id');
SELECT * FROM compare('UPDATE barrier b SET j = 0 FROM dim d WHERE d.k = b.k RETURNING id');

-- A filter of the user's own is not tried on hidden rows either.
SELECT * FROM compare('SELECT * FROM secret WHERE id <@ bloom_add(bloom_empty(1e-6), 4000)');
SELECT * FROM compare('SELECT * FROM barrier WHERE id <@ bloom_add(bloom_empty(1e-6), 4000)');
SELECT * FROM compare('SELECT * FROM inlined_secret() WHERE id <@ bloom_add(bloom_empty(1e-6), 4000)');
SELECT * FROM compare('SELECT * FROM inlined_barrier() WHERE id <@ bloom_add(bloom_empty(1e-6), 4000)');

-- A filtered scan needs the privileges of a plain one.
SELECT answer FROM compare('SELECT * FROM fact JOIN dim USING (k)');
RESET ROLE;

-- Tables of which the reader sees the rows with an id up to 100, in each of
-- the ways that rows can be hidden.
CREATE TABLE plain WITH (autovacuum_enabled = off) AS SELECT id, k FROM fact WHERE id <= 400;
CREATE TABLE policed WITH (autovacuum_enabled = off) AS TABLE plain;
CREATE TABLE parted (id int, k int) PARTITION BY HASH (id);
CREATE TABLE parted_a PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 0) WITH (autovacuum_enabled = off);
CREATE TABLE parted_b PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 1) WITH (autovacuum_enabled = off);
INSERT INTO parted TABLE plain;
CREATE TABLE grants WITH (autovacuum_enabled = off) AS SELECT generate_series(1, 100) AS id;
CREATE TABLE granted WITH (autovacuum_enabled = off) AS TABLE plain;
CREATE INDEX ON plain (k);
CREATE INDEX ON policed (k);
CREATE INDEX ON parted (k);
CREATE INDEX ON granted (k);
CREATE INDEX ON grants (id);
CREATE TABLE probes AS SELECT i * 7 AS k FROM generate_series(1, 40) i;
CREATE INDEX ON probes (k);
ANALYZE plain, policed, parted, grants, granted, probes;
ALTER TABLE policed ENABLE ROW LEVEL SECURITY;
ALTER TABLE parted ENABLE ROW LEVEL SECURITY;
ALTER TABLE granted ENABLE ROW LEVEL SECURITY;
CREATE POLICY low_ids ON policed USING (id + 0 <= 100);
CREATE POLICY low_ids ON parted USING (id + 0 <= 100);
CREATE POLICY listed ON granted USING ((SELECT true FROM grants g WHERE g.id = granted.id));
CREATE VIEW restricting WITH (security_barrier) AS SELECT * FROM plain WHERE id + 0 <= 100;
CREATE VIEW joining WITH (security_barrier) AS SELECT id, k FROM plain JOIN grants USING (id);
CREATE VIEW grouped WITH (security_barrier) AS SELECT id, k FROM plain GROUP BY id, k HAVING min(id) <= 100;
CREATE VIEW sublinked WITH (security_barrier) AS SELECT * FROM plain p WHERE (SELECT true FROM grants g WHERE g.id = p.id);
CREATE VIEW united WITH (security_barrier) AS
SELECT * FROM plain WHERE id + 0 <= 50 UNION ALL SELECT * FROM plain WHERE id + 0 BETWEEN 51 AND 100;
CREATE FUNCTION inlined() RETURNS SETOF policed LANGUAGE sql STABLE AS 'SELECT * FROM policed';
CREATE FUNCTION inlined_view() RETURNS SETOF joining LANGUAGE sql STABLE AS 'SELECT * FROM joining';
CREATE TABLE cases AS
SELECT source, method, format(shape, source) AS query
FROM unnest('{policed, parted, granted, restricting, joining, grouped, sublinked, united, inlined(), inlined_view()}'::text[]) source,
	 unnest('{hashjoin, mergejoin, nestloop}'::text[]) method,
	 unnest(ARRAY['SELECT * FROM %s s JOIN probes p USING (k)',
				  'SELECT * FROM probes p LEFT JOIN %s s USING (k)',
				  'SELECT * FROM %s s LEFT JOIN probes p USING (k)',
				  'SELECT (SELECT count(*) FROM %s s WHERE s.k = p.k) FROM probes p WHERE k IN (7, 14, 105, 112, 203, 210)',
				  'SELECT * FROM %s s JOIN dim d USING (k) LEFT JOIN probes p ON p.k = d.j',
				  'WITH c AS MATERIALIZED (SELECT * FROM %s) SELECT * FROM c RIGHT JOIN probes p USING (k)']) shape;
GRANT SELECT ON policed, parted, granted, grants, restricting, joining, grouped, sublinked, united, probes, cases, mid
TO regress_bloom_reader;
SET bloomfilter.enable_key_scans = on;
SET bloomfilter.enable_gates = on;
SET enable_bitmapscan = off;

-- A policy or a view affects only its own scan.  The others still read pages.
SET ROLE regress_bloom_reader;
SELECT alias_of(n), n ->> 'Bloom Path'
FROM nodes('SELECT k FROM policed s JOIN dim d USING (k) UNION ALL SELECT k FROM restricting JOIN dim e USING (k)
			UNION ALL SELECT k FROM mid m JOIN dim f USING (k)') n
WHERE n ? 'Bloom Path' ORDER BY 1;
RESET ROLE;

-- All that we tell about a query: our fields of EXPLAIN, and our statistics.
CREATE FUNCTION told(method text, query text, OUT fields jsonb, OUT statistics int8[]) LANGUAGE plpgsql AS $$
DECLARE
	totals text := 'SELECT ARRAY[filters_built, key_scans, rows_checked, rows_removed, lookups_checked, lookups_skipped]
					FROM bloom_join_stats';
	before int8[];
	after int8[];
	plan jsonb[];
BEGIN
	EXECUTE totals INTO before;
	CALL join_by(method);
	plan := ARRAY(SELECT nodes(query));
	EXECUTE totals INTO after;
	statistics := ARRAY(SELECT a - b FROM unnest(after, before) u (a, b));
	fields := (SELECT jsonb_agg(jsonb_build_object(key, value))
			   FROM unnest(plan) n, jsonb_each(n) WHERE key ~ 'Bloom|Look-ups|Batched');
END $$;
CREATE TABLE reports (round int, source text, method text, query text, fields jsonb, statistics int8[]);
GRANT INSERT ON reports TO regress_bloom_reader;
CREATE PROCEDURE report(round int) LANGUAGE sql SET role = regress_bloom_reader
AS 'INSERT INTO reports SELECT round, c.*, t.* FROM cases c, told(method, query) t';

-- The hidden rows first have keys that probes lacks, and then keys that it has.
-- The statistics and the tables' sizes stay the same, and so do the plans.
CREATE PROCEDURE hide(key text, id text) LANGUAGE plpgsql AS $$
DECLARE
	name text;
BEGIN
	FOREACH name IN ARRAY '{plain, policed, parted, granted}'::text[] LOOP
		EXECUTE format('TRUNCATE %I', name);
		EXECUTE format('INSERT INTO %I SELECT CASE WHEN id > 100 THEN %s ELSE id END,
						CASE WHEN id > 100 THEN %s ELSE k END FROM fact WHERE id <= 400', name, id, key);
	END LOOP;
END $$;
CALL hide('1000 + id % 500', 'id');
CALL report(1);
CALL hide('105 + id % 26 * 7', 'id + 10000');
CALL report(2);
CALL join_by('hashjoin');

-- Filters and gates are at work, yet nothing that we tell has changed.
SELECT source, bool_or(a.statistics[4] > 0) AS removes, bool_or(a.statistics[6] > 0) AS skips,
	   count(*) FILTER (WHERE (a.fields, a.statistics) IS DISTINCT FROM (b.fields, b.statistics)) AS changed
FROM reports a JOIN reports b USING (source, method, query)
WHERE a.round = 1 AND b.round = 2 GROUP BY source ORDER BY source;

-- Key scans, those of gates included, have read only the open tables.
SELECT DISTINCT jsonb_path_query(fields, '$[*]."Bloom Key Scan"[*]') #>> '{}' FROM reports ORDER BY 1;

-- For the owner, one reads the table with the policy too.
SELECT key_scans('SELECT * FROM policed s LEFT JOIN probes p USING (k)');
SET bloomfilter.enable_key_scans = off;
SET bloomfilter.enable_gates = off;

-- In a statement that writes to a barrier view, its subqueries get no filter.
CREATE VIEW checked WITH (security_barrier) AS
SELECT * FROM dim WHERE k < (SELECT max(k) FROM fact JOIN mid USING (k)) AND g NOT IN (SELECT -id FROM fact JOIN mid USING (k))
WITH CHECK OPTION;
SELECT filtered_scans('DELETE FROM checked'), filtered_scans('INSERT INTO checked VALUES (1, 1, 1)');

-- A hash function that fails on a hidden row is not called for it.  Being
-- written in C, it is one that filters otherwise use.
CREATE FUNCTION telling_hash(id int) RETURNS int LANGUAGE internal IMMUTABLE STRICT AS 'int4abs';
CREATE FUNCTION same(a int, b int) RETURNS bool LANGUAGE internal IMMUTABLE STRICT AS 'int4eq';
CREATE OPERATOR === (FUNCTION = same, LEFTARG = int, RIGHTARG = int, COMMUTATOR = ===, HASHES, RESTRICT = eqsel, JOIN = eqjoinsel);
CREATE OPERATOR CLASS telling_ops FOR TYPE int USING hash AS OPERATOR 1 ===, FUNCTION 1 telling_hash(int);
SELECT * FROM compare('SELECT * FROM fact f JOIN dim d ON f.k === d.k');
UPDATE secret SET k = -2147483648 WHERE id > 1000;
UPDATE fact SET k = -2147483648 WHERE id > 1000;
SET ROLE regress_bloom_reader;
SELECT * FROM compare('SELECT * FROM secret s JOIN dim d ON s.k === d.k');
SELECT * FROM compare('SELECT * FROM barrier b JOIN dim d ON b.k === d.k');
SELECT * FROM compare('SELECT * FROM inlined_secret() s JOIN dim d ON s.k === d.k');
SELECT * FROM compare('SELECT * FROM inlined_barrier() b JOIN dim d ON b.k === d.k');
RESET ROLE;

DROP OWNED BY regress_bloom_reader;
DROP ROLE regress_bloom_reader;

CALL clean_up();
