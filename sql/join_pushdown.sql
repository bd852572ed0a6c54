-- How far below its join a filter may go.
\set ECHO none
\set top `echo "${PG_ABS_SRCDIR:-.}"`
\i :top/test/join/setup.sql

SET join_collapse_limit = 1;

-- Into both sides of an inner join, whatever its method.
SELECT * FROM compare('SELECT * FROM fact f JOIN mid m ON m.k = f.k JOIN dim d ON d.j = f.j');
SELECT * FROM compare('SELECT * FROM fact f JOIN mid m ON m.k = f.k JOIN dim d ON d.j = m.j');
SELECT * FROM compare('SELECT * FROM fact f JOIN dim e ON e.k > f.id JOIN dim d ON d.k = f.k');

-- Into the preserved side of an outer, semi or anti join.
SELECT * FROM compare('SELECT * FROM (SELECT f.k, m.j FROM fact f LEFT JOIN mid m USING (k) OFFSET 0) s JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM (SELECT * FROM fact f WHERE NOT EXISTS (SELECT FROM mid m WHERE m.k = f.k) OFFSET 0) s JOIN dim USING (k)');

-- Not into the nullable side, where a removed row would come back as NULLs.
SELECT answer FROM compare('SELECT * FROM fact f LEFT JOIN mid m USING (k) JOIN dim d ON coalesce(m.j, 0) = d.j');
SELECT * FROM compare('SELECT * FROM (SELECT m.k FROM fact f FULL JOIN mid m USING (k) OFFSET 0) s JOIN dim USING (k)');
SELECT * FROM compare($$
	SELECT count(*), sum(x)
	FROM (SELECT m.j, 100 / (m.k IS NOT NULL)::int AS x
		  FROM fact f LEFT JOIN mid m ON m.k = f.j * 2 OFFSET 0) s
	JOIN dim USING (j)$$);

-- Through sorts and set-returning functions.
SELECT * FROM compare('SELECT * FROM (SELECT * FROM fact ORDER BY note) s JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM (SELECT k, generate_series(1, 2) FROM fact) s JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM (SELECT generate_series(k, k + 1) AS k FROM fact) s JOIN dim USING (k)');

-- Through grouping, on a grouping key only.
SELECT * FROM compare('SELECT * FROM (SELECT k, sum(id) FROM fact GROUP BY k) s JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM (SELECT DISTINCT j, k FROM fact) s JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM (SELECT id % 1000, max(k) AS k FROM fact GROUP BY 1) s JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM (SELECT DISTINCT ON (j) j, k FROM fact ORDER BY j, id) s JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM (SELECT k, count(*) FROM fact GROUP BY ROLLUP (k)) s JOIN dim USING (k)');
SET enable_hashagg = off;
SELECT * FROM compare('SELECT * FROM (SELECT k, sum(id) FROM fact GROUP BY k) s JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM (SELECT k FROM fact GROUP BY k) s JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM (SELECT DISTINCT k FROM fact) s JOIN dim USING (k)');
RESET enable_hashagg;

-- A filter that comes late leaves part of a group, on which this would fail.
BEGIN;
CREATE INDEX ON fact (k);
SET LOCAL enable_hashagg = off;
SET LOCAL enable_sort = off;
SELECT * FROM compare('SELECT * FROM (SELECT k, 100 / (count(*) - 1) FROM fact GROUP BY k) s JOIN dim USING (k)');
ROLLBACK;

-- Not below a window that sees other keys, nor below a limit.  Other windows
-- are in join_reach.
SELECT * FROM compare('SELECT * FROM (SELECT k, rank() OVER (ORDER BY id) FROM fact) s JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM (SELECT k, count(*) OVER (PARTITION BY j), count(*) OVER (PARTITION BY k) AS c FROM fact) s JOIN dim USING (k)');
SELECT answer FROM compare('SELECT * FROM (SELECT k, count(*) OVER (PARTITION BY k) FROM fact) s JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM (SELECT * FROM fact ORDER BY id LIMIT 1000) s JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM (SELECT * FROM fact ORDER BY id OFFSET 1000) s JOIN dim USING (k)');

