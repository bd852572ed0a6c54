-- Keys are read from heap tuples of any layout.
\set ECHO none
\set top `echo "${PG_ABS_SRCDIR:-.}"`
\i :top/test/join/setup.sql

-- Dead rows that have an integer where the table now has text, and NULL where
-- it now has NOT NULL.
CREATE TABLE undone (id int);
BEGIN;
ALTER TABLE undone ADD c int;
INSERT INTO undone SELECT i, nullif(1000000000 * (i % 3), 0) FROM generate_series(1, 500) i;
ROLLBACK;
ALTER TABLE undone ADD c text NOT NULL, ADD k int NOT NULL;
INSERT INTO undone SELECT i, i, i FROM generate_series(1, 500) i;
ANALYZE undone;
SELECT * FROM compare('SELECT count(*) FROM undone u JOIN dim d ON u.c = d.k::text');
SELECT * FROM compare('SELECT count(*) FROM undone u JOIN dim d USING (k)');

-- A row that is older than a column has its default of that time.
CREATE TABLE grown AS SELECT generate_series(1, 100) AS id;
ALTER TABLE grown ADD hit int DEFAULT 25, ADD miss int DEFAULT 26, ADD absent int, ADD word text DEFAULT '25';
ALTER TABLE grown ALTER hit SET DEFAULT 1;
INSERT INTO grown SELECT i, i, i, i, i FROM generate_series(1, 500) i;
ANALYZE grown;
SELECT * FROM compare('SELECT count(*) FROM grown g JOIN dim d ON d.k = g.hit');
SELECT * FROM compare('SELECT count(*) FROM grown g JOIN dim d ON d.k = g.miss');
SELECT * FROM compare('SELECT count(*) FROM grown g JOIN dim d ON d.k = g.absent');
SELECT * FROM compare('SELECT count(*) FROM grown g JOIN dim d ON d.k::text = g.word');

-- A dropped column takes room in old rows, and is NULL in new ones.
CREATE TABLE shrunk AS SELECT i::int8 AS gone, i AS k, i::text AS lost, i AS j FROM generate_series(1, 500) i;
ALTER TABLE shrunk DROP gone, DROP lost;
INSERT INTO shrunk SELECT i, i FROM generate_series(1, 500) i;
ANALYZE shrunk;
SELECT * FROM compare('SELECT count(*) FROM shrunk s JOIN dim d ON d.k = s.k');
SELECT * FROM compare('SELECT count(*) FROM shrunk s JOIN dim d ON d.k = s.j');

-- Every mix of NULLs, alignments and header sizes in front of a key.
CREATE TABLE mixed AS
SELECT CASE WHEN i & 1 = 0 THEN true END AS a,
	   CASE WHEN i & 2 = 0 THEN 1::int8 END AS b,
	   CASE WHEN i & 4 = 0 THEN 1::int2 END AS c,
	   i % 500 AS early,
	   CASE WHEN i & 8 = 0 THEN repeat('x', i % 131) END AS d,
	   CASE WHEN i & 16 = 0 THEN 'x'::"char" END AS e,
	   CASE WHEN i & 32 = 0 THEN ARRAY[1::float8] END AS f,
	   CASE WHEN i & 64 = 0 THEN '12:00+01'::timetz END AS g,
	   (i % 500)::int2 AS short,
	   CASE WHEN i & 128 = 0 THEN 'n'::name END AS h,
	   (i % 500)::text AS word,
	   (i % 500)::int8 AS long
FROM generate_series(0, 1999) i;
ANALYZE mixed;
SELECT * FROM compare('SELECT count(*) FROM mixed m JOIN dim d ON d.k = m.early');
SELECT * FROM compare('SELECT count(*) FROM mixed m JOIN dim d ON d.k = m.short');
SELECT * FROM compare('SELECT count(*) FROM mixed m JOIN dim d ON d.k::text = m.word');
SELECT * FROM compare('SELECT count(*) FROM mixed m JOIN dim d ON d.k = m.long');

-- One text is stored plain, compressed and out of line, as a key and before one.
CREATE TABLE toasted (t text, k int);
ALTER TABLE toasted ALTER t SET STORAGE plain;
INSERT INTO toasted SELECT repeat(i::text, 1500), i FROM generate_series(10, 59) i;
ALTER TABLE toasted ALTER t SET STORAGE extended;
INSERT INTO toasted SELECT repeat(i::text, 1500), i FROM generate_series(10, 59) i;
ALTER TABLE toasted ALTER t SET STORAGE external;
INSERT INTO toasted SELECT repeat(i::text, 1500), i FROM generate_series(10, 59) i;
ANALYZE toasted;
SELECT * FROM compare('SELECT count(*) FROM toasted t JOIN dim d USING (k)');
SELECT * FROM compare('SELECT count(*) FROM toasted t JOIN dim d ON t.t = repeat(d.k::text, 1500)');
SELECT * FROM compare('SELECT count(*) FROM toasted a JOIN toasted b USING (t) WHERE b.k = 25');

