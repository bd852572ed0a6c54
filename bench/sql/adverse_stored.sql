-- A large stored filter, and a scan that restarts often or wants little of it.

-- name: correlated, 6 MB
SET jit = off;
SELECT sum((SELECT count(*) FROM items WHERE id <@ (SELECT f FROM full_filter) AND x = g))
FROM generate_series(1, 100) g;

-- name: correlated, 60 MB
SET jit = off;
SELECT sum((SELECT count(*) FROM items WHERE id <@ (SELECT f FROM sparse_filter) AND x = g))
FROM generate_series(1, 30) g;

-- name: correlated LIMIT 1, 6 MB
SET jit = off;
SELECT sum((SELECT id FROM items WHERE id <@ s.f LIMIT 1))
FROM full_filter s, generate_series(1, 300) g;

-- name: once, LIMIT 1, 60 MB
SELECT id FROM items WHERE id <@ (SELECT f FROM sparse_filter) LIMIT 1;

-- name: 50 partitions, 60 MB
SELECT count(*) FROM parts WHERE id <@ (SELECT f FROM sparse_filter);
