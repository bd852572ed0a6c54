-- Key scans, which read a table a second time to filter any kind of join.
\set ECHO none
\set top `echo "${PG_ABS_SRCDIR:-.}"`
\i :top/test/join/setup.sql

SET bloomfilter.enable_key_scans = on;
SET join_collapse_limit = 1;

-- Each side of a join is filtered by the other's keys, unless the join keeps
-- its rows that have no match.
CALL join_by('mergejoin');
SELECT * FROM compare_key_scans('SELECT * FROM fact f JOIN dim d USING (k)');
SELECT * FROM compare_key_scans('SELECT * FROM fact f LEFT JOIN dim d USING (k)');
SELECT * FROM compare_key_scans('SELECT * FROM fact f RIGHT JOIN dim d USING (k)');
SELECT * FROM compare_key_scans('SELECT * FROM fact f FULL JOIN dim d USING (k)');
SELECT * FROM compare_key_scans('SELECT * FROM dim d WHERE EXISTS (SELECT FROM fact f WHERE f.k = d.k AND f.id > d.g)');
SELECT * FROM compare_key_scans('SELECT * FROM dim d WHERE NOT EXISTS (SELECT FROM fact f WHERE f.k = d.k)');
CALL join_by('nestloop');
SELECT * FROM compare_key_scans('SELECT * FROM fact f JOIN dim d USING (k)');
SELECT * FROM compare_key_scans('SELECT * FROM dim d LEFT JOIN fact f USING (k)');
SELECT * FROM compare_key_scans('SELECT * FROM dim d WHERE EXISTS (SELECT FROM fact f WHERE f.k = d.k AND f.id > d.g)');
SELECT * FROM compare_key_scans('SELECT * FROM dim d WHERE NOT EXISTS (SELECT FROM fact f WHERE f.k = d.k)');

-- A hash join's probe side has the build's keys, so only its build side needs one.
CALL join_by('hashjoin');
SELECT * FROM compare_key_scans('SELECT * FROM fact f JOIN dim d USING (k)');
SELECT * FROM compare_key_scans('SELECT * FROM fact f LEFT JOIN dim d USING (k)');
SELECT * FROM compare_key_scans('SELECT * FROM fact f RIGHT JOIN dim d USING (k)');
SELECT * FROM compare_key_scans('SELECT * FROM fact f FULL JOIN dim d USING (k)');
SELECT * FROM compare_key_scans('SELECT * FROM fact f WHERE NOT EXISTS (SELECT FROM dim d WHERE d.k = f.k)');

-- The source's conditions narrow the set: all but the rows that match are removed.
CALL join_by('mergejoin');
\set join 'SELECT * FROM dim d LEFT JOIN fact f USING (k) '
SELECT removed, answer FROM filters(:'join'), compare(:'join');
\set q :join 'WHERE d.g = 1'
SELECT removed, answer FROM filters(:'q'), compare(:'q');
\set q :join 'WHERE d.g % 4 = 1 OR d.j IS NULL'
SELECT removed, answer FROM filters(:'q'), compare(:'q');
\set q :join 'WHERE d.g = (SELECT 1)'
SELECT removed, answer FROM filters(:'q'), compare(:'q');

-- One that could fail is left out.  Here the query never gets to the row.
\set q 'SELECT * FROM (SELECT * FROM dim WHERE 10 / (g - 4) < 0 LIMIT 5) d LEFT JOIN fact f USING (k)'
SELECT removed, answer FROM filters(:'q'), compare(:'q');

-- So is one that changes from run to run, since the set is made only once.
\set q 'SELECT (SELECT count(f.id) FROM dim d LEFT JOIN fact f USING (k) WHERE d.g = n) FROM generate_series(0, 3) n'
SELECT *, counted('key_scans', :'q') FROM compare_key_scans(:'q');

-- A volatile one keeps filters out of the join.
SELECT * FROM compare_key_scans(:'join' || 'WHERE d.g < random() + 10');

-- The tables that restrict the source restrict its keys too, in a chain.
CREATE TABLE kinds AS SELECT g, g % 2 AS family FROM generate_series(0, 3) g;
CREATE TABLE families AS SELECT 1 AS family;
ANALYZE kinds, families;
\set q 'SELECT * FROM kinds n JOIN dim d USING (g) LEFT JOIN fact f USING (k) WHERE n.family = 1'
SELECT *, (SELECT removed FROM filters(:'q') WHERE key = 'f.k') FROM compare_key_scans(:'q');
\set q 'SELECT * FROM families a JOIN kinds n USING (family) JOIN dim d USING (g) LEFT JOIN fact f USING (k)'
SELECT *, (SELECT removed FROM filters(:'q') WHERE key = 'f.k') FROM compare_key_scans(:'q');

-- A table that is only outer-joined to the source does not restrict it.
SELECT * FROM compare_key_scans('SELECT * FROM dim d LEFT JOIN families a ON a.family = d.g LEFT JOIN fact f USING (k)');

-- Several columns make one key.
\set q 'SELECT * FROM dim d LEFT JOIN fact f USING (k, j)'
SELECT key, removed > 4900, answer FROM filters(:'q'), compare(:'q');

-- All of a partitioned source is read, whatever the order of its columns.
CREATE TABLE parted (k int, g int) PARTITION BY LIST (g);
CREATE TABLE parted_a PARTITION OF parted FOR VALUES IN (0, 1);
CREATE TABLE parted_b (gone int, g int, k int);
ALTER TABLE parted_b DROP gone;
ALTER TABLE parted ATTACH PARTITION parted_b DEFAULT;
INSERT INTO parted SELECT k, g FROM dim;
ANALYZE parted;
SELECT * FROM compare_key_scans('SELECT * FROM parted p LEFT JOIN fact f USING (k)');
SELECT * FROM compare_key_scans('SELECT * FROM parted p LEFT JOIN fact f USING (k) WHERE g = 2 + 0 * length(current_user)');

