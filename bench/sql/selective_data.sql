-- "build" holds one number from each run of twenty and "probe" draws from them
-- all, so 5% of its rows match and no range test can tell which.  The key is an
-- expression over that number; "part" is the second column of row keys.

CREATE TABLE build AS
SELECT :key AS k, (n % 1000)::int AS part, pick(n, 1, 1, 100) AS weight
FROM (SELECT n * 20 + pick(n, 2, 0, 19) AS n
      FROM numbers(0, :keys - 1) OFFSET 0) AS members;
ALTER TABLE build ADD PRIMARY KEY (k);

CREATE TABLE probe AS
SELECT :key AS k, (n % 1000)::int AS part, amount
FROM (SELECT pick(n, 3, 0, :keys * 20 - 1)::bigint AS n,
             pick(n, 4, 1, 1000) AS amount
      FROM numbers(1, :rows) OFFSET 0) AS draws;
