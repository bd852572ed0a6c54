-- Which joins may filter their probe side.  compare() fails unless a query has
-- the rows of the stock server, and prints them and the scans that were filtered.
\set ECHO none
\set top `echo "${PG_ABS_SRCDIR:-.}"`
\i :top/test/join/setup.sql

-- Inner, semi and right joins discard the probe rows that have no match.
SELECT * FROM compare('SELECT * FROM fact JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM fact WHERE k IN (SELECT k FROM dim)');
SELECT * FROM compare('SELECT * FROM fact WHERE EXISTS (SELECT FROM mid WHERE mid.k = fact.k AND mid.j < fact.j)');
SELECT * FROM compare('SELECT * FROM dim LEFT JOIN fact USING (k)');

-- Newer servers turn these into right semi and right anti joins.
SELECT answer FROM compare('SELECT * FROM dim WHERE k IN (SELECT k FROM fact)');
SELECT answer FROM compare('SELECT * FROM dim WHERE NOT EXISTS (SELECT FROM fact WHERE fact.k = dim.k)');

-- Left, full and anti joins return those rows.
SELECT * FROM compare('SELECT * FROM fact LEFT JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM fact FULL JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM fact f WHERE NOT EXISTS (SELECT FROM dim d WHERE d.k = f.k AND d.j = f.j)');

-- Where NULL matches NULL, or spoils the answer.
SELECT * FROM compare('SELECT * FROM fact f JOIN dim d ON f.k IS NOT DISTINCT FROM d.k');
SELECT * FROM compare('SELECT k FROM fact INTERSECT SELECT k FROM dim');
SELECT * FROM compare('SELECT * FROM fact WHERE k NOT IN (SELECT k FROM dim)');
SELECT * FROM compare('SELECT * FROM fact WHERE k NOT IN (SELECT k FROM dim WHERE g < 5)');
SELECT answer FROM compare('SELECT * FROM fact f JOIN dim d ON ARRAY[f.k] = ARRAY[d.k]');

-- Build sides that are empty, all NULL, or of one row.
SELECT answer FROM compare('SELECT * FROM fact JOIN dim USING (k) WHERE g = 6');
SELECT answer FROM compare('SELECT * FROM fact JOIN dim USING (k) WHERE g = 5');
SELECT answer FROM compare('SELECT d.*, f.id FROM dim d LEFT JOIN fact f USING (k) WHERE g = 5');
SELECT * FROM compare('SELECT * FROM fact JOIN dim USING (k) WHERE g = 4');

-- Two keys, and two joins that filter one scan.
SELECT * FROM compare('SELECT * FROM fact JOIN dim USING (k, j)');
SELECT * FROM compare('SELECT * FROM fact f JOIN dim a ON a.k = f.k JOIN dim b ON b.j = f.j');

-- A table joined to itself is filtered on the probe side only.
SELECT * FROM compare('SELECT * FROM fact a JOIN fact b ON a.k = b.id WHERE b.j = 1');

-- Volatile functions are called as often as without filters.
CREATE FUNCTION tick() RETURNS int LANGUAGE sql VOLATILE
RETURN set_config('join_test.ticks', (current_setting('join_test.ticks')::int + 1)::text, true)::int;
SET join_test.ticks = 0;
SELECT * FROM compare('SELECT sum(t) FROM (SELECT k, tick() AS t FROM fact) f JOIN dim USING (k)');
SELECT * FROM compare('SELECT count(*) FROM fact JOIN dim USING (k) WHERE (id + tick()) % 4 = 0');
SELECT * FROM compare('SELECT count(*) FROM fact JOIN dim USING (k) WHERE (SELECT id + tick()) % 4 = 0');
SELECT * FROM compare('SELECT count(*) FROM fact JOIN dim USING (k) WHERE (g + tick()) % 3 = 0');

CALL clean_up();
