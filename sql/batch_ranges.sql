-- A page scan also applies comparisons with constants in batches.
\set ECHO none
\set top `echo "${PG_ABS_SRCDIR:-.}"`
\i :top/test/join/setup.sql

CREATE DOMAIN small AS int2;
CREATE TABLE edges AS
SELECT i * 25 + copy AS k,
	   ('{-32768,-32767,-1,0,1,32766,32767}'::int2[])[i] AS int2,
	   ('{-32768,-32767,-1,0,1,32766,32767}'::int2[])[i]::small AS domain,
	   ('{-2147483648,-32769,-1,0,1,32768,2147483647}'::int4[])[i] AS int4,
	   ('{-9223372036854775808,-9223372036854775807,-1,0,4294967296,9223372036854775806,9223372036854775807}'::int8[])[i] AS int8,
	   ('{0,1,2,2147483647,2147483648,4294967294,4294967295}'::oid[])[i] AS oid,
	   ('{-infinity,1999-12-30,1999-12-31,2000-01-01,2000-01-02,5874897-12-31,infinity}'::date[])[i] AS date,
	   ('{-infinity,1999-12-31,1999-12-31 12:00,2000-01-01,2000-01-01 00:00:00.000001,2000-01-02,infinity}'::timestamp[])[i] AS timestamp
FROM generate_series(1, 8) i, generate_series(0, 9) copy;
ALTER TABLE edges ADD added int DEFAULT 1, ADD timestamptz timestamptz;
INSERT INTO edges SELECT k, int2, domain, int4, int8, oid, date, timestamp, int4, timestamp FROM edges;
ANALYZE edges;

-- Compares a column with each constant, by each operator, either way round.
-- Returns the number of queries, and of those that found rows.
CREATE FUNCTION comparisons(col text, type text, constants text[], OUT queries int8, OUT with_rows int8)
LANGUAGE sql AS $$
	SELECT count(*), count(*) FILTER (WHERE ours <> '{}')
	FROM unnest(constants) c, unnest('{<,<=,=,>=,>,<>}'::text[]) op,
		 unnest(ARRAY['e.%1$s %2$s %3$L::%4$s', '%3$L::%4$s %2$s e.%1$s']) form,
		 format('SELECT e.* FROM edges e WHERE k <@ bloom_add_all(bloom_empty(), ARRAY[25, 50, 75, 100, 125, 150, 175, 200]) AND '
				|| form, col, op, c, type) query,
		 outcome(query, true, true, false) ours
	WHERE ours = outcome(query, false, false, false) AND coalesce(ours[1], '') NOT LIKE 'ERROR%'
$$;

-- Twelve queries for each constant agree with the stock server.
SELECT * FROM comparisons('int2', 'int4', '{-32769,-32768,0,32767,65535}');
SELECT * FROM comparisons('domain', 'int2', '{-1,32767}');
SELECT * FROM comparisons('int4', 'int8', '{-2147483649,-1,2147483647,4294967295}');
SELECT * FROM comparisons('int8', 'int8', '{-9223372036854775808,0,9223372036854775807}');
SELECT * FROM comparisons('int8', 'int2', '{-1}');
SELECT * FROM comparisons('added', 'int4', '{0,1}');
SELECT * FROM comparisons('oid', 'oid', '{1,2147483648}');
SELECT * FROM comparisons('oid::int4', 'int4', '{-1,1}');
SELECT * FROM comparisons('int4::oid', 'oid', '{1,4294967295}');
SELECT * FROM comparisons('date', 'date', '{-infinity,2000-01-01,infinity}');
SELECT * FROM comparisons('date', 'timestamp', '{-infinity,1999-12-31,1999-12-31 12:00,2000-01-01 12:00,infinity}');
SELECT * FROM comparisons('timestamp', 'timestamp', '{-infinity,2000-01-01,infinity}');
SELECT * FROM comparisons('timestamp', 'date', '{2000-01-01}');
SELECT * FROM comparisons('timestamptz', 'timestamptz', '{2000-01-01,infinity}');
SELECT * FROM comparisons('date', 'timestamptz', '{2000-01-01 00:00+14}');

-- Both ends of a range, ends that leave nothing, and an operator of the user's.
SELECT * FROM compare('SELECT id FROM fact f JOIN dim USING (k) WHERE id BETWEEN 1000 AND 1075 AND f.j > 0');
SELECT answer FROM compare('SELECT id FROM fact JOIN dim USING (k) WHERE id > 1000 AND id < 1000');
CREATE FUNCTION not_less(a int, b int) RETURNS bool LANGUAGE plpgsql IMMUTABLE AS 'BEGIN RETURN a >= b; END';
CREATE OPERATOR < (FUNCTION = not_less, LEFTARG = int, RIGHTARG = int);
SELECT answer FROM compare('SELECT id FROM fact JOIN dim USING (k) WHERE id OPERATOR(join_test.<) 4950');

CALL clean_up();
