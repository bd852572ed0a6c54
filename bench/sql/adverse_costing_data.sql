-- Tables whose look-ups are cheaper, or fewer, than the planner expects.

-- The planner takes the two flags to be independent, but few rows have both.
CREATE TABLE orders AS
SELECT n::int AS id, n % 5 = 0 AS is_open, n % 5 = 1 OR n % 300000 = 0 AS is_paid,
       n % 5 = 1 OR n % 300 = 0 AS is_packed, pick(n, 1, 1, :million / 2) AS other
FROM numbers(1, :million / 2);

CREATE TABLE lines AS
SELECT n::int / 4 + 1 AS order_id, pick(n, 2, 1, 100) AS amount, prose(n, 3, 20, 60) AS note
FROM numbers(0, 2 * :million - 1);
CREATE INDEX ON lines (order_id);
