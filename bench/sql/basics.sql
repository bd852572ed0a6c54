-- name: count
SELECT count(:key) FROM probe;

-- name: fixed
SELECT pg_column_size(bloom_agg(:key, :rows, 0.01)) FROM probe;

-- name: self-sized
SELECT pg_column_size(bloom_agg(:key)) FROM probe;

-- name: hll
SELECT pg_column_size(hll_add_agg(:hll_hash)) FROM probe;

-- name: equals
SELECT count(*) FROM probe WHERE :equals_nothing;

-- name: probe
SELECT count(*) FROM probe WHERE (SELECT f FROM stored) @> :key;

-- name: join
SELECT count(*), sum(amount * weight) FROM probe JOIN build USING (:columns);

-- name: filtered join
SELECT count(*), sum(amount * weight) FROM probe JOIN build USING (:columns)
WHERE (SELECT bloom_agg(:key) FROM build) @> :key;
