-- A join's keys skip the partitions and the pages that cannot hold them.
\set ECHO none
\set top `echo "${PG_ABS_SRCDIR:-.}"`
\i :top/test/join/setup.sql

CREATE FUNCTION skipped(query text, what text) RETURNS int8 LANGUAGE sql
RETURN (SELECT sum((n -> (what || ' Skipped'))::int8) FROM nodes(query) n);
CREATE FUNCTION partitions(query text, OUT answer text, OUT skipped int8) LANGUAGE sql
AS $$ SELECT answer, skipped(query, 'Partitions') FROM compare(query) $$;
CREATE FUNCTION pages(query text, OUT answer text, OUT skipped int8) LANGUAGE sql
AS $$ SELECT answer, skipped(query, 'Pages') FROM compare(query) $$;

-- Gives a table partitions with these bounds, and the rows of fact.
CREATE FUNCTION fill(parent text, bounds text[], columns text DEFAULT '*') RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
	FOR i IN 1 .. cardinality(bounds) LOOP
		EXECUTE format('CREATE TABLE %1$s_%2$s PARTITION OF %1$s %3$s', parent, i, bounds[i]);
	END LOOP;
	EXECUTE format('INSERT INTO %1$s SELECT %2$s FROM fact; ANALYZE %1$s', parent, columns);
END $$;

-- Ten partitions of 50 keys, and a default one.
CREATE TABLE ranged (LIKE fact) PARTITION BY RANGE (k);
SELECT fill('ranged', ARRAY(SELECT format('FOR VALUES FROM (%s) TO (%s)', k, k + 50)
						  FROM generate_series(0, 450, 50) k) || '{DEFAULT}');
INSERT INTO ranged VALUES (0, 9999, 0, 'far');
SELECT * FROM partitions('SELECT * FROM ranged JOIN dim USING (k) WHERE dim.k IN (50, 400)');
SELECT * FROM partitions('SELECT note FROM ranged JOIN dim USING (k) WHERE g = 4');
SELECT * FROM partitions('SELECT * FROM ranged JOIN dim USING (k)');
SELECT counted('partitions_skipped', 'SELECT * FROM ranged JOIN dim USING (k) WHERE g = 4');

-- The join fetches a row before it builds, so the first one is opened too.
SELECT growth($$sum(seq_scan) FROM pg_stat_xact_user_tables WHERE relname ^@ 'ranged_'$$,
			  'SELECT * FROM ranged JOIN dim USING (k) WHERE g = 4', true);

-- Keys are listed, in whatever order they come.  Of many, only the least and
-- the greatest are kept, and of a great many nothing.
CREATE FUNCTION spread(nrows int) RETURNS SETOF int LANGUAGE plpgsql STABLE ROWS 3
AS $$ BEGIN RETURN QUERY SELECT (ARRAY[300, 120, 320])[n % 3 + 1] FROM generate_series(1, nrows) n; END $$;
SELECT * FROM partitions('SELECT count(*) FROM ranged JOIN spread(100) k USING (k)');
SELECT * FROM partitions('SELECT count(*) FROM ranged JOIN spread(700) k USING (k)');
SELECT * FROM partitions('SELECT count(*) FROM ranged JOIN spread(9000) k USING (k)');

-- Keys of another type, one of several keys, and a build that is made anew.
SELECT * FROM partitions('SELECT count(*) FROM ranged JOIN (VALUES (70::int8), (1::int8 << 32)) v (k) USING (k)');
SELECT * FROM partitions('SELECT count(*) FROM ranged JOIN dim USING (j, k) WHERE dim.k IN (50, 400)');
SELECT * FROM partitions($$
	SELECT (SELECT min(id) FROM ranged JOIN (VALUES (n), (n + 1)) v (k) USING (k)) FROM generate_series(10, 410, 200) n$$);

-- Not by another column, for rows that the join keeps, or against the setting.
SELECT * FROM partitions('SELECT count(*) FROM ranged JOIN dim USING (j) WHERE g = 0');
SELECT * FROM partitions('SELECT count(*) FROM ranged LEFT JOIN dim ON dim.k = ranged.k AND g = 4');
SET enable_partition_pruning = off;
SELECT * FROM partitions('SELECT count(*) FROM ranged JOIN dim USING (k) WHERE g = 4');
RESET enable_partition_pruning;

-- A cursor sees the rows that a partition had before its bounds changed.
BEGIN;
DECLARE early CURSOR FOR SELECT note FROM ranged JOIN dim USING (k) WHERE g = 4;
DELETE FROM ranged_11 WHERE k = 9999;
CREATE TABLE ranged_far PARTITION OF ranged FOR VALUES FROM (9000) TO (10000);
FETCH ALL early;
SELECT * FROM partitions('SELECT note FROM ranged JOIN dim USING (k) WHERE g = 4');
ROLLBACK;

-- Lists of text.
CREATE TABLE listed (name text) PARTITION BY LIST (name);
SELECT fill('listed', ARRAY[$$FOR VALUES IN ('0', '1')$$, $$FOR VALUES IN ('2', NULL)$$, $$FOR VALUES IN ('3')$$, 'DEFAULT'],
		  'k % 6');
