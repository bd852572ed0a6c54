-- A pgbench script: ten accounts by primary key, each with its branch.
\set aid random(1, 100000 * :scale - 9)
SELECT aid, abalance, bbalance
FROM pgbench_accounts JOIN pgbench_branches USING (bid)
WHERE aid BETWEEN :aid AND :aid + 9;
