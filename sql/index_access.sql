-- Who may ask an index, and which indexes may be asked.
\set ECHO none
\set top `echo "${PG_ABS_SRCDIR:-.}"`
\i :top/test/index/functions.sql

CREATE ROLE regress_index_reader;
GRANT USAGE ON SCHEMA index_test TO regress_index_reader;
CREATE TABLE people AS SELECT i AS id, 'name ' || i AS name, i % 2 = 0 AS hidden FROM generate_series(1, 5000) i;
CREATE INDEX by_id ON people USING bloomfilter (id) WITH (rate = 1e-6);
CREATE INDEX by_both ON people USING bloomfilter (id, name);
CREATE INDEX by_expression ON people USING bloomfilter (length(name));
CREATE INDEX by_predicate ON people USING bloomfilter (id) WHERE hidden;
CREATE INDEX by_row ON people USING bloomfilter ((people));
CREATE INDEX by_nothing ON people USING bloomfilter ((1));
ANALYZE people;

CREATE FUNCTION readable() RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
  index regclass;
BEGIN
  FOREACH index IN ARRAY '{by_id,by_both,by_expression,by_predicate,by_row,by_nothing}'::regclass[] LOOP
    BEGIN
      PERFORM bloom_index_filter(index);
      RETURN NEXT index;
    EXCEPTION WHEN insufficient_privilege THEN
    END;
  END LOOP;
END $$;
\set readable 'SET ROLE regress_index_reader; SELECT array_agg(i) AS readable FROM readable() i; RESET ROLE;'

:readable
GRANT SELECT (id) ON people TO regress_index_reader;
:readable
GRANT SELECT (name) ON people TO regress_index_reader;
:readable
GRANT SELECT (hidden) ON people TO regress_index_reader;
:readable
GRANT SELECT ON people TO regress_index_reader;
:readable

-- The planner does not ask for a user who sees the table only through a view.
CREATE VIEW shown WITH (security_barrier) AS SELECT id FROM people WHERE NOT hidden;
GRANT SELECT ON shown TO regress_index_reader;
REVOKE SELECT ON people FROM regress_index_reader;
SET ROLE regress_index_reader;
SELECT scans('SELECT FROM shown WHERE id = -1') AS absent, scans('SELECT FROM shown WHERE id = 2') AS hidden;
RESET ROLE;
GRANT SELECT ON people TO regress_index_reader;

-- An export that reads the rows runs the index's expressions as their owner.
CREATE FUNCTION secret(k int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN k; END';
REVOKE EXECUTE ON FUNCTION secret FROM PUBLIC;
CREATE TABLE many (k int) PARTITION BY LIST (k);
DO $$
BEGIN
  FOR k IN 1..65 LOOP
    EXECUTE format('CREATE TABLE many_%s PARTITION OF many FOR VALUES IN (%1$s)', k);
  END LOOP;
END $$;
INSERT INTO many SELECT generate_series(1, 65);
CREATE INDEX many_secret ON many USING bloomfilter (secret(k));
GRANT SELECT ON many TO regress_index_reader;
SET ROLE regress_index_reader;
SELECT layers('many_secret'), current_user;
RESET ROLE;

-- Row security shuts the functions, and keeps the planner from asking.
ALTER TABLE people ENABLE ROW LEVEL SECURITY;
CREATE POLICY visible ON people USING (NOT hidden);
SELECT bloom_index_contains('by_id', 2) AS for_owner, scans('SELECT FROM people WHERE id = -1');
SET ROLE regress_index_reader;
SELECT bloom_index_contains('by_id', 2);
SELECT scans('SELECT FROM people WHERE id = -1') AS absent, scans('SELECT FROM people WHERE id = 2') AS hidden;
SET row_security = off;
SELECT bloom_index_filter('by_id');
RESET row_security;
RESET ROLE;

-- A call site that has been allowed checks again for another role.
\set SHOW_CONTEXT never
DO $$
BEGIN
  FOR turn IN 1..2 LOOP
    ASSERT bloom_index_contains('by_id', turn);
    RAISE NOTICE 'turn % was answered', turn;
    SET LOCAL ROLE regress_index_reader;
  END LOOP;
END $$;

-- The rights on a partitioned table cover its partitions, but not if they are named.
CREATE TABLE parted (k int) PARTITION BY LIST (k);
CREATE TABLE part PARTITION OF parted FOR VALUES IN (1);
CREATE INDEX parted_k ON parted USING bloomfilter (k);
INSERT INTO parted VALUES (1);
GRANT SELECT ON parted TO regress_index_reader;
SET ROLE regress_index_reader;
SELECT bloom_index_contains('parted_k', 1);
SELECT bloom_index_contains('part_k_idx', 1);
RESET ROLE;

-- An index that may lack rows is refused.
CREATE INDEX unfinished ON ONLY parted USING bloomfilter (k);
SELECT bloom_index_contains('unfinished', 1);
CREATE INDEX CONCURRENTLY failed ON people USING bloomfilter ((1 / (id - 9)));
SELECT bloom_index_filter('failed');
CREATE FOREIGN DATA WRAPPER nothing;
CREATE SERVER nowhere FOREIGN DATA WRAPPER nothing;
CREATE FOREIGN TABLE far PARTITION OF parted FOR VALUES IN (2) SERVER nowhere;
SELECT bloom_index_contains('parted_k', 2);
DROP FOREIGN TABLE far;
DROP SERVER nowhere;
DROP FOREIGN DATA WRAPPER nothing;

-- So is anything else.
CREATE INDEX tree ON people (name);
SELECT bloom_index_contains('tree', 'a');
SELECT bloom_index_filter('people');
SELECT bloom_index_filter(0);

CALL clean_up();
DROP ROLE regress_index_reader;
