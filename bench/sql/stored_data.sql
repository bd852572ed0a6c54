-- name: filters
-- Full filters.  Each row has its own copy on disk, but only so many differ,
-- since filling them all would take a billion keys.
CREATE TABLE filters AS
WITH originals AS MATERIALIZED (
    SELECT original,
           (SELECT bloom_agg(original * 1000000000 + n, capacity_for(:bytes), 0.01)
            FROM numbers(1, capacity_for(:bytes))) AS f
    FROM numbers(0, :originals - 1) AS o (original))
SELECT n AS id, f
FROM numbers(0, :filters - 1) JOIN originals ON original = n % :originals;

-- name: keys
CREATE TABLE keys AS SELECT hashint8extended(n, 0) AS k FROM numbers(1, :keys);

CREATE TABLE rows AS SELECT hashint8extended(n, 0) AS k FROM numbers(1, 5 * :keys);

CREATE TABLE stored AS
SELECT array_agg(k) AS keys, bloom_agg(k, :keys, 0.01) AS plain,
       counting_bloom_agg(k, :keys, 0.01) AS counting
FROM keys;
