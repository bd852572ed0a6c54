-- pgbench's own tables, as far as its read-only script needs them.

CREATE TABLE pgbench_branches (bid int PRIMARY KEY, bbalance int, filler char(88));
INSERT INTO pgbench_branches SELECT n, 0 FROM numbers(1, :branches);

CREATE TABLE pgbench_accounts (aid int NOT NULL, bid int, abalance int, filler char(84));
INSERT INTO pgbench_accounts
SELECT n, (n - 1) / 100000 + 1, 0, '' FROM numbers(1, :branches * 100000);
ALTER TABLE pgbench_accounts ADD PRIMARY KEY (aid);
