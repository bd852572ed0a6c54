-- A scan that feeds a join applies its plain quals in batches.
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

-- A join that supplies no filter, and that leaves the scan's rows as they are.
CREATE FUNCTION joined(tab text, qual text) RETURNS text LANGUAGE sql
RETURN format('SELECT e.* FROM %s e LEFT JOIN dim d ON d.k = -1 - e.k WHERE %s', tab, qual);

-- Compares a column with each constant, by each operator, either way round.
-- Returns the number of queries that agree with the stock server, of those that
-- found rows, and of those in which batches removed every row that was removed.
CREATE FUNCTION comparisons(col text, type text, constants text[],
							OUT queries int8, OUT with_rows int8, OUT batched int8)
LANGUAGE sql AS $$
	SELECT count(*), count(*) FILTER (WHERE ours <> '{}'),
		   count(*) FILTER (WHERE removed_in_batches(query) + cardinality(ours) = 160)
	FROM unnest(constants) c, unnest('{<,<=,=,>=,>,<>}'::text[]) op,
		 unnest(ARRAY['e.%1$s %2$s %3$L::%4$s', '%3$L::%4$s %2$s e.%1$s']) form,
		 joined('edges', format(form, col, op, c, type)) query,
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

-- The same in batches that hold no NULL.
UPDATE edges SET int8 = 0, int4 = 0 WHERE int8 IS NULL;
SELECT * FROM comparisons('int8', 'int8', '{-9223372036854775808,-9223372036854775807,0,9223372036854775806,9223372036854775807}');
SELECT * FROM comparisons('int4', 'int8', '{-2147483649,-1,2147483647}');

-- Both ends of a range, ends that leave nothing, and an operator of the user's.
SELECT * FROM compare('SELECT id FROM fact f JOIN dim USING (k) WHERE id BETWEEN 1000 AND 1075 AND f.j > 0');
SELECT answer FROM compare('SELECT id FROM fact JOIN dim USING (k) WHERE id > 1000 AND id < 1000');
CREATE FUNCTION not_less(a int, b int) RETURNS bool LANGUAGE plpgsql IMMUTABLE AS 'BEGIN RETURN a >= b; END';
CREATE OPERATOR < (FUNCTION = not_less, LEFTARG = int, RIGHTARG = int);
SELECT answer FROM compare('SELECT id FROM fact JOIN dim USING (k) WHERE id OPERATOR(join_test.<) 4950');

-- Every other kind of predicate.  The second figure is the rows, of 240, that
-- were removed in batches; it is blank if the qual is not batched.
CREATE TYPE pair AS (a int, b int);
CREATE TYPE mood AS ENUM ('low', 'high');
CREATE TABLE kinds AS
SELECT i AS k, nullif(i % 3, 2)::bool AS flag, nullif(i % 12, 11) AS n, i % 8 AS m,
	   ('{"",a,"a ",ab,é,NULL}'::text[])[1 + i % 6] AS t, ('{a,ab,b}'::char(4)[])[1 + i % 3] AS padded,
	   int2send((i % 4)::int2) AS bytes, round(i % 4, i % 3) AS price, (i % 4 - 1) * '-0'::float8 AS zero,
	   (nullif(i % 2, 0), NULL)::pair AS pair, ('{low,high}'::mood[])[1 + i % 2] AS mood, to_jsonb(i % 2) AS doc
FROM generate_series(1, 240) i;
ANALYZE kinds;
CREATE FUNCTION try(tab text, VARIADIC quals text[]) RETURNS TABLE (qual text, answer text, batched int8)
LANGUAGE sql AS $$
	SELECT q, c.answer, CASE WHEN c.answer NOT LIKE 'ERROR%' THEN removed_in_batches(query) END
	FROM unnest(quals) q, format('SELECT count(*) FROM (%s) s', joined(tab, q)) query, compare(query) c
$$;
SELECT * FROM try('kinds', 'flag', 'NOT flag', 'flag IS NOT TRUE', 'flag IS NOT FALSE', 'flag IS UNKNOWN',
				  't IS NULL', 'm IS NULL', 'n IS NOT NULL', 'pair IS NULL');
SELECT * FROM try('kinds', $$t = 'a'$$, $$t <> ''$$, $$t < 'ab'$$, $$padded = 'a '$$, $$padded <> 'ab'$$,
				  $$bytes = '\x0001'$$, 'price = 1.000', '2 < price', 'zero = 0', $$mood = 'low'$$, $$doc = '1'$$);
