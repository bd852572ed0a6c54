-- With costing on, a filtered hash join replaces look-ups that would be slower.
\set ECHO none
\set top `echo "${PG_ABS_SRCDIR:-.}"`
\i :top/test/join/setup.sql

RESET bloomfilter.min_probe_rows;
RESET enable_nestloop;
SET enable_memoize = off;
SET random_page_cost = 0.1;
SET cpu_index_tuple_cost = 0;
CREATE TABLE lines AS SELECT i / 4 AS k, i AS n FROM generate_series(0, 199999) i;
CREATE INDEX ON lines (k);
CREATE TABLE orders AS SELECT i * 15 AS k, i AS n FROM generate_series(0, 2999) i;
VACUUM ANALYZE lines, orders;

-- The answer, and the join's method with costing off and on.
CREATE FUNCTION methods(query text, OUT answer text, OUT off text, OUT "on" text) LANGUAGE plpgsql AS $$
DECLARE
	method text := $q$SELECT string_agg(concat_ws(' ', n ->> 'Node Type', n ->> 'Join Type'), ', ')
					  FROM nodes($1) n WHERE n ? 'Join Type'$q$;
BEGIN
	SET LOCAL bloomfilter.enable_join_costing = off;
	EXECUTE method INTO off USING query;
	SET LOCAL bloomfilter.enable_join_costing = on;
	EXECUTE method INTO "on" USING query;
	answer := (compare(query)).answer;
END $$;

\set join 'SELECT sum(l.n) FROM orders o JOIN lines l USING (k)'
SELECT * FROM methods(:'join');
SELECT * FROM methods('SELECT sum(l.n), count(*) FROM orders o LEFT JOIN lines l ON l.k = o.k AND l.n % 7 < o.n % 2');

-- The scan does get its filter.
SET bloomfilter.enable_join_costing = on;
SELECT filtered_scans(:'join');

-- Few look-ups stay, as do those that a LIMIT ends early.
SELECT * FROM methods(:'join' || ' WHERE o.n < 500');
SELECT * FROM methods('SELECT count(n) FROM (SELECT l.n FROM orders o JOIN lines l USING (k) LIMIT 10) s');

-- So do those with a condition that could fail on a row that is never looked up.
SELECT * FROM methods(:'join' || ' WHERE 1000 / (l.k - 1) < 1');

-- And those whose index the scan could not use, should the keys be few.
CREATE TABLE tenants AS SELECT 1 AS tenant, * FROM lines;
CREATE INDEX ON tenants (tenant, k);
VACUUM ANALYZE tenants;
SELECT * FROM methods('SELECT sum(l.n) FROM orders o JOIN tenants l USING (k) WHERE tenant = 1');

-- And those whose scan would get no filter.
SELECT * FROM methods('SELECT sum(l.n + (0 * random())::int) FROM orders o JOIN lines l USING (k)');
CREATE VIEW barred WITH (security_barrier) AS :join;
SELECT * FROM methods('SELECT * FROM barred');
SET bloomfilter.enable_join_filters = off;
SELECT * FROM methods(:'join');
SET bloomfilter.enable_join_filters = on;

-- The server's switches hold.
SET enable_hashjoin = off;
SELECT * FROM methods(:'join');
RESET enable_hashjoin;
SET enable_seqscan = off;
SELECT * FROM methods(:'join');
RESET enable_seqscan;

-- In parallel.
CALL go_parallel();
SELECT * FROM methods(:'join');
SELECT has_node(:'join', 'Gather');

CALL clean_up();
