-- Filtered joins under cursors, under DML, and compiled.
\set ECHO none
\set top `echo "${PG_ABS_SRCDIR:-.}"`
\i :top/test/join/setup.sql

-- A cursor's executor is shut down after each fetch, and goes on.
SELECT * FROM compare('SELECT * FROM fact JOIN dim USING (k)', by_cursor => true);

-- Two cursors take turns, while the table changes under their snapshots.
BEGIN;
DECLARE one NO SCROLL CURSOR FOR SELECT id FROM fact JOIN dim USING (k) WHERE g = 1;
DECLARE two SCROLL CURSOR FOR SELECT id FROM fact JOIN dim USING (k) WHERE g = 2;
FETCH 2 FROM one;
FETCH 2 FROM two;
DELETE FROM fact;
DELETE FROM dim;
FETCH 2 FROM one;
FETCH PRIOR FROM two;
FETCH LAST FROM two;
FETCH ABSOLUTE 3 FROM two;
ROLLBACK;

-- A held cursor outlives its transaction.
BEGIN;
DECLARE held CURSOR WITH HOLD FOR SELECT id FROM fact JOIN dim USING (k) WHERE g = 3;
FETCH 2 FROM held;
COMMIT;
FETCH 2 FROM held;
CLOSE held;

BEGIN;
DECLARE locking CURSOR FOR SELECT id FROM fact JOIN dim USING (k) FOR UPDATE OF fact;
FETCH 2 FROM locking;
UPDATE fact SET note = 'current' WHERE CURRENT OF locking RETURNING id, note;
ROLLBACK;

SELECT * FROM compare('UPDATE fact f SET k = f.k + 25 FROM dim d WHERE d.k = f.k RETURNING f.id, f.k');
SELECT * FROM compare('DELETE FROM fact f USING dim d WHERE d.k = f.k RETURNING f.ctid, f.tableoid, f.*');
SELECT * FROM compare('DELETE FROM mid m USING fact f WHERE f.id = m.k RETURNING m.*');
SELECT * FROM compare('INSERT INTO fact SELECT f.* FROM fact f JOIN dim USING (k) RETURNING *');
SELECT * FROM compare('SELECT * FROM fact JOIN dim USING (k) FOR SHARE');

-- Below a join, every row is still locked and every row is still changed.
CREATE TABLE target AS TABLE fact;
ANALYZE target;
BEGIN;
SELECT count(*) FROM (SELECT * FROM target FOR UPDATE) t JOIN dim USING (k);
SELECT count(*) FROM target WHERE xmax <> 0;
WITH gone AS (DELETE FROM target RETURNING k) SELECT count(*) FROM gone JOIN dim USING (k);
SELECT count(*) FROM target;
ROLLBACK;

CREATE TABLE copied AS SELECT id FROM fact JOIN dim USING (k);
SELECT count(*) FROM copied;
COPY (SELECT id FROM fact JOIN dim USING (k) ORDER BY id LIMIT 2) TO STDOUT;

-- An error in the middle of a page leaves no pin behind.
SELECT answer FROM compare('SELECT 1 / (id - 2525) FROM fact JOIN dim USING (k)');

-- The new nodes hand on heap, minimal and virtual tuples as their parents
-- expect them, interpreted and, where the server can, compiled.
CREATE VIEW slot_kinds (query) AS VALUES
	('SELECT * FROM fact JOIN dim USING (k)'),
	('SELECT f.ctid, f.note FROM fact f JOIN dim USING (k) WHERE f.j > 3'),
	('SELECT * FROM fact JOIN (SELECT * FROM dim ORDER BY j) d USING (k)'),
	('SELECT * FROM fact JOIN (SELECT DISTINCT k FROM dim) d USING (k)'),
	('SELECT * FROM fact JOIN (SELECT * FROM dim UNION ALL SELECT * FROM dim ORDER BY j LIMIT 30) d USING (k)'),
	('SELECT * FROM fact JOIN generate_series(1, 20) k USING (k)'),
	('SELECT * FROM (SELECT * FROM fact ORDER BY note) f JOIN dim USING (k)'),
	('SELECT * FROM fact JOIN dim USING (k) WHERE id < 500');
CREATE INDEX ON fact (id);
SELECT c.* FROM slot_kinds, compare(query) c;
CREATE FUNCTION compiled(query text) RETURNS text[] LANGUAGE sql
SET jit = on SET jit_above_cost = 0 SET jit_optimize_above_cost = -1 SET jit_inline_above_cost = -1
RETURN outcome(query, true, true, false);
SELECT count(*), bool_and(compiled(query) = outcome(query, false, false, false)) FROM slot_kinds;

CALL clean_up();
