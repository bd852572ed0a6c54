-- name: size/bloom_empty
SELECT pg_column_size(bloom_empty(capacity_for(502 * 1024 * 1024), 0.01));

-- name: size/bloom_agg
SELECT pg_column_size(bloom_agg(n, capacity_for(502 * 1024 * 1024), 0.01))
FROM numbers(1, 10);

-- name: size/bloom_classic
SELECT pg_column_size(bloom_classic(501::bigint * 1024 * 1024 * 8, 7));

-- name: size/counting_bloom_empty
SELECT pg_column_size(counting_bloom_empty(capacity_for(126 * 1024 * 1024), 0.01));

-- name: size/absurd
SELECT pg_column_size(bloom_empty(1e18, 1e-9));

-- name: layers/65
SELECT pg_column_size(bloom_union_agg(bloom_add(bloom_empty(n * 100, 1e-6), n)))
FROM numbers(1, 65);

-- name: nesting/33
SELECT pg_column_size(bloom_agg(:nested_key));
