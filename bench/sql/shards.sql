-- name: 1% match
SELECT count(*), sum(s.amount)
FROM sales s JOIN customers c ON c.id = s.customer_id
WHERE c.segment = 'vip';

-- name: 1% match, on text
SELECT count(*), sum(s.amount)
FROM sales s JOIN customers c ON c.code = s.customer_code
WHERE c.segment = 'vip';

-- name: all match
SELECT count(*), sum(s.amount)
FROM sales s JOIN customers c ON c.id = s.customer_id;

-- name: all match, unexpectedly
-- The planner expects the condition to keep one row in 200.
SELECT count(*), sum(s.amount)
FROM sales s JOIN customers c ON c.id = s.customer_id
WHERE c.id % 1 = 0;

-- name: by hand
SELECT count(*), sum(s.amount)
FROM sales s JOIN customers c ON c.id = s.customer_id
WHERE c.segment = 'vip'
  AND s.customer_id <@ (SELECT bloom_agg(id) FROM customers WHERE segment = 'vip');
