-- bloomfilter.explain_decisions says which filters each join gets, or why none.
\set ECHO none
\set top `echo "${PG_ABS_SRCDIR:-.}"`
\i :top/test/join/setup.sql

SET bloomfilter.enable_key_scans = on;
SET bloomfilter.enable_gates = on;
SET join_collapse_limit = 1;
SET enable_memoize = off;
SET enable_bitmapscan = off;
CREATE TABLE large AS SELECT i AS k, i % 100 AS j FROM generate_series(1, 60000) i;
CREATE TABLE target AS SELECT k, j FROM large;
CREATE UNIQUE INDEX ON target (k);
ANALYZE large, target;
CREATE VIEW barrier WITH (security_barrier) AS SELECT k, count(*) FROM fact GROUP BY k;

-- Plans a query, and does not run it.
CREATE PROCEDURE decide(query text) LANGUAGE plpgsql SET bloomfilter.explain_decisions = on
AS $$ BEGIN EXECUTE 'EXPLAIN ' || query; END $$;

-- It is off by default, and silent if there is no join.
SELECT count(*) FROM fact JOIN dim USING (k);
CALL decide('SELECT * FROM fact');

-- Each source of keys.
CALL decide('SELECT * FROM fact f JOIN dim d USING (k)');
CALL decide('WITH c AS MATERIALIZED (SELECT k, count(*) FROM fact GROUP BY k) SELECT * FROM c RIGHT JOIN dim d USING (k)');
CALL join_by('nestloop');
CALL decide('SELECT * FROM dim d JOIN target t USING (k)');
CALL decide('SELECT * FROM fact f LEFT JOIN dim d USING (k)');

-- A side is named by up to three of its tables, quoted if need be.
CALL join_by('hashjoin');
CALL decide($$
	SELECT * FROM (SELECT k FROM fact "A" UNION ALL SELECT k FROM fact b UNION ALL SELECT k FROM fact c
				   UNION ALL SELECT k FROM fact d) s
	FULL JOIN (SELECT 1 AS k OFFSET 0) one USING (k)$$);

-- What stands between a join and a scan.
CALL decide('SELECT * FROM (SELECT * FROM fact LIMIT 1000) s RIGHT JOIN dim d USING (k)');
CALL decide('SELECT * FROM (SELECT k, rank() OVER (ORDER BY id) FROM fact) s RIGHT JOIN dim d USING (k)');
CALL decide('SELECT * FROM (SELECT k, 1 / count(*) FROM fact GROUP BY k) s RIGHT JOIN dim d USING (k)');
CALL decide('SELECT * FROM (SELECT generate_series(k, j) AS k FROM fact) s RIGHT JOIN dim d USING (k)');
CALL decide('SELECT * FROM fact f FULL JOIN mid m USING (j) RIGHT JOIN dim d ON d.k IS NOT NULL AND d.k = coalesce(m.k, 0)');
CALL decide('SELECT * FROM barrier RIGHT JOIN dim d USING (k)');
CALL decide('SELECT * FROM fact f RIGHT JOIN dim d USING (k) WHERE random() < coalesce(f.j, 1) UNION ALL SELECT 1, 1, 1, (SELECT random()::text), 1, 1');
CALL decide('SELECT * FROM (SELECT * FROM fact WHERE random() < id) f RIGHT JOIN dim d USING (k)');
SET enable_nestloop = on;
CALL decide('SELECT * FROM dim d JOIN target t USING (k) JOIN mid m ON m.j = t.j');

-- What keeps a key scan from a side.
CALL join_by('mergejoin');
CALL decide('SELECT * FROM generate_series(1, 10) g (k) LEFT JOIN fact f USING (k)');
SET enable_sort = off;
CALL decide('SELECT * FROM target a LEFT JOIN target b USING (k)');
RESET enable_sort;
CALL decide('SELECT * FROM dim d LEFT JOIN (SELECT * FROM target WHERE 1 / j > 0) t USING (k)');
CALL join_by('nestloop');
CALL decide('SELECT * FROM dim d JOIN fact f ON f.k < d.k');
CALL decide('SELECT * FROM fact f JOIN mid m ON m.j = f.k + 1');
CALL join_by('hashjoin');
BEGIN;
CALL go_parallel();
CREATE TEMP TABLE own AS TABLE dim;
ANALYZE own;
CALL decide('SELECT * FROM fact f RIGHT JOIN own o USING (k)');
ROLLBACK;

-- What keeps a gate from a side.
CALL join_by('nestloop');
CALL decide('SELECT * FROM dim d LEFT JOIN target t ON t.k < d.k');
CALL decide('SELECT * FROM dim d LEFT JOIN barrier b USING (k)');
SET enable_material = off;
SET bloomfilter.enable_key_scans = off;
CALL decide('SELECT * FROM fact f LEFT JOIN (SELECT k FROM dim WHERE g::text < now()::text OFFSET 0) d USING (k)');
RESET enable_material;

-- The switches.
CALL join_by('mergejoin');
CALL decide('SELECT * FROM dim d LEFT JOIN fact f USING (k)');
SET bloomfilter.enable_key_scans = on;
CALL join_by('nestloop');
SET bloomfilter.enable_gates = off;
CALL decide('SELECT * FROM dim d LEFT JOIN target t USING (k)');
SET bloomfilter.enable_gates = on;
SET bloomfilter.enable_join_filters = off;
CALL decide('SELECT * FROM dim d LEFT JOIN target t USING (k)');
RESET bloomfilter.enable_join_filters;

-- The estimates, when filters are not forced.
RESET bloomfilter.min_probe_rows;
CALL decide('SELECT * FROM dim d LEFT JOIN target t USING (k)');
CALL join_by('hashjoin');
CALL decide('SELECT * FROM mid m JOIN dim d USING (k)');
CALL decide('SELECT * FROM large l JOIN (SELECT k FROM target WHERE j < 90) t USING (k)');
CALL decide('SELECT * FROM large l RIGHT JOIN dim d ON l.k + 1 = d.k');
CALL join_by('mergejoin');
CALL decide('SELECT * FROM dim d LEFT JOIN target t USING (k) LIMIT 1');

CALL clean_up();
