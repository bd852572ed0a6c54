-- Enough rows for the planner to ask for optimized JIT compilation.

CREATE TABLE facts AS
SELECT i % 10000 AS k, i % 100 AS a, i % 77 AS b, i % 13 AS c, i % 1001 AS e, i
FROM (SELECT n::int AS i FROM numbers(1, :million * 10)) AS counted;
CREATE TABLE dimension AS
SELECT n::int AS k, hashint4(n::int) & 127 AS g, n::int % 100 AS a FROM numbers(0, 9999);
