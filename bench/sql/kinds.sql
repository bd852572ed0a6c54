-- name: data
CREATE TABLE keys AS SELECT n AS k FROM numbers(1, :keys);
CREATE TABLE filters AS
SELECT bloom_agg(k * 10) AS bloom, ribbon_agg(k * 10) AS ribbon,
       counting_bloom_agg(k * 10) AS counting_bloom, quotient_agg(k * 10) AS quotient
FROM keys;

-- name: build
SELECT pg_column_size(:aggregate(k)) FROM keys;

-- name: scan
SELECT count(*) FROM keys WHERE k <@ (SELECT :kind FROM filters);

-- name: remove
SELECT pg_column_size(bloom_remove_all(:kind, ARRAY(SELECT n * 10 FROM numbers(1, :keys)))) FROM filters;

-- name: shrink
SELECT (bloom_info(bloom_shrink(bloom_agg(n, 20 * :keys, :rate)))).bytes::float8 / bloom_size(:keys, :rate)
FROM numbers(1, :keys);

-- name: largest
WITH built AS MATERIALIZED (SELECT :aggregate(k, :rate) AS f FROM keys)
SELECT (bloom_info(f)).bytes, (SELECT count(*) FROM keys WHERE k <@ f),
       (SELECT count(*) FROM numbers(-:probes, -1) WHERE n <@ f)
FROM built;
