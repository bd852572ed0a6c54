-- The extension is trusted and relocatable.

BEGIN;
SET LOCAL client_min_messages = warning;
DROP EXTENSION bloomfilter CASCADE;
SELECT count(*) AS left_behind FROM pg_proc WHERE proname ~ '^(counting_)?bloom';

CREATE ROLE regress_bloom_owner;
GRANT CREATE ON DATABASE :"DBNAME" TO regress_bloom_owner;
SET LOCAL ROLE regress_bloom_owner;
CREATE SCHEMA first;
CREATE SCHEMA "Second Home";
CREATE EXTENSION bloomfilter SCHEMA first;

-- Nothing depends on the search path, which a restore empties.
SET LOCAL search_path = '';
CREATE TABLE first.posts (
  tags text[],
  f first.bloomfilter GENERATED ALWAYS AS (first.bloom_add_all(first.bloom_empty(1e-6), tags)) STORED,
  CHECK (f OPERATOR(first.@>) ALL (tags)));
CREATE INDEX ON first.posts (f);
INSERT INTO first.posts VALUES ('{a,b}'), ('{b,c}');
SELECT tags FROM first.posts WHERE f OPERATOR(first.@>) 'a';

-- Its objects belong to the bootstrap superuser, so only a superuser can move it.
RESET ROLE;
ALTER EXTENSION bloomfilter SET SCHEMA "Second Home";
SET LOCAL ROLE regress_bloom_owner;
INSERT INTO first.posts VALUES ('{a,d}');
SELECT "Second Home".bloom_cardinality("Second Home".bloom_union_agg(f)) > 0 AS united,
       "Second Home".bloom_contains("Second Home".bloom_agg(("Second Home".bloom_key(1), 2)), (ROW(1), 2)) AS nested_key,
       count(*) FILTER (WHERE 'a' OPERATOR("Second Home".<@) f) AS with_a
FROM first.posts;

DROP EXTENSION bloomfilter CASCADE;
ROLLBACK;

-- Version 1.0.0 works with this library, and is updated in place.
BEGIN;
SET LOCAL client_min_messages = warning;
DROP EXTENSION bloomfilter CASCADE;
CREATE EXTENSION bloomfilter VERSION '1.0.0';
CREATE TABLE kept AS SELECT bloom_agg(i) AS f FROM generate_series(1, 100) i;
SELECT f @> 42 AS found, to_regproc('bloom_enable_joins') AS switch FROM kept;
ALTER EXTENSION bloomfilter UPDATE;
SELECT f @> 42 AS found, to_regproc('bloom_enable_joins') AS switch FROM kept;
ROLLBACK;

-- The first call loads the library, and with it the settings.
SELECT bloom_empty() @> 1 AS loaded;
SELECT setting, context FROM pg_settings WHERE name = 'bloomfilter.enable_simd';
