-- The data and the queries of scripts/demo.
\pset footer off
CREATE EXTENSION bloomfilter;

\echo '==> Loading four million sales in twelve monthly partitions, and their dimensions'
CREATE UNLOGGED TABLE products AS
SELECT id, 'category ' || id % 25 AS category, 'brand ' || id % 100 AS brand FROM generate_series(1, 100000) id;
CREATE UNLOGGED TABLE stores AS
SELECT id, 'region ' || id % 5 AS region, 'city ' || id % 50 AS city FROM generate_series(1, 1000) id;
CREATE UNLOGGED TABLE calendar AS
SELECT date '2025-01-01' + n AS day, n / 7 + 1 AS week FROM generate_series(0, 364) n;

CREATE TABLE sales (id bigint, day date, product_id int, store_id int, amount int) PARTITION BY RANGE (day);
SELECT format('CREATE UNLOGGED TABLE sales_%s PARTITION OF sales FOR VALUES FROM (%L) TO (%L)',
              to_char(month, 'MM'), month::date, (month + interval '1 month')::date)
FROM generate_series(timestamp '2025-01-01', '2025-12-01', '1 month') month \gexec

SELECT setseed(0) \gset
INSERT INTO sales
SELECT id, date '2025-01-01' + (id * 365 / 4000001)::int, 1 + floor(random() * 100000),
       1 + floor(random() * 1000), 1 + floor(random() * 500)
FROM (SELECT generate_series(1::bigint, 4000000) AS id) ids;

CREATE UNLOGGED TABLE refunds AS SELECT id AS sale_id, amount FROM sales WHERE id % 200 = 0;
CREATE INDEX ON refunds (sale_id);
VACUUM ANALYZE products, stores, calendar, sales, refunds;

CREATE VIEW star_query AS
SELECT p.brand, t.city, sum(s.amount)
FROM sales s JOIN products p ON p.id = s.product_id JOIN stores t ON t.id = s.store_id
WHERE p.category = 'category 7' AND t.region = 'region 2'
GROUP BY p.brand, t.city;

CREATE VIEW one_week AS
SELECT s.day, sum(s.amount) FROM sales s JOIN calendar c USING (day) WHERE c.week = 20 GROUP BY s.day;

CREATE VIEW look_ups AS
SELECT sum((SELECT r.amount FROM refunds r WHERE r.sale_id = s.id)) FROM sales s WHERE s.day >= '2025-10-01';

-- Runs a view once, and returns its rows in a fixed order.
CREATE FUNCTION pg_temp.run(query regclass, join_filters boolean, OUT ms numeric, OUT result text[])
LANGUAGE plpgsql AS $$
DECLARE
    started timestamptz := clock_timestamp();
BEGIN
    PERFORM set_config('bloomfilter.enable_join_filters', join_filters::text, true);
    EXECUTE format('SELECT array_agg(q::text ORDER BY q) FROM %s q', query) INTO result;
    ms := 1000 * extract(epoch FROM clock_timestamp() - started);
END
$$;

-- The best of three runs each way, in turn.  Unequal rows are an error.
CREATE FUNCTION pg_temp.compare(query regclass)
RETURNS TABLE ("filters off" text, "filters on" text, "speed-up" text)
LANGUAGE plpgsql AS $$
DECLARE
    before record;
    after record;
    best_before numeric;
    best_after numeric;
BEGIN
    FOR i IN 1..3 LOOP
        before := pg_temp.run(query, false);
        after := pg_temp.run(query, true);
        ASSERT before.result = after.result, 'the filters changed the rows';
        best_before := least(best_before, before.ms);
        best_after := least(best_after, after.ms);
    END LOOP;
    RETURN QUERY
    SELECT round(best_before) || ' ms', round(best_after) || ' ms', round(best_before / best_after, 1) || 'x';
END
$$;

\echo
\echo '==> Three unchanged queries, each in one process and with the same rows both ways'
\echo
SELECT view, shape, compare.*
FROM (VALUES ('star_query', 'a star join'),
             ('one_week', 'a join that needs one partition'),
             ('look_ups', 'a subquery that seldom finds a row')) AS queries (view, shape),
     pg_temp.compare(view::regclass);

\echo '==> Filters of the refunded sales, built, stored, and probed with every sale'
\echo
\set ECHO queries
CREATE TABLE filters AS
SELECT 'bloom_agg' AS built_by, bloom_agg(sale_id) AS f FROM refunds UNION ALL
SELECT 'ribbon_agg', ribbon_agg(sale_id) FROM refunds;
\set ECHO none
\echo
SELECT built_by, cardinality AS keys, pg_size_pretty(bytes) AS size,
       (SELECT count(*) FROM refunds WHERE NOT sale_id <@ f) AS "false negatives",
       target_rate * 100 || '%' AS "rate asked",
       (SELECT round(count(*) / 39800.0, 2) FROM sales WHERE id <@ f AND id % 200 <> 0) || '%' AS "rate measured"
FROM filters, bloom_info(f);

\echo '==> An index that follows its table'
\echo
\set ECHO queries
CREATE INDEX refunded ON refunds USING bloomfilter (sale_id);
SELECT bloom_index_contains('refunded', 7) AS before;
INSERT INTO refunds VALUES (7, 100);
SELECT bloom_index_contains('refunded', 7) AS after;
\set ECHO none
SELECT pg_size_pretty(pg_relation_size('refunded')) AS "its size",
       pg_size_pretty(pg_relation_size('refunds_sale_id_idx')) AS "the B-tree's";
