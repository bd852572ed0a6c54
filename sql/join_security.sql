-- No filter sees, or counts, the rows that a user may not see.
\set ECHO none
\set top `echo "${PG_ABS_SRCDIR:-.}"`
\i :top/test/join/setup.sql

CREATE ROLE regress_bloom_reader;
CREATE TABLE secret AS TABLE fact;
ANALYZE secret;
ALTER TABLE secret ENABLE ROW LEVEL SECURITY;
CREATE POLICY low_ids ON secret USING (id + 0 <= 1000);
CREATE VIEW barrier WITH (security_barrier) AS SELECT * FROM fact WHERE id + 0 <= 1000;
CREATE VIEW joining_barrier WITH (security_barrier) AS SELECT id, k FROM fact JOIN mid USING (k);
CREATE VIEW above_barrier AS SELECT * FROM barrier;
CREATE FUNCTION inlined_secret() RETURNS SETOF secret LANGUAGE sql STABLE AS 'SELECT * FROM secret';
CREATE FUNCTION inlined_barrier() RETURNS SETOF barrier LANGUAGE sql STABLE AS 'SELECT * FROM barrier';
GRANT USAGE ON SCHEMA join_test TO regress_bloom_reader;
GRANT SELECT, UPDATE ON secret, barrier, joining_barrier, above_barrier, dim TO regress_bloom_reader;

-- The owner is exempt from the policy.
PREPARE cached AS SELECT count(*) FROM secret JOIN dim USING (k);
SELECT filtered_scans('EXECUTE cached');

SET ROLE regress_bloom_reader;
SELECT filtered_scans('EXECUTE cached');
SELECT * FROM compare('SELECT * FROM secret JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM barrier JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM joining_barrier JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM above_barrier JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM inlined_secret() JOIN dim USING (k)');
SELECT * FROM compare('SELECT * FROM inlined_barrier() JOIN dim USING (k)');
SELECT * FROM compare('SELECT (SELECT count(*) FROM barrier JOIN dim USING (k))');
SELECT * FROM compare('WITH c AS MATERIALIZED (SELECT id FROM barrier JOIN dim USING (k)) SELECT * FROM c');
SELECT * FROM compare('UPDATE secret s SET j = 0 FROM dim d WHERE d.k = s.k RETURNING id');
SELECT * FROM compare('UPDATE barrier b SET j = 0 FROM dim d WHERE d.k = b.k RETURNING id');

-- A filter of the user's own is not tried on hidden rows either.
SELECT * FROM compare('SELECT * FROM secret WHERE id <@ bloom_add(bloom_empty(1e-6), 4000)');
SELECT * FROM compare('SELECT * FROM barrier WHERE id <@ bloom_add(bloom_empty(1e-6), 4000)');
SELECT * FROM compare('SELECT * FROM inlined_secret() WHERE id <@ bloom_add(bloom_empty(1e-6), 4000)');
SELECT * FROM compare('SELECT * FROM inlined_barrier() WHERE id <@ bloom_add(bloom_empty(1e-6), 4000)');

-- A filtered scan needs the privileges of a plain one.
SELECT answer FROM compare('SELECT * FROM fact JOIN dim USING (k)');
RESET ROLE;

-- A hash function that fails on a hidden row is not called for it.  Being
-- written in C, it is one that filters otherwise use.
CREATE FUNCTION telling_hash(id int) RETURNS int LANGUAGE internal IMMUTABLE STRICT AS 'int4abs';
CREATE FUNCTION same(a int, b int) RETURNS bool LANGUAGE internal IMMUTABLE STRICT AS 'int4eq';
CREATE OPERATOR === (FUNCTION = same, LEFTARG = int, RIGHTARG = int, COMMUTATOR = ===, HASHES, RESTRICT = eqsel, JOIN = eqjoinsel);
CREATE OPERATOR CLASS telling_ops FOR TYPE int USING hash AS OPERATOR 1 ===, FUNCTION 1 telling_hash(int);
SELECT * FROM compare('SELECT * FROM fact f JOIN dim d ON f.k === d.k');
UPDATE secret SET k = -2147483648 WHERE id > 1000;
UPDATE fact SET k = -2147483648 WHERE id > 1000;
SET ROLE regress_bloom_reader;
SELECT * FROM compare('SELECT * FROM secret s JOIN dim d ON s.k === d.k');
SELECT * FROM compare('SELECT * FROM barrier b JOIN dim d ON b.k === d.k');
SELECT * FROM compare('SELECT * FROM inlined_secret() s JOIN dim d ON s.k === d.k');
SELECT * FROM compare('SELECT * FROM inlined_barrier() b JOIN dim d ON b.k === d.k');
RESET ROLE;

DROP OWNED BY regress_bloom_reader;
DROP ROLE regress_bloom_reader;

CALL clean_up();