-- There is none if some of the keys come from elsewhere, or an outer join's
-- NULLs could turn into keys.
SELECT * FROM compare_key_scans('SELECT * FROM (SELECT k FROM dim UNION ALL SELECT generate_series(1, 3)) d LEFT JOIN fact f USING (k)');
SELECT * FROM compare_key_scans('SELECT * FROM mid m LEFT JOIN dim d USING (k) LEFT JOIN fact f ON f.id = coalesce(d.k, 7)');

-- Keys that the server can sort but not hash: times of two types, money, bits.
SET TimeZone = 'America/New_York';
CREATE TABLE typed AS
SELECT date '2024-03-01' + i AS d, (date '2024-03-01' + i)::timestamp AS ts, (date '2024-03-01' + i)::timestamptz AS tz,
	   i::money AS price, i::bit(12) AS bits, substring(i::bit(12)::varbit, 1, 12 - i % 2)::varbit AS varbits
FROM generate_series(0, 299) i
UNION ALL VALUES ('infinity'::date, 'infinity'::timestamp, 'infinity'::timestamptz, '-1'::money, B'111111111111', B''),
				 ('5000000-01-01', '2024-03-01 12:00', '2024-03-01 12:00', NULL, NULL, NULL);
CREATE TABLE chosen AS SELECT * FROM typed WHERE price::numeric % 10 IN (0, -1) OR price IS NULL;
ANALYZE typed, chosen;
SELECT t, c, r.*
FROM (VALUES ('d', 'ts'), ('ts', 'd'), ('d', 'tz'), ('tz', 'd'), ('ts', 'tz'), ('tz', 'ts'),
			 ('price', 'price'), ('bits', 'bits'), ('varbits', 'varbits')) v (t, c),
	 compare_key_scans(format('SELECT count(t.d) FROM chosen c LEFT JOIN typed t ON t.%I = c.%I', t, c)) r;
RESET TimeZone;

-- A query that never gets to the scan reads nothing for it.
\set q 'SELECT k FROM mid UNION ALL SELECT k FROM dim d LEFT JOIN fact f USING (k) LIMIT '
SELECT key_scans(:'q' || 1), counted('key_scans', :'q' || 1);
SELECT key_scans(:'q' || 1000), counted('key_scans', :'q' || 1000);

-- A hash join may fetch one row before it finds its build side empty.  No
-- filter makes that fetch go on to a row that fails.
-- An xid can only be hashed, and money only be sorted.
SET enable_hashjoin = on;
CREATE TABLE priced AS SELECT id, id::money AS price, k::text::xid AS x FROM fact;
CREATE TABLE emptied WITH (autovacuum_enabled = off) AS SELECT x FROM priced WHERE id <= 1500;
CREATE TABLE last AS SELECT price FROM priced WHERE id = 4000;
ANALYZE priced, emptied, last;
DELETE FROM emptied;
SELECT * FROM compare_key_scans($$
	SELECT price FROM last l
	LEFT JOIN (SELECT price FROM priced p JOIN emptied e USING (x) WHERE 1 / (id - 4000) < 5) s USING (price)$$);

-- A set stays within work_mem.
CALL join_by('mergejoin');
CREATE TABLE large AS SELECT i * 1000003::int8 AS k, i AS id FROM generate_series(1, 100000) i;
CREATE TABLE larger AS SELECT i * 1000003::int8 AS k, i AS id FROM generate_series(90001, 200000) i;
ANALYZE large, larger;
\set q 'SELECT count(b.id) FROM large a LEFT JOIN larger b USING (k)'
SELECT kilobytes > 64 FROM filters(:'q');
SET work_mem = '64kB';
SELECT kilobytes BETWEEN 1 AND 64, answer FROM filters(:'q'), compare(:'q');
RESET work_mem;

-- Unless it is forced, a small source is read, and a large one with no
-- condition is not.
RESET bloomfilter.min_probe_rows;
SELECT key_scans('SELECT count(b.k) FROM dim d LEFT JOIN large b ON b.id = d.k');
SELECT key_scans(:'q');
SET bloomfilter.min_probe_rows = 0;

-- Beneath a Gather, each worker runs the key scan.
CALL join_by('hashjoin');
CALL go_parallel();
SET parallel_leader_participation = off;
ALTER TABLE dim SET (parallel_workers = 0);
CREATE FUNCTION in_leader(int) RETURNS int LANGUAGE internal IMMUTABLE STRICT PARALLEL RESTRICTED AS 'int4abs';
\set q 'SELECT * FROM fact f JOIN (SELECT k, in_leader(g) FROM dim WHERE g = 1 OFFSET 0) d USING (k)'
SELECT *, has_node(:'q', 'Gather'), counted('rows_removed', :'q') FROM compare_key_scans(:'q');

-- Workers have no value for a sub-select of the leader's, so they keep more rows.
\set q 'SELECT * FROM fact f JOIN (SELECT k, in_leader(g) FROM dim WHERE g = (SELECT 1) OFFSET 0) d USING (k)'
SELECT *, has_node(:'q', 'Gather'), counted('rows_removed', :'q') FROM compare_key_scans(:'q');

-- Nor can they read a temporary table.
CREATE TEMP TABLE own AS TABLE dim;
ANALYZE own;
\set q 'SELECT * FROM fact f JOIN own o USING (k)'
SELECT *, has_node(:'q', 'Gather') FROM compare_key_scans(:'q');
DROP TABLE own;

CALL clean_up();
