-- name: keys
CREATE TYPE pair AS (id bigint, label text);

-- A group is the keys of one filter.
CREATE TABLE keys AS
SELECT (n - 1) / :size AS grp, :key AS k FROM numbers(1, :groups * :size);

-- Half are in the first group's filter.
CREATE TABLE probes AS
SELECT :key AS k
FROM (SELECT pick(n, 7, 1, 2 * :size)::bigint AS n FROM numbers(1, :probes)) AS draws;

-- name: indexes
CREATE TABLE with_filter AS SELECT k FROM keys WHERE grp = 0;
CREATE TABLE with_btree AS TABLE with_filter;
CREATE INDEX filter ON with_filter USING bloomfilter (k);
CREATE INDEX ON with_btree (k);

-- name: filters
-- Copies of the first group's filter, with one of its keys.  "bytes" is the same
-- value as a bytea, for the baselines to work on.
CREATE TABLE :kind AS
WITH built AS MATERIALIZED (
    SELECT :agg(k, :parameters) AS f FROM keys WHERE grp = 0)
SELECT f, f::bytea AS bytes, (SELECT :key FROM numbers(1, 1)) AS k
FROM built, numbers(1, :copies);

-- name: arrays
CREATE TABLE arrays AS
SELECT array_agg(k) AS ks, counting_bloom_agg(k, :size, 0.01) AS counting,
       quotient_agg(k, :size, 0.01) AS quotient
FROM keys GROUP BY grp;

-- name: pairs
-- Beside each filter, another with all but one of its keys, so that their union
-- is within capacity and a comparison has far to look.
CREATE TABLE :pairs AS
WITH other AS MATERIALIZED (
    SELECT :agg(:key, :parameters) AS g FROM numbers(2, :size))
SELECT f, bytes, f::text AS hex, g, g::bytea AS other_bytes FROM :kind, other;

-- name: bloomkeys
CREATE TABLE bloomkey_pairs AS
SELECT f, f::text::bytea AS bytes, f::text AS hex, g, g::text::bytea AS other_bytes
FROM (SELECT bloom_key(n, 1) AS f, bloom_key(n, 2) AS g FROM numbers(1, :copies)) AS keys;
