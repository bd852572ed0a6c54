-- Gates, which skip the runs of an inner side that could find nothing.
\set ECHO none
\set top `echo "${PG_ABS_SRCDIR:-.}"`
\i :top/test/join/setup.sql

SET bloomfilter.enable_gates = on;
SET join_collapse_limit = 1;
SET enable_memoize = off;
SET enable_bitmapscan = off;
CALL join_by('nestloop');

-- Every tenth k, and many keys that fact lacks.
CREATE TABLE target AS SELECT i * 10 AS k, i * 10 % 70 AS j, i AS n FROM generate_series(0, 4999) i;
CREATE INDEX target_k ON target (k);
ANALYZE target;

-- A look-up gate builds at its first miss, and suits every kind of loop.  An
-- inner or semi join's outer side shares the set, and leaves it little to skip.
SELECT * FROM compare_gates('SELECT * FROM mid m LEFT JOIN LATERAL (SELECT * FROM target t WHERE t.k = m.k LIMIT 1) s ON true');
SELECT * FROM compare_gates('SELECT * FROM mid m JOIN target t USING (k)');
SELECT * FROM compare_gates('SELECT * FROM mid m LEFT JOIN target t USING (k)');
SELECT * FROM compare_gates('SELECT * FROM mid m WHERE EXISTS (SELECT FROM target t WHERE t.k = m.k)');
SELECT * FROM compare_gates('SELECT * FROM mid m WHERE NOT EXISTS (SELECT FROM target t WHERE t.k = m.k)');

-- A sub-select in the key is run by the scan, too late for a gate to use it.
SELECT * FROM compare_gates($$
	SELECT count((SELECT n FROM target t WHERE t.k = m.k + (SELECT 2 + 2 * d.g FROM dim d WHERE d.g = m.j % 4 LIMIT 1))) FROM mid m$$);

-- The planner has not computed a date inside a CASE, so a key scan must not.
CREATE TABLE dated AS SELECT k, n, current_date AS day FROM target;
CREATE INDEX ON dated (k);
ANALYZE dated;
SELECT * FROM compare_gates($$
	SELECT count((SELECT n FROM dated t WHERE t.k = m.k
				  AND CASE WHEN n = 4999 THEN day > to_date('n/a', 'YYYY') ELSE true END)) FROM mid m$$);

-- A set is given up when the time zone changes under a cursor.
CREATE TABLE evenings AS VALUES (timestamptz '2020-01-01 23:00+00');
BEGIN;
SET LOCAL timezone = 'UTC';
DECLARE days CURSOR FOR
SELECT (SELECT count(*) FROM evenings WHERE column1::date = d) FROM unnest(array_fill(date '2020-01-02', '{4}')) d;
FETCH 2 days;
SET LOCAL timezone = 'Asia/Tokyo';
FETCH 2 days;
COMMIT;

-- Correlated subqueries have gates too, where an aggregate still gives its one row.
SELECT * FROM compare_gates('SELECT k, (SELECT n FROM target t WHERE t.k = m.k) FROM mid m');
SELECT * FROM compare_gates('SELECT k, (SELECT count(*) FROM target t WHERE t.k = m.k) FROM mid m');
SELECT * FROM compare_gates('SELECT k FROM mid m WHERE j NOT IN (SELECT j FROM target t WHERE t.k = m.k)');

-- A NULL finds nothing, but only if the operator is strict.
SELECT * FROM compare_gates('SELECT * FROM (SELECT k FROM fact WHERE k IS NULL OFFSET 0) f LEFT JOIN target t USING (k)');
SELECT * FROM compare_gates('SELECT (SELECT count(*) FROM dim e WHERE e.k IS NOT DISTINCT FROM d.k) FROM dim d');

-- The key has all the columns that are looked up, whether indexed or not.
\set q 'SELECT (SELECT n FROM target t WHERE t.k = m.k AND t.j = m.j) FROM mid m'
SELECT * FROM compare_gates(:'q');
BEGIN;
DROP INDEX target_k;
SELECT * FROM compare_gates(:'q');
CREATE INDEX ON target (k, j);
SELECT * FROM compare_gates(:'q');
ROLLBACK;

