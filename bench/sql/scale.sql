-- name: self-sized
SELECT pg_column_size(bloom_agg(k)) FROM keys;

-- name: fixed
SELECT pg_column_size(bloom_agg(k, :capacity, 0.01)) FROM keys;

-- name: fixed groups
SELECT sum(pg_column_size(f))
FROM (SELECT bloom_agg(k, 1e6, 0.01) AS f FROM keys GROUP BY k % :groups) AS filters;

-- name: groups
SELECT sum(pg_column_size(f))
FROM (SELECT bloom_agg(k) AS f FROM keys GROUP BY hashint8extended(k / 10, 0)) AS filters;

-- name: build
CREATE TABLE huge AS
SELECT bloom_agg(n, capacity_for(:bytes), 0.01) AS f
FROM numbers(1, capacity_for(:bytes));

-- name: probe
SELECT count(*) FROM numbers(-:probes, -1) WHERE n <@ (SELECT f FROM huge);

-- name: lost keys
-- Spread over all the keys that went in.
SELECT count(*) FROM numbers(0, :probes - 1)
WHERE NOT 1 + n * capacity_for(:bytes) / :probes <@ (SELECT f FROM huge);
