-- A filter never makes a query raise an error that it would not have raised.
-- compare() would report one.  Each table has a mine that the stock server misses.
\set ECHO none
\set top `echo "${PG_ABS_SRCDIR:-.}"`
\i :top/test/join/setup.sql

SET join_collapse_limit = 1;
CREATE TABLE mined AS SELECT n AS j, n::money AS price, (n <> 9000)::int AS safe FROM generate_series(1, 30000) n;
CREATE TABLE keyed AS SELECT n AS j, n::money AS price, n AS k FROM generate_series(1, 10000) n;
CREATE TABLE late AS SELECT generate_series(9500, 9600) AS k;
CREATE TABLE other AS SELECT j, price FROM mined;
CREATE INDEX ON mined (price);
ANALYZE mined, keyed, late, other;

-- The middle join fetches one row, and finds its own build side empty.  Had the
-- lowest hash table been filtered, that row would have come after the mine.
SELECT * FROM compare($$
	SELECT count(*) FROM mined m JOIN keyed ON m.j + 0 = keyed.j JOIN other o ON o.j = m.j JOIN late USING (k)
	WHERE 1 / safe IS NOT NULL AND o.j + 0 < 0$$);

-- The upper merge join ends at 3000.  Had the sort been filtered, the lower one
-- would have read its other side up to the next key that is wanted.
SET enable_mergejoin = on;
DELETE FROM other WHERE j > 3000;
INSERT INTO late VALUES (1), (2), (3);
ANALYZE other;
SELECT * FROM compare($$
	SELECT count(*) FROM mined m JOIN keyed USING (price) JOIN other o ON o.price = m.price JOIN late USING (k)
	WHERE 1 / safe IS NOT NULL$$);

-- A lone merge join may have its sort filtered, but not beneath a qual that
-- would then see the next row that is wanted, long after the join's end.
SELECT * FROM compare('SELECT count(*) FROM other JOIN keyed USING (price) JOIN late USING (k)');
SELECT * FROM compare($$
	SELECT count(*) FROM other JOIN (SELECT * FROM keyed ORDER BY price OFFSET 0) s USING (price) JOIN late USING (k)
	WHERE 1 / (s.j - 9500) IS NOT NULL$$);
SET enable_mergejoin = off;

-- A semi join stops at its first match, and the second is mined.
CREATE TABLE twice AS SELECT n % 2500 AS y, (n <= 2500)::int AS safe FROM generate_series(1, 5000) n;
CREATE INDEX ON twice (y);
CREATE TABLE few AS SELECT generate_series(1, 20) AS x;
ANALYZE twice, few;
SET enable_nestloop = on;
SET enable_bitmapscan = off;
SELECT answer FROM compare($$
	SELECT count(*) FROM (SELECT x + 0 AS x FROM few WHERE x + 0 IN (SELECT y FROM twice WHERE 1 / safe IS NOT NULL)) s
	JOIN generate_series(1, 5) k ON k = x$$);
SET enable_nestloop = off;

-- A filter that pauses leaves part of a group.  Here that part overflows.
CREATE TABLE cancelling AS
SELECT CASE WHEN n IN (10, 2000, 2001) THEN -1 WHEN n < 2000 THEN n % 5 * 25 ELSE n END AS k, n, n::numeric(9) AS exact,
	   CASE n WHEN 10 THEN -1e308 WHEN 2000 THEN 1e308 WHEN 2001 THEN 1e308 ELSE 1 END::float8 AS v
FROM generate_series(1, 6000) n;
ANALYZE cancelling;
SELECT * FROM compare('SELECT * FROM (SELECT k, sum(v) FROM cancelling GROUP BY k) s JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM (SELECT k, sum(n::numeric) FROM cancelling GROUP BY k) s JOIN dim USING (k)');

-- These aggregates cannot fail on any part.
SELECT * FROM compare('SELECT * FROM (SELECT k, count(*), avg(n), sum(exact), max(v) FROM cancelling GROUP BY k) s JOIN dim USING (k)');

-- An empty probe side spares the join its build side, in which an area overflows.
CREATE TABLE boxes AS SELECT n AS k, box(point(0, 0), point(size, size)) AS b
FROM generate_series(1, 20000) n, LATERAL (SELECT CASE n WHEN 7 THEN 1e200 ELSE 1 END) s (size);
ANALYZE boxes;
SELECT answer FROM compare($$
	SELECT count(*) FROM (SELECT k FROM fact WHERE id + 0 < 0 GROUP BY k) s JOIN boxes USING (k)
	WHERE b = box '(0,0),(1,1)'$$);

-- Nor is that comparison made in a batch, past the row that a LIMIT wants.
SELECT answer FROM compare($$SELECT b.k FROM boxes b LEFT JOIN dim USING (k) WHERE b = box '(0,0),(1,1)' LIMIT 6$$);

-- Text whose collations conflict cannot be hashed, or compared, but no row is.
CREATE TABLE in_c AS SELECT id, note COLLATE "C" AS t, note COLLATE "POSIX" AS u FROM fact;
CREATE TABLE in_posix AS SELECT NULL::text COLLATE "POSIX" AS t;
ANALYZE in_c, in_posix;
SELECT * FROM compare('SELECT count(*) FROM in_posix p LEFT JOIN in_c c ON c.t = p.t AND id + 0 < 0');
SELECT answer FROM compare('SELECT count(*) FROM in_c LEFT JOIN dim ON k = id WHERE id < 0 AND t < u');

-- Part of a group may pass a HAVING that the whole fails, and so be the row that
-- makes a lower join start its other side.
CREATE TABLE pairs AS SELECT sign * n AS k FROM unnest('{1,-1,1,-1}'::int[]) sign, LATERAL generate_series(1, 20000 + 0 * sign) n;
CREATE TABLE positive AS SELECT generate_series(1, 20000) AS k;
CREATE TABLE zeros AS SELECT k, 0 AS zero FROM generate_series(1, 10) k;
ANALYZE pairs, positive, zeros;
\set singles 'SELECT s.k, z.k AS other FROM (SELECT k FROM pairs GROUP BY k HAVING count(*) < 2) s LEFT JOIN zeros z ON z.k = s.k AND %s JOIN positive p ON p.k = s.k'
SELECT answer FROM compare(format(:'singles', '1 / zero = 1'));
SELECT answer, filtered <> 'none' FROM compare(format(:'singles', 'zero = 1'));

CALL clean_up();
