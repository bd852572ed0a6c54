-- Every row of "probe" has its key in "build".

CREATE TABLE build AS
SELECT :key AS k, pick(n, 1, 1, 100) AS weight FROM numbers(1, :keys);
ALTER TABLE build ADD PRIMARY KEY (k);

CREATE TABLE probe AS
SELECT :key AS k, amount
FROM (SELECT pick(n, 2, 1, :keys)::bigint AS n, pick(n, 3, 1, 1000) AS amount
      FROM numbers(1, :rows) OFFSET 0) AS draws;
