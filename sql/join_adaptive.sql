-- Filters that do not pay, and build sides that the planner misjudged.
\set ECHO none
\set top `echo "${PG_ABS_SRCDIR:-.}"`
\i :top/test/join/setup.sql

CREATE FUNCTION filters(query text)
RETURNS TABLE (key text, type text, kilobytes int, checked int, removed int, switched_off int)
LANGUAGE sql AS $$
	SELECT f ->> 'Key', f ->> 'Type', (f -> 'Memory')::int, (f -> 'Checked')::int,
		   (f -> 'Removed')::int, (f -> 'Switched Off')::int
	FROM nodes(query) n, jsonb_array_elements(n -> 'Bloom Filters') f
$$;

-- Column "every" always matches dim, "late" for the first 20,000 rows, "half"
-- for every other row, and "few" for one in 25.
CREATE TABLE big AS
SELECT id, 25 AS every, CASE WHEN id <= 20000 THEN 25 ELSE 26 END AS late,
	   25 + id % 2 AS half, id % 500 AS few, id * 1000003::int8 AS sparse
FROM generate_series(1, 100000) id;
ANALYZE big;

-- A filter that removes nothing looks at few rows.
SELECT switched_off > 0, checked < 10000, removed FROM filters('SELECT FROM big JOIN dim ON k = every');

-- It comes back when the rows change, a page or a row at a time.
\set clustered 'SELECT count(*) FROM big JOIN dim ON k = late'
SELECT * FROM compare(:'clustered');
SELECT switched_off > 0, removed > 50000 FROM filters(:'clustered');
SET bloomfilter.enable_batch_scan = off;
SELECT switched_off > 0, removed > 50000 FROM filters(:'clustered');
RESET bloomfilter.enable_batch_scan;

-- One that pays stays on.
SELECT switched_off, removed > 49000 FROM filters('SELECT FROM big JOIN dim ON k = half');

-- The filter that removes most moves to the front, whatever the join order.
SET join_collapse_limit = 1;
SELECT key, checked > 90000, checked < 10000
FROM filters('SELECT FROM big JOIN dim a ON a.k = half JOIN dim b ON b.k = few') ORDER BY key;
SELECT key, checked > 90000, checked < 10000
FROM filters('SELECT FROM big JOIN dim b ON b.k = few JOIN dim a ON a.k = half') ORDER BY key;
RESET join_collapse_limit;

-- The planner expects one row of this, and gets tens of thousands.
CREATE FUNCTION surprise(step int8) RETURNS SETOF int8 LANGUAGE plpgsql STABLE ROWS 1
AS 'BEGIN RETURN QUERY SELECT i * step FROM generate_series(1, 30000) i; END';
\set dense 'SELECT count(*) FROM big JOIN surprise(3) k ON k = id'
\set sparse 'SELECT count(*) FROM big JOIN surprise(3000009) k ON k = sparse'
\set widening 'SELECT count(*) FROM big JOIN surprise(40) k ON k = id'

-- The filter is sized by the keys that came.  70,000 rows do not match.
SELECT * FROM compare(:'dense');
SELECT type, removed > 69900 FROM filters(:'dense');
SELECT * FROM compare(:'sparse');
SELECT type, removed > 69000 FROM filters(:'sparse');

-- It stays within work_mem, also when the keys outgrow a bitmap on the way.
SET work_mem = '64kB';
SELECT * FROM compare(:'dense');
SELECT type, kilobytes <= 64 FROM filters(:'dense');
SELECT * FROM compare(:'sparse');
SELECT type, kilobytes <= 64 FROM filters(:'sparse');
SELECT * FROM compare(:'widening');
SELECT type, kilobytes <= 64 FROM filters(:'widening');

-- The same when workers have each filled a bitmap or a Bloom filter.
CREATE TABLE spread AS
SELECT i * 3 AS dense, i * 9 AS wide, i * 3000009::int8 AS sparse FROM generate_series(1, 30000) i;
ANALYZE spread;
CALL go_parallel();
SET parallel_leader_participation = off;
SELECT * FROM compare('SELECT count(*) FROM big JOIN spread ON id = dense');
SELECT * FROM compare('SELECT count(*) FROM big JOIN spread ON id = wide');
SELECT * FROM compare('SELECT count(*) FROM big JOIN spread USING (sparse)');

CALL clean_up();
