-- Nested loops that are faster than the hash join that might replace them.

-- name: one look-up of over 50,000 expected
SET random_page_cost = 1.1;
SELECT sum(amount) FROM picks JOIN lines USING (order_id) WHERE a < 100001 AND b < 100001;

-- name: 2,000 look-ups of over 50,000 expected
SET random_page_cost = 1.1;
SELECT sum(amount) FROM picks JOIN lines USING (order_id) WHERE a < 101000 AND b < 101000;

-- name: 6,000 look-ups of over 50,000 expected
SET random_page_cost = 1.1;
SELECT sum(amount) FROM picks JOIN lines USING (order_id) WHERE a < 103000 AND b < 103000;

-- name: 12,000 look-ups of over 50,000 expected
SET random_page_cost = 1.1;
SELECT sum(amount) FROM picks JOIN lines USING (order_id) WHERE a < 106000 AND b < 106000;

-- name: 24,000 look-ups of over 50,000 expected
SET random_page_cost = 1.1;
SELECT sum(amount) FROM picks JOIN lines USING (order_id) WHERE a < 112000 AND b < 112000;

-- name: look-ups in order
SET random_page_cost = 1.1;
SELECT sum(amount) FROM first_orders JOIN lines USING (order_id);

-- name: look-ups in the index alone
SET random_page_cost = 1.1;
SELECT count(*) FROM picks JOIN lines USING (order_id) WHERE a < 120000;

-- name: look-ups that end at a LIMIT
SET random_page_cost = 1.1;
SELECT count(*) FROM (SELECT amount FROM picks JOIN lines USING (order_id) WHERE a < 60000 LIMIT 20000) s;