SELECT * FROM partitions($$SELECT count(*) FROM listed JOIN (VALUES ('1'), ('3'), (NULL)) v (name) USING (name)$$);
SELECT * FROM partitions($$SELECT count(*) FROM listed JOIN (VALUES ('2'), ('5')) v (name) USING (name)$$);

-- Not in another collation, nor by a value that is compressed.
SELECT * FROM partitions($$SELECT count(*) FROM listed l JOIN (VALUES ('2'), ('5')) v (name) ON l.name = v.name COLLATE "C"$$);
CREATE TABLE long_names AS VALUES ('1'), (repeat('1', 9000));
ANALYZE long_names;
SELECT * FROM partitions('SELECT count(*) FROM listed JOIN long_names ON name = column1');

-- Hashes need every key.
CREATE TABLE hashed (LIKE fact) PARTITION BY HASH (k);
SELECT fill('hashed', ARRAY(SELECT format('FOR VALUES WITH (MODULUS 8, REMAINDER %s)', generate_series(0, 7))));
SELECT * FROM partitions('SELECT count(*) FROM hashed JOIN (VALUES (70::int2), (71::int2)) v (k) USING (k)');
SELECT * FROM partitions('SELECT count(*) FROM hashed JOIN mid USING (k)');

-- Two levels, whose columns are in different orders.
CREATE TABLE nested (k int, j int) PARTITION BY RANGE (k, j);
CREATE TABLE nested_low (j int, k int) PARTITION BY HASH (j);
ALTER TABLE nested ATTACH PARTITION nested_low FOR VALUES FROM (0, 0) TO (250, 40);
CREATE TABLE nested_high PARTITION OF nested DEFAULT PARTITION BY LIST (k);
CREATE TABLE nested_300 PARTITION OF nested_high FOR VALUES IN (300);
CREATE TABLE nested_rest PARTITION OF nested_high DEFAULT;
CREATE TABLE nested_even PARTITION OF nested_low FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE nested_odd PARTITION OF nested_low FOR VALUES WITH (MODULUS 2, REMAINDER 1);
SELECT fill('nested', '{}', 'k, j');
SELECT * FROM partitions('SELECT count(*) FROM nested JOIN (VALUES (300), (300)) v (k) USING (k)');
SELECT * FROM partitions('SELECT count(*) FROM nested JOIN (VALUES (250), (250)) v (k) USING (k)');
SELECT * FROM partitions('SELECT count(*) FROM nested JOIN (VALUES (1, 1), (71, 1)) v (k, j) USING (k, j)');

-- A timestamp's date, in the session's time zone.  Here the clocks go back
-- over midnight: October 29 comes for a minute, and again an hour later.
CREATE TABLE timed (at timestamptz) PARTITION BY RANGE (at);
SELECT fill('timed', ARRAY(SELECT format('FOR VALUES FROM (%L) TO (%L)', at, at + '3 hours')
						 FROM generate_series(timestamptz '2006-10-27 00:00+00', '2006-10-31 21:00+00', '3 hours') at),
		  $$timestamptz '2006-10-27 00:00+00' + id * interval '1 minute'$$);
SET timezone = 'UTC';
SELECT * FROM partitions($$SELECT count(*) FROM timed JOIN (VALUES (date '2006-10-29'), (NULL)) v (day) ON at::date = day$$);
SET timezone = 'America/St_Johns';
SELECT * FROM partitions($$SELECT count(*) FROM timed JOIN (VALUES (date '2006-10-29'), (NULL)) v (day) ON at::date = day$$);
SELECT * FROM partitions($$SELECT count(*) FROM timed JOIN (VALUES (date '2006-10-28'), (NULL)) v (day) ON at::date = day$$);
SELECT * FROM partitions($$SELECT count(*) FROM timed JOIN (VALUES (date 'infinity'), (NULL)) v (day) ON at::date = day$$);
RESET timezone;

-- A key scan has bounds too, and a scan of an index is skipped as well.
SET bloomfilter.enable_key_scans = on;
CALL join_by('mergejoin');
SELECT * FROM partitions('SELECT count(*) FROM ranged JOIN dim USING (k) WHERE dim.k IN (50, 400)');
CALL join_by('hashjoin');
SET bloomfilter.enable_key_scans = off;
CREATE INDEX ranged_j ON ranged (j, k);
SET enable_seqscan = off;
SET enable_bitmapscan = off;
SELECT * FROM partitions('SELECT count(*) FROM ranged JOIN (VALUES (50), (400)) v (k) USING (k)');
RESET enable_seqscan;
RESET enable_bitmapscan;
DROP INDEX ranged_j;

