-- The batch scan with every kind of filter, wherever the filter comes from.
\set ECHO none
\set top `echo "${PG_ABS_SRCDIR:-.}"`
\i :top/test/join/setup.sql

CREATE TABLE filters (name text, f bloomfilter);
ALTER TABLE filters ALTER f SET STORAGE extended;
INSERT INTO filters
SELECT 'self-sized', bloom_agg(k, 0.1) FROM dim UNION ALL
SELECT 'fixed', bloom_agg(k, 30, 0.1) FROM dim UNION ALL
SELECT 'large', bloom_agg(k, 1e6, 0.01) FROM dim UNION ALL
SELECT 'classic', bloom_add_all(bloom_classic(512, 1), array_agg(k)) FROM dim UNION ALL
SELECT 'grown', bloom_add_all(bloom_agg(k, 0.1), ARRAY(SELECT generate_series(400, 3000))) FROM dim UNION ALL
SELECT 'union', bloom_agg(k, 0.01) | bloom_agg(j, 500, 0.01) FROM dim UNION ALL
SELECT 'empty', bloom_empty() UNION ALL
SELECT 'empty fixed', bloom_empty(100, 0.01) UNION ALL
SELECT 'shapeless', bloom_agg(k, 100, 0.01) FROM dim WHERE false UNION ALL
SELECT 'null', NULL;

SELECT name, (bloom_info(f)).layers > 1, c.*
FROM filters, compare(format('SELECT id FROM fact WHERE k <@ (SELECT f FROM filters WHERE name = %L)', name)) c;
SELECT * FROM compare('SELECT id FROM fact WHERE k <@ (SELECT counting_bloom_agg(k, 0.1) FROM dim)');
SELECT * FROM compare('SELECT id FROM fact WHERE k <@ (SELECT ribbon_agg(k, 0.1) FROM dim)');
SELECT * FROM compare('SELECT id FROM fact WHERE k <@ (SELECT quotient_agg(k, 0.1) FROM dim)');
SELECT * FROM compare('SELECT id FROM fact WHERE k <@ (SELECT bloom_remove(counting_bloom_agg(k, 0.1), 25) FROM dim)');

-- Each way to write the test, and a constant filter.
\set loose '(SELECT bloom_add_all(bloom_classic(512, 1), array_agg(k)) FROM dim)'
SELECT * FROM compare(format('SELECT id FROM fact WHERE %s @> k', :'loose'));
SELECT * FROM compare(format('SELECT id FROM fact WHERE bloom_contains(%s, k)', :'loose'));
SELECT * FROM compare(format('SELECT id FROM fact WHERE k <@ %L::bloomfilter', :loose));

-- Only a test that every row must pass may remove rows.
SELECT * FROM compare(format('SELECT id FROM fact WHERE NOT k <@ %s', :'loose'));
SELECT * FROM compare(format('SELECT id FROM fact WHERE k <@ %s OR j = 1', :'loose'));
SELECT * FROM compare(format('SELECT id FROM fact WHERE (k <@ %s) IS NOT FALSE', :'loose'));
SELECT * FROM compare(format('SELECT id, k <@ %s FROM fact', :'loose'));

-- With other conditions, another filter, and a join's filter.
SELECT * FROM compare(format('SELECT id FROM fact WHERE j < 30 AND k <@ %s', :'loose'));
SELECT * FROM compare(format('SELECT id FROM fact WHERE j <@ %1$s AND k <@ %1$s', :'loose'));
SELECT answer FROM compare(format('SELECT id FROM fact JOIN dim USING (k) WHERE fact.j <@ %s', :'loose'));

-- A filter that depends on the row, or changes with each call.
SELECT * FROM compare('SELECT id FROM fact WHERE k <@ bloom_add(bloom_empty(), j) AND id < 1000');
SELECT * FROM compare('SELECT k FROM dim WHERE k <@ (SELECT bloom_agg(m.k) FROM mid m WHERE m.j <= dim.j)');
CREATE FUNCTION next_filter() RETURNS bloomfilter LANGUAGE sql VOLATILE
RETURN bloom_add(bloom_empty(), set_config('join_test.key', (current_setting('join_test.key')::int + 2)::text, true)::int);
SET join_test.key = -2;
SELECT * FROM compare('SELECT k FROM mid WHERE k <@ next_filter()');

-- A volatile condition that comes first still sees every row.
CREATE FUNCTION tick() RETURNS int LANGUAGE plpgsql VOLATILE COST 0.001 AS $$
BEGIN
	RETURN set_config('join_test.key', (current_setting('join_test.key')::int + 1)::text, true);
END $$;
SELECT answer FROM compare(format('SELECT id FROM fact WHERE tick() IS NOT NULL AND k <@ %s AND tick() < 1000', :'loose'));