-- To a CTE's reader, but a build's keys never go into the CTE, which has other
-- readers.  Nor below a set operation.
SELECT * FROM compare($$
	WITH c AS MATERIALIZED (SELECT * FROM fact)
	SELECT count(*) FROM c JOIN dim USING (k) UNION ALL SELECT count(*) FROM c$$);
SELECT answer FROM compare('SELECT * FROM (SELECT k FROM fact EXCEPT ALL SELECT k FROM mid) s JOIN dim USING (k)');

-- Joins inside a CTE and a recursive query have filters of their own.
SELECT * FROM compare('WITH c AS MATERIALIZED (SELECT * FROM fact JOIN dim USING (k)) SELECT count(*) FROM c');
SELECT * FROM compare($$
	WITH RECURSIVE walk (k, depth) AS (
		VALUES (1, 0)
		UNION ALL
		SELECT (f.k * 7 + 3) % 500, depth + 1 FROM walk w JOIN fact f ON f.id = w.k WHERE depth < 20)
	SELECT count(*), sum(k) FROM walk$$);

-- A key's cast is not computed for rows that the query excludes.
CREATE TABLE raw AS
SELECT id, CASE WHEN id % 2 = 0 THEN id::text ELSE 'junk' END AS k FROM generate_series(1, 1000) id;
ANALYZE raw;
SELECT answer FROM compare('SELECT * FROM raw r JOIN dim d ON r.k::int = d.k WHERE r.id % 2 = 0');

-- A lower hash table is filtered if the join builds before that is filled.
SELECT * FROM compare('SELECT * FROM fact f JOIN mid m ON m.j = f.j JOIN dim d ON d.k = m.k');
SELECT * FROM compare('SELECT * FROM fact f JOIN dim d ON d.j = f.j JOIN mid m ON m.k = d.k WHERE m.j < 10');

-- An empty probe side still spares a join a build side that would fail.
CREATE TABLE zeros WITH (autovacuum_enabled = off) AS SELECT i AS k, 0 AS zero FROM generate_series(1, 30000) i;
CREATE INDEX ON zeros (k);
CREATE TABLE emptied WITH (autovacuum_enabled = off) AS SELECT * FROM fact WHERE id <= 1500;
ANALYZE zeros, emptied;
DELETE FROM emptied;
SELECT * FROM compare('SELECT * FROM (SELECT * FROM emptied ORDER BY j) e JOIN zeros z USING (k) WHERE z.k / zero = 1');

-- A filter never makes a scan go on to rows that it would not have read: past
-- the last group that is wanted, or the end of a merge join.
CREATE TABLE long AS SELECT i AS k, i AS j, i::text::xid AS x, i::money AS price FROM generate_series(1, 20000) i;
CREATE UNIQUE INDEX ON long (k);
CREATE TABLE few AS SELECT * FROM long WHERE k <= 3;
CREATE TABLE last AS SELECT * FROM long WHERE k = 9000;
ANALYZE long, few, last;
CREATE VIEW mined AS SELECT * FROM long WHERE 1 / (j - 9000) < 5;
SET enable_hashagg = off;
SELECT * FROM compare($$
	SELECT k FROM (SELECT k, count(*) FROM mined GROUP BY k ORDER BY k) s
	JOIN (TABLE few UNION ALL TABLE last) f USING (k) LIMIT 3$$);
RESET enable_hashagg;
SET enable_mergejoin = on;
SELECT * FROM compare($$
	SELECT x FROM (SELECT m.x FROM mined m JOIN dim USING (k) WHERE dim.k < 500 OFFSET 0) s
	JOIN last USING (x)$$);
SET enable_mergejoin = off;

-- Nor past the one match of a nested loop.  Money cannot be hashed.
CREATE UNIQUE INDEX ON long (price);
SET enable_indexscan = off;
SET enable_bitmapscan = off;
SELECT * FROM compare($$
	SELECT l.k FROM (SELECT m.x FROM few f JOIN mined m USING (price) WHERE f.j = 2 OFFSET 0) s
	RIGHT JOIN last l USING (x)$$);