-- The set obeys the table's fixed conditions, but not those that change.
SELECT * FROM compare_gates('SELECT (SELECT n FROM target t WHERE t.k = m.k AND t.j < 20) FROM mid m');
SELECT * FROM compare_gates('SELECT (SELECT n FROM target t WHERE t.k = m.k AND t.j < m.j) FROM mid m');

-- A condition that could fail is not tried on rows that nobody looks up.
SELECT * FROM compare_gates('SELECT (SELECT n FROM target t WHERE t.k = m.k AND 1 / (n - 4000) < 5) FROM mid m');

-- Nor is a value computed that the look-up might not have needed.
SELECT * FROM compare_gates('SELECT (SELECT n FROM target t WHERE t.k = m.k AND t.n = 100 / (m.k - 102)) FROM mid m');

-- Volatile functions are called as often as ever.
SELECT * FROM compare_gates('SELECT (SELECT n FROM target t WHERE t.k = m.k AND random() < 2) FROM mid m');

-- Beneath Memoize, a gate sees each key once.
SET enable_memoize = on;
\set q 'SELECT * FROM fact f LEFT JOIN target t USING (k)'
SELECT *, has_node(:'q', 'Memoize') FROM compare_gates(:'q');
SET enable_memoize = off;

-- One gate stands for all the partitions, which are pruned anew for each run.
CREATE TABLE parted (k int, n int) PARTITION BY RANGE (k);
CREATE TABLE parted_a PARTITION OF parted FOR VALUES FROM (0) TO (250);
CREATE TABLE parted_b (n int, k int);
ALTER TABLE parted ATTACH PARTITION parted_b DEFAULT;
INSERT INTO parted SELECT k, n FROM target;
CREATE INDEX ON parted (k);
ANALYZE parted;
SELECT * FROM compare_gates('SELECT * FROM mid m LEFT JOIN parted p USING (k)');

-- The outer side shares the set, unless the loop keeps its unmatched rows.
SELECT * FROM compare_key_scans('SELECT * FROM mid m JOIN target t USING (k)');
SELECT * FROM compare_key_scans('SELECT * FROM mid m LEFT JOIN target t USING (k)');
SELECT counted('key_scans', 'SELECT * FROM mid m JOIN target t USING (k)');

-- A replay gate collects the keys of an inner side that is always the same,
-- whatever its rows come from.
SELECT * FROM compare_gates('SELECT * FROM fact f JOIN dim d USING (k)');
SELECT * FROM compare_gates('SELECT * FROM fact f LEFT JOIN dim d USING (k, j)');
SELECT * FROM compare_gates('SELECT * FROM fact f WHERE EXISTS (SELECT FROM dim d WHERE d.k = f.k AND d.g < f.id)');
SELECT * FROM compare_gates('SELECT * FROM fact f WHERE NOT EXISTS (SELECT FROM dim d WHERE d.k = f.k)');
SELECT * FROM compare_gates('SELECT * FROM mid m LEFT JOIN generate_series(0, 500, 10) g (k) USING (k)');

-- A run that stops at a match has not shown all the keys.
SELECT * FROM compare_gates($$
	SELECT * FROM unnest('{1,0,25,1,1,475,1}'::int[]) u (k) WHERE NOT EXISTS (SELECT FROM dim d WHERE d.k = u.k)$$);

-- It starts afresh when the inner side's parameters change.
SELECT * FROM compare_gates($$
	SELECT (SELECT count(d.k) FROM mid m LEFT JOIN (SELECT k + n AS k FROM dim OFFSET 0) d USING (k))
	FROM generate_series(0, 3) n$$);

-- A hash join that builds anew leaves that side alone, or the gate would go by
-- the rows that its first keys let through.
SET enable_hashjoin = on;
SET enable_material = off;
SET cpu_tuple_cost = 0;
SELECT * FROM compare_gates($$
	SELECT (SELECT count(*)
			FROM (SELECT d.g, generate_series(1, 1000) FROM mid m JOIN dim d USING (k) WHERE m.j + 0 = m.j) s
				 JOIN (VALUES (n), (-1), (-2), (-3), (-4)) v (g) USING (g))
	FROM generate_series(0, 3) n$$);
