-- Nested loops that are faster than the hash join that might replace them.

-- name: one look-up of 20,000 expected
SET random_page_cost = 1.1;
SELECT sum(amount) FROM orders JOIN lines ON order_id = id WHERE is_open AND is_paid;

-- name: 1,700 look-ups of 20,000 expected
SET random_page_cost = 1.1;
SELECT sum(amount) FROM orders JOIN lines ON order_id = id WHERE is_open AND is_packed;

-- name: 1,700 look-ups, all over the table
SET random_page_cost = 1.1;
SELECT sum(amount) FROM orders JOIN lines ON order_id = other WHERE is_open AND is_packed;

-- name: look-ups in order
SET random_page_cost = 1.1;
SELECT sum(amount) FROM orders JOIN lines ON order_id = id WHERE id % 10 < 1 AND id < 150000;

-- name: look-ups in the index alone
SET random_page_cost = 1.1;
SELECT count(*) FROM orders JOIN lines ON order_id = id WHERE other < 20000;

-- name: look-ups that end at a LIMIT
SET random_page_cost = 1.1;
SELECT count(*) FROM (SELECT amount FROM orders JOIN lines ON order_id = id WHERE other < 20000 LIMIT 20000) s;