RESET enable_indexscan;
RESET enable_bitmapscan;

-- Nor while a lower join has yet to find that its build side is empty.
SELECT * FROM compare($$
	SELECT l.k FROM (SELECT m.j FROM mined m JOIN emptied e ON e.k = m.j OFFSET 0) s
	RIGHT JOIN last l USING (j)$$);

-- Into each arm of UNION ALL, by the position of the column or expression.
SELECT * FROM compare($$
	SELECT * FROM (SELECT k, j FROM fact a UNION ALL SELECT j, k FROM fact b
				   UNION ALL SELECT 25, j FROM mid UNION ALL SELECT k + 1, j FROM mid) s
	JOIN dim USING (k)$$);

-- Into partitions whose columns lie in other orders.
CREATE TABLE parted (id int, k int, note text) PARTITION BY RANGE (id);
CREATE TABLE parted_a PARTITION OF parted FOR VALUES FROM (0) TO (2000);
CREATE TABLE parted_b (note text, k int, id int);
CREATE TABLE parted_c (gone int8, k int, note text, id int);
ALTER TABLE parted_c DROP gone;
ALTER TABLE parted ATTACH PARTITION parted_b FOR VALUES FROM (2000) TO (4000);
ALTER TABLE parted ATTACH PARTITION parted_c FOR VALUES FROM (4000) TO (6000);
INSERT INTO parted SELECT id, k, note FROM fact;
CREATE INDEX ON parted (note);
ANALYZE parted;
SELECT * FROM compare('SELECT * FROM parted p JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM (SELECT * FROM parted p ORDER BY note) s JOIN dim USING (k)');

-- Partitions that are pruned at start-up, while running, and all of them.
SELECT answer FROM compare($$SELECT * FROM parted p JOIN dim USING (k) WHERE id > 2500 + length(current_user) * 0$$);
SELECT answer FROM compare($$SELECT * FROM parted p JOIN dim USING (k) WHERE id > (SELECT 2500)$$);
SELECT answer FROM compare($$SELECT * FROM parted p JOIN dim USING (k) WHERE id > 9000 + length(current_user)$$);

-- Index, index-only and bitmap scans.
CREATE INDEX ON fact (j, k);
VACUUM fact;
SET enable_seqscan = off;
SET enable_bitmapscan = off;
SELECT * FROM compare('SELECT f.* FROM fact f JOIN dim USING (k) WHERE f.j < 40');
SELECT * FROM compare('SELECT f.j FROM fact f JOIN dim USING (k) WHERE f.j < 40');
RESET enable_bitmapscan;
SET enable_indexscan = off;
SELECT * FROM compare('SELECT f.* FROM fact f JOIN dim USING (k) WHERE f.j < 40');
RESET enable_indexscan;

-- A merge join marks and restores its inner side.  An xid can only be hashed,
-- and money only be sorted, so each join has one method open to it.
CREATE TABLE priced AS SELECT (id % 300)::money AS price, k::text::xid AS x FROM fact WHERE id <= 900;
CREATE TABLE wanted AS SELECT k::text::xid AS x FROM dim;
CREATE INDEX ON priced (price);
ANALYZE priced, wanted;
SET enable_mergejoin = on;
SET enable_material = off;
SELECT answer FROM compare('SELECT a.* FROM priced a JOIN priced b USING (price) JOIN wanted w ON w.x = a.x');
SELECT answer FROM compare('SELECT a.* FROM priced a JOIN priced b USING (price) JOIN wanted w ON w.x = b.x');
RESET enable_seqscan;
SET enable_indexscan = off;
SELECT answer FROM compare('SELECT a.* FROM priced a JOIN priced b USING (price) JOIN wanted w ON w.x = a.x');
SELECT answer FROM compare('SELECT a.* FROM priced a JOIN priced b USING (price) JOIN wanted w ON w.x = b.x');

CALL clean_up();
