-- name: join
SELECT count(*), sum(s.amount)
FROM sales s JOIN customers c ON c.id = s.customer_id
WHERE c.segment = 'vip';

-- name: filtered join
SELECT count(*), sum(s.amount)
FROM sales s JOIN customers c ON c.id = s.customer_id
WHERE c.segment = 'vip'
  AND s.customer_id <@ (SELECT bloom_agg(id) FROM customers WHERE segment = 'vip');