-- So does one in a subquery, which comes first if operators are dear.
SET cpu_operator_cost = 1;
SELECT answer FROM compare(format($$
	SELECT id, current_setting('join_test.key') FROM fact
	WHERE (SELECT tick() IS NOT NULL WHERE id IS NOT NULL) AND k <@ %s$$, :'loose'));
RESET cpu_operator_cost;

-- A filter that rejects nothing for a long while is still obeyed afterwards.
CREATE TABLE late AS SELECT CASE WHEN i <= 50000 THEN 25 ELSE i END AS k FROM generate_series(1, 60000) i;
SELECT answer FROM compare(format('SELECT count(*) FROM late WHERE k <@ %s', :'loose'));

-- Each rescan has a new filter of the same size, or none.
SELECT * FROM compare($$
	SELECT x, (SELECT sum(id) FROM fact WHERE k <@ (SELECT bloom_agg(k, 100, 0.01) FROM dim WHERE g = x))
	FROM generate_series(0, 3) x$$);
SELECT * FROM compare('SELECT name, (SELECT count(*) FROM fact WHERE k <@ f) FROM filters');
SELECT * FROM compare('SELECT name, (SELECT id FROM fact WHERE k <@ f LIMIT 1 OFFSET 2) FROM filters');
SELECT answer FROM compare('SELECT name, count(*) FROM filters JOIN fact ON k <@ f GROUP BY name');

-- So has each execution of a plan, which can be explained without one.
SET plan_cache_mode = force_generic_plan;
PREPARE probe (bloomfilter) AS SELECT count(*) FROM fact WHERE k <@ $1;
EXECUTE probe (bloom_add(bloom_empty(), 1));
EXECUTE probe (bloom_add_all(bloom_empty(), ARRAY[2, 3]));
EXECUTE probe (NULL);
SELECT filtered_scans('EXECUTE probe (bloom_add(bloom_empty(), 1))');
DO $$
DECLARE
	f bloomfilter;
BEGIN
	FOR i IN 1..3 LOOP
		f := bloom_add(bloom_empty(100, 1e-6), i);
		RAISE NOTICE '%', (SELECT min(id) FROM fact WHERE k <@ f);
	END LOOP;
	EXECUTE 'EXPLAIN SELECT FROM fact WHERE k <@ (SELECT bloom_agg(k / 0) FROM dim)';
END $$;
RESET plan_cache_mode;

-- Workers get the filter from the leader.
CALL go_parallel();
SELECT * FROM compare(format('SELECT count(*) FROM fact WHERE k <@ %s', :'loose'));
SELECT name, c.answer
FROM filters, compare(format('SELECT id FROM fact WHERE k <@ (SELECT f FROM filters WHERE name = %L)', name)) c
WHERE name IN ('large', 'grown', 'null');
SET enable_material = off;
SELECT * FROM compare(format($$
	SELECT * FROM (SELECT count(*) FROM fact WHERE k <@ %s) s RIGHT JOIN (VALUES (1), (2)) v ON true$$, :'loose'));

-- A stored filter is read once, by all the partitions and all the rescans, and
-- a query that probes it for a few rows reads only slices.
SET max_parallel_workers_per_gather = 0;
CREATE TABLE large (f bloomfilter);
ALTER TABLE large ALTER f SET STORAGE external;
INSERT INTO large SELECT bloom_agg(k, 2e6, 0.01) FROM dim;
CREATE TABLE parts (k int) PARTITION BY HASH (k);
DO $$
BEGIN
	FOR i IN 0..19 LOOP
		EXECUTE format('CREATE TABLE part_%1$s PARTITION OF parts FOR VALUES WITH (MODULUS 20, REMAINDER %1$s)', i);
	END LOOP;
END $$;
INSERT INTO parts SELECT generate_series(1, 20000);
CREATE FUNCTION toast_reads(query text) RETURNS int8 LANGUAGE plpgsql AS $$
DECLARE
	toast oid := (SELECT reltoastrelid FROM pg_class WHERE oid = 'large'::regclass);
	before int8 := pg_stat_get_xact_blocks_fetched(toast);
BEGIN
	EXECUTE query;
	RETURN pg_stat_get_xact_blocks_fetched(toast) - before;
END $$;
SELECT toast_reads('SELECT bloom_cardinality(f) FROM large') AS whole \gset

-- It is larger than the memory in which filters are kept for later.
SET work_mem = '64kB';
SELECT toast_reads(query) < 3 * :whole, answer, (SELECT sum(removed) > 15000 FROM filters(query))
FROM unnest(ARRAY['SELECT count(*) FROM parts WHERE k <@ (SELECT f FROM large)',
				  'SELECT sum((SELECT count(*) FROM fact WHERE k <@ f AND j <> x)) FROM large, generate_series(1, 20) x']) query,
	 compare(query);
SELECT toast_reads('SELECT id FROM fact WHERE k <@ (SELECT f FROM large) LIMIT 1') * 10 < :whole;

CALL clean_up();
