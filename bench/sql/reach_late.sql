-- Look-ups that all miss, as cheaply as they can, and that end after :count.

-- name: integer key
SELECT count(r.amount) FROM (SELECT generate_series(1, :count) AS n) s
LEFT JOIN refunds r ON r.ticket = -s.n;

-- name: text key
SELECT count(r.amount) FROM (SELECT 'A' || generate_series(1, :count) % 2 AS code) s
LEFT JOIN refunds r ON r.code = s.code;

-- name: under a LIMIT
SELECT count(amount) FROM (SELECT r.amount FROM visits v LEFT JOIN refunds r ON r.ticket = -v.amount LIMIT :count) s;

-- The driving scan has far to go, but its remaining rows fail a cheap condition.
-- name: early in a scan
SELECT count(r.amount) FROM visits v LEFT JOIN refunds r ON r.ticket = -v.amount WHERE v.id + 0 <= :count;
