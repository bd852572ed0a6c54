-- The start of each pg_regress test of joins: the functions, and a small star.
\ir functions.sql

-- Ten rows for each k from 0 to 499, but for a few NULLs.
CREATE TABLE fact AS
SELECT id, CASE WHEN id % 97 <> 0 THEN id % 500 END AS k, id % 70 AS j,
	   'row ' || id AS note
FROM generate_series(1, 5000) id;

-- Every 25th k, in four groups; a k that fact lacks; and a NULL.
CREATE TABLE dim AS
SELECT i * 25 AS k, i * 25 % 70 AS j, i % 4 AS g FROM generate_series(0, 19) i
UNION ALL VALUES (9999, 99, 4), (NULL, NULL, 5);

-- Every other k.
CREATE TABLE mid AS SELECT i * 2 AS k, i % 70 AS j FROM generate_series(0, 249) i;

ANALYZE fact, dim, mid;
\pset format unaligned
\pset fieldsep ' | '
\pset tuples_only on
\set ECHO all
