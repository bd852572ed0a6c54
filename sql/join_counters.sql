-- What the server counts is the same with filters as without.
\set ECHO none
\set top `echo "${PG_ABS_SRCDIR:-.}"`
\i :top/test/join/setup.sql

-- A page's buffer is guessed only once the page has been used a few times.
VACUUM fact, dim;
SELECT count(*) FROM fact;
SELECT count(*) FROM fact;

\set join 'SELECT id FROM fact JOIN dim USING (k)'

-- Rows read, by a whole scan, by one that stops early, and by one that restarts.
SELECT growth(counter, query, true), growth(counter, query, false)
FROM format($$pg_stat_get_xact_tuples_returned('fact'::regclass)$$) counter,
	 unnest(ARRAY[:'join', :'join' || ' LIMIT 7',
				  format('SELECT (%s WHERE g = x LIMIT 1) FROM generate_series(0, 3) x', :'join')]) query;

-- Scans begun, and pages found in the cache.
SELECT growth(counter, :'join', true), growth(counter, :'join', false)
FROM unnest('{numscans,blocks_fetched,blocks_hit}'::text[]) name,
	 format($$pg_stat_get_xact_%s('fact'::regclass)$$, name) counter;
SELECT n -> 'Shared Hit Blocks'
FROM nodes(:'join') n WHERE n ->> 'Alias' = 'fact';

-- A build key is evaluated once for each row.  After a NULL key it is skipped,
-- unless the join keeps that row, and must spread such rows over its buckets.
CREATE FUNCTION shifted(k int) RETURNS int LANGUAGE plpgsql STABLE COST 1 AS 'BEGIN RETURN k + 100000; END';
SET track_functions = pl;
SELECT growth(counter, query, true), growth(counter, query, false), filtered_scans(query)
FROM format($$pg_stat_get_xact_function_calls('shifted'::regproc)$$) counter,
	 unnest(ARRAY['SELECT FROM fact f JOIN dim d ON f.k = shifted(d.k)',
				  'SELECT FROM fact f JOIN dim d ON f.j = d.j AND f.k = shifted(d.k)',
				  'SELECT d.g, f.id FROM dim d LEFT JOIN fact f ON f.j = d.j AND f.k = shifted(d.k)']) query;
RESET track_functions;

-- The join still gets that key's value, by reference too.
SELECT * FROM compare($$SELECT count(*) FROM fact f JOIN dim d ON f.note = 'row ' || d.k AND f.id = d.k + 0$$);

-- Workers' figures reach EXPLAIN, though a LIMIT ends the query while they run.
CREATE TABLE padded AS SELECT n % 10 * 5 AS k, repeat('x', 100) AS pad FROM generate_series(1, 100000) n;
ANALYZE padded;
CALL go_parallel();
SET parallel_leader_participation = off;
SELECT type, checked > 0 FROM filters('SELECT *, row_number() OVER () FROM padded JOIN dim USING (k) LIMIT 200');

CALL clean_up();