SELECT * FROM try('kinds', $$t LIKE 'a%'$$, $$t NOT LIKE '_'$$, $$padded LIKE 'a   '$$, $$t LIKE 'a\'$$,
				  $$t LIKE 'q\'$$, $$t LIKE ANY ('{é,_b}')$$, $$'a' LIKE t$$);
SELECT * FROM try('kinds', 'n IN (1, 2, NULL)', 'n NOT IN (1, 2)', 'n NOT IN (1, NULL)', 'n IN (0, 1, 2, 3, 4, 5, 5, 99)',
				  'n NOT IN (0, 1, 2, 3, 4, 5)', $$n = ANY ('{}')$$, $$n <> ALL ('{}')$$, $$n > ALL ('{3,5}')$$,
				  $$n = ALL ('{3,3}')$$, $$n <> ANY ('{3,4}')$$, $$t IN ('a', 'é')$$, $$t IN ('a', 'é', 'x', 'y', 'z', '')$$,
				  $$padded NOT IN ('a ', 'c', 'd', 'e', 'f')$$, 'price IN (1.0, 2)', 'price IN (1, 2, 3, 4, 5, 6, 7, 8, 9)');
SELECT * FROM try('kinds', 'n < m', 'n = m', 't = padded::text', 't <> t', 'price <= price', 'e.k = ANY (ARRAY[n, m])');
SELECT * FROM try('kinds', 'n = 1 OR m = 2', $$(flag AND n > 5) OR t = 'a' OR (m = 0 AND (n IS NULL OR n = 0))$$,
				  'NOT (n = 1 OR flag)', 'n = 1 OR m % 2 = 0');

-- A toasted value is left to the server, and so are the quals for its batch.
CREATE TABLE long AS SELECT i AS k, repeat((i % 2)::text, CASE WHEN i % 3 = 0 THEN 5000 ELSE 1 END) AS t FROM generate_series(1, 30) i;
SELECT * FROM try('long', $$t = '1'$$, $$t LIKE '1%'$$, $$t < '1' OR t IS NULL$$);

-- A stable value is computed once the server would have computed it.
CREATE TABLE events AS SELECT i AS k, now() - i * interval '1 hour' AS at FROM generate_series(1, 3000) i;
ANALYZE events;
\set failing '1 / (SELECT 0)'
SELECT qual, answer, batched > 2500
FROM try('events', $$at > now() - interval '10.5 hours'$$, $$e.k % 2 = 0 AND at > now() - interval '10.5 hours' + interval '0' + interval '0'$$,
		 'e.k <= (SELECT 10)');
SELECT answer FROM try('events', 'e.k < 0 AND e.k > ' || :'failing', 'e.k % 2 = 2 AND e.k > ' || :'failing',
					   'e.k > 0 OR e.k > ' || :'failing', 'e.k < 0 AND e.k > (SELECT ' || :'failing' || ')',
					   'e.k > 2999 AND e.k > ' || :'failing');

-- So is a parameter, anew for each execution and each rescan.
SET plan_cache_mode = force_generic_plan;
PREPARE recent (int, int[]) AS SELECT count(*) FROM events e LEFT JOIN dim d ON d.k = -e.k WHERE e.k < $1 OR e.k = ANY ($2);
EXECUTE recent (10, '{100,200}');
EXECUTE recent (NULL, '{100}');
EXECUTE recent (20, NULL);
SELECT removed_in_batches($$EXECUTE recent (10, '{100,200}')$$);
RESET plan_cache_mode;
\set rescanned 'SELECT x, (SELECT count(*) FROM events e LEFT JOIN dim d ON d.k = -e.k WHERE e.k <= x * 10 AND e.k <> ALL (ARRAY[x, 2, 3, 4, 5])) FROM generate_series(1, 3) x'
SELECT answer, removed_in_batches(:'rescanned') FROM compare(:'rescanned');

-- Either side of any kind of join is batched, and no other statement is.
SET enable_hashjoin = off;
SELECT removed_in_batches('SELECT FROM fact f JOIN mid m USING (k) WHERE f.id <= 1000 AND m.k < 100');
RESET enable_hashjoin;
SELECT removed_in_batches('SELECT FROM fact WHERE id <= 1000') IS NULL;

-- A volatile qual still sees every row that it would have seen.
CREATE SEQUENCE calls;
SELECT removed_in_batches(joined('fact', $$id <= 1000 AND nextval('calls') > -id$$)) IS NULL;

-- A qual that costs more than it saves is left to the server.
SELECT (q -> 'Checked')::int < 1000, (q -> 'Switched Off')::int > 0
FROM nodes(joined('fact', $$note LIKE 'row%' AND id % 2 = 0$$)) n, jsonb_array_elements(n -> 'Batched Quals') q;

-- So is a costly one after an unbatched qual that few rows pass, though it would
-- remove them all.  A long list that takes a call for each element always is.
SELECT (q -> 'Checked')::int < 500
FROM nodes(joined('fact', $$id % 100 = 0 AND note LIKE ANY ('{a%,b%,c%,d%,e%,f%,g%,h%,i%,j%,k%,l%}')$$)) n,
	 jsonb_array_elements(n -> 'Batched Quals') q;
SELECT removed_in_batches(joined('fact', format('note LIKE ANY (%L)', ARRAY(SELECT i || '%' FROM generate_series(1, 17) i))));

-- A list is freed at the end of its scan, and is not kept for each partition.
CREATE FUNCTION list_bytes() RETURNS numeric LANGUAGE sql
RETURN (SELECT sum(total_bytes) FROM pg_backend_memory_contexts WHERE name = 'BloomScan list');
SELECT joined('fact', format('id = ANY (%L)', ARRAY(SELECT generate_series(1, 2000)))) AS listed \gset
BEGIN;
DECLARE c CURSOR FOR :listed;
MOVE 1 FROM c;
SELECT list_bytes() > 50000;
MOVE ALL FROM c;
SELECT list_bytes() < 10000;
COMMIT;

CALL clean_up();
