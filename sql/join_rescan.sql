-- A filter always belongs to the hash table that its join has now.
\set ECHO none
\set top `echo "${PG_ABS_SRCDIR:-.}"`
\i :top/test/join/setup.sql

CREATE TABLE f AS SELECT generate_series(1, 3) AS k UNION ALL SELECT generate_series(101, 300);
CREATE TABLE d (k, g) AS VALUES (9, 0), (2, 1), (3, 2);
ANALYZE f, d;

-- The join fetches a probe row before it builds again.  The second filter
-- matches nothing, and must not make the third probe side look empty.
SELECT answer FROM compare($$
	SELECT n, (SELECT count(*) FROM f JOIN d USING (k) WHERE d.g = x)
	FROM (VALUES (1, 1), (2, 0), (3, 1)) v (n, x)$$);

-- Nodes that keep their rows do not replay those that an old filter chose:
-- a hashed aggregate, a sort, a lower hash table, and a Materialize.
SELECT answer FROM compare($$
	SELECT x, (SELECT count(*) FROM (SELECT k, count(*) AS c FROM f GROUP BY k) s JOIN d USING (k)
			   WHERE d.g = x AND c > 0)
	FROM generate_series(0, 2) x$$);
SELECT answer FROM compare($$
	SELECT x, (SELECT count(*) FROM (SELECT k FROM f ORDER BY -k) s JOIN d USING (k) WHERE d.g = x)
	FROM generate_series(0, 2) x$$);
SET join_collapse_limit = 1;
SELECT answer FROM compare($$
	SELECT x, (SELECT count(*) FROM fact JOIN mid m USING (k) JOIN dim ON dim.j = m.j WHERE g = x)
	FROM generate_series(0, 3) x$$);
SELECT answer FROM compare($$
	SELECT x, (SELECT count(*) FROM mid a JOIN f b ON a.k < b.k JOIN dim ON dim.k = b.k WHERE g = x)
	FROM generate_series(0, 3) x$$);

-- Nor does Memoize, whose entries outlive a rescan.
CREATE INDEX ON fact (j);
SET enable_nestloop = on;
SELECT answer FROM compare($$
	SELECT x, (SELECT count(*)
			   FROM mid m, LATERAL (SELECT k::text::xid AS k FROM fact WHERE j = m.j OFFSET 0) s
			   WHERE s.k IN (SELECT k::text::xid FROM dim WHERE g = x))
	FROM generate_series(0, 3) x$$);
SET enable_nestloop = off;
DROP INDEX fact_j_idx;
RESET join_collapse_limit;

-- The build side changes; the probe side changes and the table is kept; both change.
SELECT * FROM compare($$
	SELECT x, (SELECT sum(id) FROM fact JOIN dim USING (k) WHERE g = x) FROM generate_series(0, 3) x$$);
SELECT * FROM compare($$
	SELECT x, (SELECT sum(id) FROM fact JOIN dim USING (k) WHERE id % 4 <> x) FROM generate_series(0, 3) x$$);
SELECT * FROM compare($$
	SELECT x, (SELECT sum(id) FROM fact JOIN dim USING (k) WHERE id % 3 <> x AND g = x)
	FROM generate_series(0, 3) x$$);

-- The parameter is in the key, or comes through an InitPlan.
SELECT * FROM compare($$
	SELECT x, (SELECT sum(id) FROM fact f JOIN dim d ON f.k = d.k + x) FROM generate_series(0, 3) x$$);
SELECT answer FROM compare($$
	SELECT x, (SELECT sum(id) FROM (SELECT * FROM fact ORDER BY note) f JOIN dim d USING (k) WHERE g = (SELECT x))
	FROM generate_series(0, 3) x$$);

-- An empty build side comes between two others.
SELECT answer FROM compare($$
	SELECT n, (SELECT count(*) FROM fact JOIN dim USING (k) WHERE g = x)
	FROM (VALUES (1, 1), (2, 9), (3, 2), (4, 5)) v (n, x)$$);

-- A rescan starts while the scan is in the middle of a page.
SELECT * FROM compare($$
	SELECT x, (SELECT id FROM fact JOIN dim USING (k) WHERE g = x LIMIT 1 OFFSET 2)
	FROM generate_series(0, 3) x$$);

-- A join of several batches builds again though no parameter has changed.
SET work_mem = '64kB';
SET hash_mem_multiplier = 1;
SELECT * FROM compare($$
	SELECT x, (SELECT count(b.note) FROM (SELECT * FROM fact UNION ALL SELECT * FROM fact) a
			   JOIN fact b ON a.id = b.id * 3 WHERE a.j <> x)
	FROM generate_series(0, 2) x$$);
RESET work_mem;
RESET hash_mem_multiplier;

-- Changed parameters reach a wrapped scan.
CREATE INDEX ON fact (j);
SET enable_seqscan = off;
SELECT answer FROM compare($$
	SELECT x, (SELECT sum(id) FROM fact JOIN dim USING (k) WHERE fact.j > x * 10) FROM generate_series(0, 3) x$$);
RESET enable_seqscan;

-- A prepared join sees the build table as it is now.
SET plan_cache_mode = force_generic_plan;
PREPARE by_group (int) AS SELECT count(*), sum(k) FROM fact JOIN dim USING (k) WHERE g = $1;
EXECUTE by_group (1);
EXECUTE by_group (2);
UPDATE dim SET k = k + 1 WHERE g = 2;
EXECUTE by_group (2);
SELECT filtered_scans('EXECUTE by_group (2)');

-- The switch reaches a plan that is already made.
SET bloomfilter.enable_join_filters = off;
EXECUTE by_group (2);
SELECT filtered_scans('EXECUTE by_group (2)') IN ('none', '(fact)');
RESET bloomfilter.enable_join_filters;
SELECT filtered_scans('EXECUTE by_group (2)');

-- One cached plan runs inside itself, with another filter at each level.
CREATE FUNCTION nested(level int) RETURNS numeric LANGUAGE plpgsql STABLE AS $$
BEGIN
	RETURN (SELECT sum(id + CASE WHEN level < 3 AND id BETWEEN 2000 AND 2099 THEN nested(level + 1) ELSE 0 END)
			FROM fact JOIN dim USING (k) WHERE g = level);
END $$;
SELECT nested(0);
SET bloomfilter.enable_join_filters = off;
DISCARD PLANS;
SELECT nested(0);

CALL clean_up();
