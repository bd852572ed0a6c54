-- The batch scan under cursors and DML.
\set ECHO none
\set top `echo "${PG_ABS_SRCDIR:-.}"`
\i :top/test/join/setup.sql

-- It passes ids 1, 2, 400, 2500 and 5000, which lie on four pages.
SELECT format('SELECT id FROM fact WHERE id <@ %L::bloomfilter',
			  bloom_add_all(bloom_empty(1e-9), ARRAY[1, 2, 400, 2500, 5000])) AS query \gset
SELECT * FROM compare(:'query', by_cursor => true);

BEGIN;
DECLARE c SCROLL CURSOR FOR :query;
FETCH 3 FROM c;
FETCH BACKWARD 2 FROM c;
FETCH PRIOR FROM c;
FETCH ALL FROM c;
FETCH BACKWARD ALL FROM c;
FETCH LAST FROM c;
FETCH ABSOLUTE 3 FROM c;
FETCH RELATIVE 0 FROM c;
CLOSE c;

-- A plain cursor over a plain scan can go back too.
DECLARE c CURSOR FOR :query;
FETCH 3 FROM c;
FETCH PRIOR FROM c;
CLOSE c;

-- The current row is the one that was fetched last, not the last of its page.
DECLARE c NO SCROLL CURSOR FOR :query;
FETCH c;
UPDATE fact SET note = 'current' WHERE CURRENT OF c RETURNING id;
FETCH 2 FROM c;
DELETE FROM fact WHERE CURRENT OF c RETURNING id;
FETCH ALL FROM c;
SAVEPOINT at_end;
DELETE FROM fact WHERE CURRENT OF c;
ROLLBACK TO at_end;
ROLLBACK;

BEGIN;
DECLARE c SCROLL CURSOR FOR :query;
FETCH LAST FROM c;
FETCH PRIOR FROM c;
DELETE FROM fact WHERE CURRENT OF c RETURNING id;
CLOSE c;
DECLARE c CURSOR FOR :query FOR UPDATE;
FETCH 2 FROM c;
DELETE FROM fact WHERE CURRENT OF c RETURNING id;
ROLLBACK;

-- The same through an index.
BEGIN;
CREATE INDEX ON fact (id);
SET LOCAL enable_seqscan = off;
SET LOCAL enable_bitmapscan = off;
DECLARE c CURSOR FOR :query AND id > 1;
FETCH 2 FROM c;
FETCH PRIOR FROM c;
DELETE FROM fact WHERE CURRENT OF c RETURNING id;
ROLLBACK;

-- The same in a partition.
CREATE TABLE parted (id int) PARTITION BY RANGE (id);
CREATE TABLE low PARTITION OF parted FOR VALUES FROM (0) TO (100);
CREATE TABLE high PARTITION OF parted DEFAULT;
INSERT INTO parted SELECT id FROM fact;
BEGIN;
DECLARE c NO SCROLL CURSOR FOR SELECT id FROM parted WHERE id <@ (SELECT bloom_agg(k, 1e-9) FROM dim);
FETCH 4 FROM c;
DELETE FROM parted WHERE CURRENT OF c RETURNING tableoid::regclass, id;
ROLLBACK;

BEGIN;
DECLARE held SCROLL CURSOR WITH HOLD FOR :query;
FETCH 2 FROM held;
COMMIT;
FETCH held;
FETCH FIRST FROM held;
CLOSE held;

SELECT * FROM compare('UPDATE fact SET k = k + 25 WHERE k <@ (SELECT bloom_agg(k, 0.1) FROM dim) RETURNING id, k');
SELECT * FROM compare('DELETE FROM fact WHERE k <@ (SELECT bloom_agg(k, 0.1) FROM dim) RETURNING ctid, *');

CALL clean_up();
