-- Tables whose look-ups are cheaper, or fewer, than the planner expects.

CREATE TABLE lines AS
SELECT n::int / 4 + 1 AS order_id, pick(n, 2, 1, 100) AS amount, prose(n, 3, 40, 80) AS note
FROM numbers(0, 6 * :million - 1);
CREATE INDEX ON lines (order_id);

-- The planner takes a and b to be independent, but few rows are low in both.
CREATE TABLE picks AS
SELECT pick(n, 1, 1, 3 * :million / 2) AS order_id, n::int AS a, :million / 5 - n::int AS b
FROM numbers(1, :million / 5);
CREATE INDEX ON picks (a);

CREATE TABLE first_orders AS SELECT n::int AS order_id FROM numbers(1, :million / 16);
