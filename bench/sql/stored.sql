-- name: read
SELECT count(read_whole(f)) FROM filters;

-- name: present
SELECT count(*) FROM filters WHERE f @> 42;

-- name: absent
SELECT count(*) FROM filters WHERE f @> -42;

-- name: read each pair
SELECT count(read_whole(f, n::int % 2))
FROM numbers(1, :pair_keys), filters WHERE id < :pair_filters;

-- name: keys outside
SELECT sum((SELECT count(*) FROM filters WHERE id < :pair_filters AND f @> n))
FROM numbers(1, :pair_keys);

-- name: filters outside
SELECT sum((SELECT count(*) FROM numbers(1, :pair_keys) WHERE f @> n))
FROM filters WHERE id < :pair_filters;

-- name: union
SELECT pg_column_size(bloom_union_agg(f)) FROM filters;

-- name: add_all/fixed
SELECT bloom_cardinality(bloom_add_all(bloom_empty(:keys, 0.01), keys)) FROM stored;

-- name: agg/fixed
SELECT bloom_cardinality(bloom_agg(k, :keys, 0.01)) FROM keys;

-- name: add_all/self-sized
SELECT bloom_cardinality(bloom_add_all(bloom_empty(), keys)) FROM stored;

-- name: agg/self-sized
SELECT bloom_cardinality(bloom_agg(k)) FROM keys;

-- name: counting/fixed
SELECT bloom_cardinality(counting_bloom_agg(k, :keys, 0.01)) FROM keys;

-- name: counting/self-sized
SELECT bloom_cardinality(counting_bloom_agg(k)) FROM keys;

-- name: probe
SELECT count(*) FROM rows WHERE k <@ (SELECT plain FROM stored);

-- name: counting/probe
SELECT count(*) FROM rows WHERE k <@ (SELECT counting FROM stored);
