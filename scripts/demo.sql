-- The data and the queries of scripts/demo.
\pset footer off
CREATE EXTENSION bloomfilter;

\echo '==> Loading a million customers, 100,000 products and 1,000 stores'
CREATE UNLOGGED TABLE customers AS
SELECT id::bigint, CASE WHEN id % 20 = 0 THEN 'vip' ELSE 'regular' END AS segment
FROM generate_series(1, 1000000) id;
CREATE UNLOGGED TABLE products AS
SELECT id, 'category ' || id % 25 AS category, 'brand ' || id % 100 AS brand
FROM generate_series(1, 100000) id;
CREATE UNLOGGED TABLE stores AS
SELECT id, 'region ' || id % 5 AS region, 'city ' || id % 50 AS city
FROM generate_series(1, 1000) id;

\echo '==> Loading four million sales'
SELECT setseed(0) \gset
CREATE UNLOGGED TABLE sales AS
SELECT generate_series(1, 4000000)::bigint AS id,
       1 + floor(random() * 1000000)::bigint AS customer_id,
       1 + floor(random() * 100000)::int AS product_id,
       1 + floor(random() * 1000)::int AS store_id,
       1 + floor(random() * 500)::int AS amount;

\echo '==> Vacuuming'
VACUUM ANALYZE customers, products, stores, sales;

CREATE VIEW plain_join AS
SELECT s.store_id, sum(s.amount)
FROM sales s JOIN customers c ON c.id = s.customer_id
WHERE c.segment = 'vip'
GROUP BY s.store_id;

CREATE VIEW filtered_join AS
SELECT s.store_id, sum(s.amount)
FROM sales s JOIN customers c ON c.id = s.customer_id
WHERE c.segment = 'vip'
  AND s.customer_id <@ (SELECT bloom_agg(id) FROM customers WHERE segment = 'vip')
GROUP BY s.store_id;

CREATE VIEW star_query AS
SELECT p.brand, t.city, sum(s.amount)
FROM sales s
JOIN products p ON p.id = s.product_id
JOIN stores t ON t.id = s.store_id
WHERE p.category = 'category 7' AND t.region = 'region 2'
GROUP BY p.brand, t.city;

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

-- The best of three runs of each view, in turn.  Unequal rows are an error.
CREATE FUNCTION pg_temp.compare(stock regclass, filtered regclass, join_filters boolean)
RETURNS TABLE ("without filter" text, "with filter" text, "speed-up" text, "result" text)
LANGUAGE plpgsql AS $$
DECLARE
    before record;
    after record;
    best_before numeric;
    best_after numeric;
BEGIN
    FOR i IN 1..3 LOOP
        before := pg_temp.run(stock, false);
        after := pg_temp.run(filtered, join_filters);
        ASSERT before.result = after.result, 'the filter changed the rows';
        best_before := least(best_before, before.ms);
        best_after := least(best_after, after.ms);
    END LOOP;
    RETURN QUERY
    SELECT round(best_before) || ' ms', round(best_after) || ' ms',
           round(best_before / best_after, 1) || 'x',
           format('the same %s rows', cardinality(after.result));
END
$$;

\echo
\echo '==> A join, filtered by hand with one more condition:'
\echo '    AND s.customer_id <@ (SELECT bloom_agg(id) FROM customers WHERE segment = ''vip'')'
\echo
SELECT * FROM pg_temp.compare('plain_join', 'filtered_join', join_filters => false);

\echo '==> That filter, probed with every customer:'
\echo
SELECT bloom_agg(id) AS vips FROM customers WHERE segment = 'vip' \gset
SELECT count(*) FILTER (WHERE segment = 'vip') AS keys,
       pg_size_pretty((bloom_info(:'vips'::bloomfilter)).bytes) AS size,
       count(*) FILTER (WHERE segment = 'vip' AND NOT found) AS "false negatives",
       '1%' AS "rate asked",
       round(100 * avg(found::int) FILTER (WHERE segment <> 'vip'), 2) || '%' AS "rate measured"
FROM (SELECT segment, id <@ :'vips'::bloomfilter AS found FROM customers) probes;

\echo '==> A star query, unchanged, with bloomfilter.enable_join_filters off and on:'
\echo
SELECT * FROM pg_temp.compare('star_query', 'star_query', join_filters => true);