-- Dead rows whose out-of-line values are gone.
DELETE FROM toasted WHERE k % 2 = 0;
SELECT reltoastrelid::regclass AS toast_table FROM pg_class WHERE oid = 'toasted'::regclass \gset
VACUUM :toast_table;
SELECT * FROM compare('SELECT count(*) FROM toasted t JOIN dim d ON t.t = repeat(d.k::text, 1500)');

-- Update chains, empty pages, and the transaction's own changes.
CREATE TABLE churned WITH (fillfactor = 50, autovacuum_enabled = off) AS TABLE fact;
ANALYZE churned;
UPDATE churned SET k = k + 1 WHERE id % 2 = 0;
DELETE FROM churned WHERE id < 1000 OR id BETWEEN 2000 AND 3000 OR id > 4500;
SELECT * FROM compare('SELECT count(*), sum(id) FROM churned JOIN dim USING (k)');
VACUUM (TRUNCATE off) churned;
SELECT * FROM compare('SELECT count(*), sum(id) FROM churned JOIN dim USING (k)');
BEGIN;
UPDATE churned SET k = 25 WHERE id % 100 = 1;
SELECT * FROM compare('SELECT count(*), sum(id) FROM churned JOIN dim USING (k)');
ROLLBACK;

-- Many pages, on each of which the rows of several transactions alternate:
-- frozen, committed, aborted, updated, deleted, locked and still in progress.
CREATE TABLE layered (id int, k int, round int) WITH (autovacuum_enabled = off);
INSERT INTO layered SELECT id, k, 0 FROM fact;
VACUUM (FREEZE, ANALYZE) layered;
DO $$
BEGIN
	FOR i IN 1..600 LOOP
		INSERT INTO layered SELECT 5000 + i * 20 + n, n * 5, i FROM generate_series(1, 20) n;
		IF i % 3 = 0 THEN ROLLBACK; ELSE COMMIT; END IF;
	END LOOP;
END $$;
UPDATE layered SET k = k + 5 WHERE id > 2000 AND id % 7 = 0;
DELETE FROM layered WHERE id > 2000 AND id % 11 = 0 OR id BETWEEN 8000 AND 9500;
BEGIN;
DELETE FROM layered WHERE id > 2000 AND id % 13 = 0;
ROLLBACK;
\set query 'SELECT count(*), sum(id), sum(round) FROM layered JOIN dim USING (k)'
SELECT * FROM compare(:'query');
BEGIN;
DECLARE earlier CURSOR FOR :query;
SELECT count(*) FROM (SELECT FROM layered WHERE id > 2000 AND id % 17 = 0 FOR SHARE) locked;
UPDATE layered SET k = 25 WHERE id > 2000 AND id % 19 = 0;
SAVEPOINT undone;
UPDATE layered SET k = 50 WHERE id > 2000 AND id % 23 = 0;
ROLLBACK TO undone;
DELETE FROM layered WHERE id > 2000 AND id % 29 = 0;
SELECT * FROM compare(:'query');
FETCH earlier;
CALL go_parallel();
SELECT * FROM compare(:'query');
SELECT count(*) FROM nodes(:'query') n
WHERE n ->> 'Alias' = 'layered' AND n ->> 'Parallel Aware' = 'true';
ROLLBACK;

-- Pages that hold as many rows as a page can, and a table with none.
CREATE TABLE narrow ();
INSERT INTO narrow SELECT FROM generate_series(1, 1000);
ALTER TABLE narrow ADD k int DEFAULT 25;
ANALYZE narrow;
SELECT answer FROM compare('SELECT count(*) FROM narrow JOIN dim USING (k)');
CREATE TABLE nothing (k int);
SELECT answer FROM compare('SELECT count(*) FROM nothing JOIN dim USING (k)');

-- System columns and whole rows come out of a filtered scan.
SELECT * FROM compare('SELECT f.ctid, f.xmin, f.cmin, f.tableoid FROM fact f JOIN dim USING (k)');
SELECT * FROM compare($$SELECT id FROM fact f JOIN dim USING (k) WHERE f.xmax = 0 AND f.ctid <> '(0,25)'$$);
SELECT * FROM compare('SELECT w FROM grown w JOIN dim d ON d.k = w.hit');
SELECT * FROM compare('SELECT s FROM shrunk s JOIN dim USING (k)');

-- The scan's conditions and output hold subqueries.
SELECT * FROM compare($$
	SELECT * FROM (SELECT k, (SELECT count(*) FROM dim e WHERE e.j = f.j) FROM fact f
				   WHERE id NOT IN (SELECT k FROM mid) OFFSET 0) s
	JOIN dim USING (k)$$);

-- Several wanted columns lie behind NULLs and varlenas, and are read in any order.
SELECT * FROM compare($$
	SELECT count(*) FROM mixed m JOIN dim d ON d.k = m.long
	WHERE (short < 100 OR word = '250' OR d IS NULL) AND e IS NOT NULL AND early <> 25 AND (h IS NULL OR long > 50)$$);
SELECT * FROM compare($$SELECT count(*) FROM grown g JOIN dim d ON d.k = g.hit WHERE word <> '50' AND absent IS NULL AND miss > 0$$);

CALL clean_up();
