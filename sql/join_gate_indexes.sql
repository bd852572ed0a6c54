-- A gate asks a bloomfilter index, and then builds no filter.
\set ECHO none
\set top `echo "${PG_ABS_SRCDIR:-.}"`
\i :top/test/join/setup.sql

SET bloomfilter.enable_gates = on;
SET join_collapse_limit = 1;
SET enable_memoize = off;
SET enable_bitmapscan = off;
CALL join_by('nestloop');

-- The answer, the index, the key scans that ran, and the look-ups skipped.
CREATE FUNCTION asked(condition text, OUT answer text, OUT index text, OUT key_scans int8, OUT skipped int)
LANGUAGE sql AS $$
	SELECT answer, n ->> 'Bloom Index', counted('key_scans', query), (n -> 'Look-ups Skipped')::int
	FROM format('SELECT count((SELECT n FROM %s LIMIT 1)) FROM mid m', condition) query, compare(query), nodes(query) n
	WHERE n ->> 'Custom Plan Provider' = 'BloomGate'
$$;

-- Of mid's 250 keys, 50 are here.  The first miss is a real look-up.
CREATE TABLE target AS SELECT i * 10 AS k, 'Key ' || i * 10 AS name, i AS n FROM generate_series(0, 4999) i;
CREATE INDEX ON target (k);
CREATE INDEX ON target (lower(name));
ANALYZE target;
SELECT * FROM asked('target WHERE k = m.k');

-- These cannot serve: one is partial, one needs another column, and one failed.
CREATE INDEX ON target USING bloomfilter (k) WHERE n > 10;
CREATE INDEX ON target USING bloomfilter (k, name);
CREATE INDEX invalid ON target USING bloomfilter (k);
UPDATE pg_index SET indisvalid = false WHERE indexrelid = 'invalid'::regclass;
SELECT * FROM asked('target WHERE k = m.k');
DROP INDEX invalid, target_k_name_idx;

CREATE INDEX by_k ON target USING bloomfilter (k) WITH (rate = 1e-6);
CREATE INDEX by_name ON target USING bloomfilter (lower(name)) WITH (rate = 1e-6);
SELECT * FROM asked('target WHERE k = m.k');
SELECT * FROM asked('target WHERE k = m.k::int8');
SELECT * FROM asked('target WHERE k = nullif(m.k, 10)');
SELECT * FROM asked($$target WHERE lower(name) = 'key ' || m.k::text$$);
SELECT * FROM compare('SELECT * FROM mid m JOIN target t USING (k)');

-- An index may cover the keys in any order.  If it lacks one, misses may still bring a key scan.
SELECT * FROM asked('target WHERE k = m.k AND n = m.j');
DROP INDEX by_k;
CREATE INDEX by_both ON target USING bloomfilter (n, k) WITH (rate = 1e-6);
SELECT * FROM asked('target WHERE k = m.k AND n = m.j');
DROP INDEX by_both;

-- It knows nothing of other conditions, so their misses still bring a key scan.
CREATE INDEX by_k ON target USING bloomfilter (k) WITH (rate = 1e-6);
SELECT * FROM asked('target WHERE k = m.k AND name <> ''Key 20''');

-- Nor does it know of deleted rows.
BEGIN;
DELETE FROM target WHERE k = 20;
SELECT * FROM asked('target WHERE k = m.k');
ROLLBACK;

-- It cannot be rebuilt under a cursor that asks it.
BEGIN;
DECLARE asking CURSOR FOR SELECT (SELECT n FROM target WHERE k = m.k) FROM mid m;
MOVE 20 IN asking;
REINDEX INDEX by_k;
ROLLBACK;

-- Each partition needs one.
CREATE TABLE parted (LIKE target) PARTITION BY RANGE (n);
CREATE TABLE early PARTITION OF parted FOR VALUES FROM (0) TO (25);
CREATE TABLE later PARTITION OF parted DEFAULT;
INSERT INTO parted TABLE target;
CREATE INDEX ON parted (k);
CREATE INDEX early_filter ON early USING bloomfilter (k) WITH (rate = 1e-6);
ANALYZE parted;
SELECT * FROM asked('parted WHERE k = m.k');
CREATE INDEX ON later USING bloomfilter (k) WITH (rate = 1e-6);
SELECT * FROM asked('parted WHERE k = m.k');

CALL clean_up();