-- Indexes, on a table with ten keys or so on each page.
CREATE TABLE ordered (k int, l int, m int, j int) WITH (fillfactor = 50, autovacuum_enabled = off);
INSERT INTO ordered SELECT k, k, k, j FROM fact ORDER BY k, id;
CREATE INDEX ordered_k ON ordered (k DESC);
CREATE INDEX ordered_l ON ordered USING brin (j, l) WITH (pages_per_range = 2);
CREATE INDEX ordered_m ON ordered (m) WHERE j > 3;
VACUUM ANALYZE ordered;
SET enable_indexscan = off;
SELECT relpages FROM pg_class WHERE relname = 'ordered';
SELECT n -> 'Bloom Index' FROM nodes('SELECT * FROM ordered JOIN dim ON dim.k = l') n WHERE n ? 'Bloom Index';
SELECT * FROM pages('SELECT count(j) FROM ordered JOIN (VALUES (100), (400)) v (k) USING (k)');
SELECT * FROM pages('SELECT count(j) FROM ordered JOIN (VALUES (100), (400)) v (l) USING (l)');
SELECT * FROM pages('SELECT count(*) FROM ordered JOIN mid USING (k) WHERE mid.k > 200');

-- Two indexes leave the pages that both have.
SELECT * FROM pages($$
	SELECT count(j) FROM ordered JOIN (VALUES (100, 100), (400, 200)) v (k, l) USING (k, l)$$);

-- Rows that BRIN has not summarized, and rows that were updated in place.
INSERT INTO ordered SELECT 100, 100, 100, 0 FROM generate_series(1, 1000);
UPDATE ordered SET m = m WHERE k = 400;
SELECT * FROM pages('SELECT count(j) FROM ordered JOIN (VALUES (100), (400)) v (l) USING (l)');
SELECT * FROM pages('SELECT count(j) FROM ordered JOIN (VALUES (100), (400)) v (k) USING (k)');

-- Each build chooses its own pages.
SELECT * FROM pages($$
	SELECT (SELECT sum(j) FROM ordered JOIN (VALUES (n), (n + 1)) v (k) USING (k)) FROM generate_series(10, 410, 200) n$$);

-- Not by a partial index, against the setting, or in a serializable transaction.
SELECT * FROM pages('SELECT count(j) FROM ordered JOIN (VALUES (100), (400)) v (m) USING (m)');
SET enable_bitmapscan = off;
SELECT * FROM pages('SELECT count(j) FROM ordered JOIN (VALUES (100), (400)) v (k) USING (k)');
RESET enable_bitmapscan;
BEGIN ISOLATION LEVEL SERIALIZABLE;
SELECT * FROM pages('SELECT count(j) FROM ordered JOIN (VALUES (100), (400)) v (k) USING (k)');
COMMIT;

-- An index can be dropped under a cursor.
BEGIN;
DECLARE early CURSOR FOR SELECT count(j) FROM ordered JOIN (VALUES (100), (400)) v (k) USING (k);
DROP INDEX ordered_k;
FETCH early;
ROLLBACK;

-- The pages of a day are forgotten when the time zone changes under a cursor.
CREATE TABLE hours WITH (fillfactor = 10) AS
SELECT timestamptz '2020-01-01 00:00+00' + id * interval '1 minute' AS at FROM fact ORDER BY id;
CREATE INDEX ON hours USING brin (at) WITH (pages_per_range = 1);
ANALYZE hours;
BEGIN;
SET LOCAL timezone = 'UTC';
DECLARE day NO SCROLL CURSOR FOR SELECT at FROM hours JOIN (VALUES (date '2020-01-02'), (NULL)) v (day) ON at::date = day;
MOVE 1000 day;
SET LOCAL timezone = 'America/New_York';
MOVE ALL day;
\echo :ROW_COUNT
COMMIT;

-- By the estimates alone, a search is given up if its keys lie all over the table.
RESET bloomfilter.min_probe_rows;
CREATE TABLE large (ordered int, scattered int);
INSERT INTO large SELECT i / 100, i % 1000 FROM generate_series(0, 99999) i;
CREATE INDEX ON large (ordered);
CREATE INDEX ON large (scattered);
ANALYZE large;
SELECT * FROM pages('SELECT count(large) FROM large JOIN dim ON k = ordered WHERE g = 0');
SELECT * FROM pages('SELECT count(large) FROM large JOIN dim ON k = scattered WHERE g = 0');
SET bloomfilter.min_probe_rows = 0;

-- In parallel, each process has the bounds of all, and a partition counts once.
CALL go_parallel();
SELECT has_node('SELECT count(*) FROM ranged JOIN mid USING (k) WHERE mid.j = 5', 'Gather');
SELECT * FROM partitions('SELECT count(*) FROM ranged JOIN mid USING (k) WHERE mid.j = 5');
SELECT counted('partitions_skipped', 'SELECT count(*) FROM ranged JOIN mid USING (k) WHERE mid.j = 5');
SELECT * FROM partitions($$SELECT count(*) FROM listed JOIN dim ON name = g::text WHERE g IN (0, 3)$$);
SELECT * FROM pages('SELECT count(*) FROM ordered JOIN mid ON l = mid.k WHERE mid.j = 5');

CALL clean_up();
