-- The keys are the product of two small tables, which workers can share as they
-- would a large one.
CREATE TABLE thousands WITH (parallel_workers = 2, fillfactor = 10) AS
SELECT n * 1000 AS base FROM numbers(0, :keys / 1000 - 1);

CREATE TABLE units WITH (parallel_workers = 0) AS SELECT n FROM numbers(0, 999);

CREATE VIEW keys AS SELECT base + n AS k FROM thousands, units;
