-- name: shard
-- Sales are spread by their id, so every customer is on both shards.
CREATE TABLE sales AS
SELECT n AS id, pick(n, 1, 1, :customers)::bigint AS customer_id,
       'C' || pick(n, 1, 1, :customers) AS customer_code, pick(n, 2, 1, 1000) AS amount
FROM numbers(:first, :last);

-- name: coordinator
CREATE TABLE customers AS
SELECT n AS id, 'C' || n AS code,
       CASE n % 100 WHEN 0 THEN 'vip' ELSE 'regular' END AS segment
FROM numbers(1, :customers);
ALTER TABLE customers ADD PRIMARY KEY (id);

CREATE TABLE sales (id bigint, customer_id bigint, customer_code text, amount int)
PARTITION BY RANGE (id);

-- name: link
CREATE SERVER :name FOREIGN DATA WRAPPER postgres_fdw
OPTIONS (host '127.0.0.1', port ':port', dbname ':database',
         extensions 'bloomfilter' :tuning);
CREATE USER MAPPING FOR CURRENT_USER SERVER :name
OPTIONS (user 'postgres', password ':password');
CREATE FOREIGN TABLE :name PARTITION OF sales FOR VALUES FROM (:first) TO (:last + 1)
SERVER :name OPTIONS (schema_name ':schema', table_name 'sales');