RESET cpu_tuple_cost;
RESET enable_material;
CALL join_by('nestloop');

-- A key that could fail is left to the join, which never gets to it here.
SELECT * FROM compare_gates('SELECT * FROM mid m LEFT JOIN dim d ON d.j > m.j + 100 AND d.k = 100 / (m.k - 100)');

-- A merge join marks and restores its inner side, which a gate cannot do.
CALL join_by('mergejoin');
SET enable_material = off;
CREATE TABLE pairs AS SELECT id % 5 AS g, id % 20 AS k FROM fact WHERE id <= 200;
CREATE INDEX ON pairs (g, k);
VACUUM ANALYZE pairs;
SET enable_sort = off;
SELECT * FROM compare_gates($$
	SELECT (SELECT count(*) FROM pairs a JOIN pairs b USING (k) WHERE a.g = d.g AND b.g = d.g) FROM dim d$$);
RESET enable_sort;
RESET enable_material;
CALL join_by('nestloop');

-- A cached plan obeys the switch.
PREPARE cached AS SELECT count(n) FROM mid m LEFT JOIN target t USING (k);
SELECT gates('EXECUTE cached');
SET bloomfilter.enable_join_filters = off;
SELECT gates('EXECUTE cached') LIKE '% skips 0 of 0';
EXECUTE cached;
RESET bloomfilter.enable_join_filters;

-- Each worker has a gate of its own, and EXPLAIN adds up their counts.
BEGIN;
CALL go_parallel();
SET LOCAL parallel_leader_participation = off;
CREATE FUNCTION skipped(query text) RETURNS int LANGUAGE sql
RETURN (SELECT sum((n -> 'Look-ups Skipped')::int) FROM nodes(query) n);
\set q 'SELECT * FROM fact f LEFT JOIN target t USING (k)'
SELECT answer, has_node(:'q', 'Gather'), skipped(:'q') BETWEEN 4400 AND 4510 FROM compare(:'q');
\set q 'SELECT * FROM fact f LEFT JOIN dim d USING (k)'
SELECT answer, has_node(:'q', 'Gather'), skipped(:'q') BETWEEN 4700 AND 4802 FROM compare(:'q');
ROLLBACK;

-- Unless it is forced, a gate builds only when that should pay.
RESET bloomfilter.min_probe_rows;
CREATE TABLE driver AS SELECT id, id % 5000 * 10 AS k FROM generate_series(1, 40000) id;
ANALYZE driver;
CREATE FUNCTION with_misses(condition text, OUT key_scans int8, OUT checked int8, OUT skipped int8)
LANGUAGE sql AS $$
	SELECT counted('key_scans', q), round(counted('lookups_checked', q), -3), round(counted('lookups_skipped', q), -3)
	FROM format('SELECT count(n) FROM (SELECT k + (%s)::int AS k FROM driver OFFSET 0) d LEFT JOIN target t USING (k)',
				condition) q
$$;

-- It does after many misses, and not if every look-up hits.
SELECT key_scans, skipped > 30000 FROM with_misses('true');
SELECT * FROM with_misses('false');

-- The same misses are worth a set at the driver's start, but not at its end.
SELECT key_scans FROM with_misses('id <= 2000');
SELECT key_scans FROM with_misses('id > 38000');

-- Once it skips nothing, it checks only a sample of the runs.
SELECT key_scans, checked BETWEEN 2000 AND 8000 FROM with_misses('id <= 2000');

-- A replay gate waits for a few runs.  A small join has no gate at all.
SELECT * FROM compare_gates('SELECT count(g) FROM driver r LEFT JOIN dim d USING (k)');
SELECT * FROM compare_gates('SELECT * FROM dim d LEFT JOIN target t USING (k)');
SELECT * FROM compare_gates('SELECT * FROM dim d LEFT JOIN mid m USING (k)');

CALL clean_up();
