-- Comparison, and the btree and hash operator classes.

-- Twenty values of each type, twice over.
CREATE TEMP TABLE t AS
SELECT i % 20 AS id,
       bloom_add(bloom_empty(1 + i % 20 * 10, 0.01), i % 20) AS f,
       bloom_add(counting_bloom_empty(10, 0.01), i % 20) AS c,
       bloom_key(i % 20, 'x') AS k
FROM generate_series(1, 40) i;

-- The operators order values as their bytes are ordered.
SELECT bool_and(ARRAY[a.f < b.f, a.f <= b.f, a.f = b.f, a.f <> b.f, a.f >= b.f, a.f > b.f] =
                ARRAY[fo < 0, fo <= 0, fo = 0, fo <> 0, fo >= 0, fo > 0]) AS plain,
       bool_and(ARRAY[a.c < b.c, a.c <= b.c, a.c = b.c, a.c <> b.c, a.c >= b.c, a.c > b.c] =
                ARRAY[co < 0, co <= 0, co = 0, co <> 0, co >= 0, co > 0]) AS counting,
       bool_and(ARRAY[a.k < b.k, a.k <= b.k, a.k = b.k, a.k <> b.k, a.k >= b.k, a.k > b.k] =
                ARRAY[ko < 0, ko <= 0, ko = 0, ko <> 0, ko >= 0, ko > 0]) AS key
FROM t a, t b, LATERAL (SELECT byteacmp(a.f::bytea, b.f::bytea),
                               byteacmp(a.c::bytea, b.c::bytea),
                               byteacmp(bloomkey_send(a.k), bloomkey_send(b.k))) o(fo, co, ko);

CREATE TEMP VIEW matches AS
SELECT (SELECT count(*) FROM t a JOIN t b USING (f)) AS f_pairs,
       (SELECT count(*) FROM t a JOIN t b USING (c)) AS c_pairs,
       (SELECT count(*) FROM t a JOIN t b USING (k)) AS k_pairs,
       (SELECT count(*) FROM (SELECT DISTINCT f, c, k FROM t) d) AS distinct_rows;

-- By hashing, then by sorting.
SET enable_nestloop = off;
SET enable_mergejoin = off;
SET enable_sort = off;
TABLE matches;
RESET ALL;
SET enable_nestloop = off;
SET enable_hashjoin = off;
SET enable_hashagg = off;
TABLE matches;
RESET ALL;

-- Through indexes.
SET enable_seqscan = off;
SET enable_bitmapscan = off;
CREATE TEMP VIEW lookup AS
SELECT (SELECT array_agg(id) FROM t WHERE f = bloom_add(bloom_empty(71, 0.01), 7)) AS f,
       (SELECT array_agg(id) FROM t WHERE c = bloom_add(counting_bloom_empty(10, 0.01), 7)) AS c,
       (SELECT array_agg(id) FROM t WHERE k = bloom_key(7, 'x')) AS k;
BEGIN;
CREATE INDEX ON t (f);
CREATE INDEX ON t (c);
CREATE INDEX ON t (k);
TABLE lookup;
SELECT pg_stat_get_xact_numscans(indexrelid) AS scans FROM pg_index WHERE indrelid = 't'::regclass;
ROLLBACK;
BEGIN;
CREATE INDEX ON t USING hash (f);
CREATE INDEX ON t USING hash (c);
CREATE INDEX ON t USING hash (k);
TABLE lookup;
SELECT pg_stat_get_xact_numscans(indexrelid) AS scans FROM pg_index WHERE indrelid = 't'::regclass;
ROLLBACK;
RESET ALL;

-- Hash partitioning needs the extended hash functions.
CREATE TEMP TABLE parted (LIKE t) PARTITION BY HASH (f, c, k);
CREATE TEMP TABLE parted_0 PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TEMP TABLE parted_1 PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 1);
INSERT INTO parted TABLE t;
SELECT count(DISTINCT tableoid) AS partitions, count(DISTINCT (id, tableoid)) AS placements FROM parted;

-- Storage does not affect equality or the hash.
CREATE TEMP TABLE toasted (f bloomfilter);
ALTER TABLE toasted ALTER f SET STORAGE extended;
INSERT INTO toasted VALUES (bloom_add(bloom_empty(1e5, 0.01), 1));
SELECT pg_column_size(f) < bloom_size(1e5, 0.01) / 10 AS compressed,
       f = fresh AS equal, bloomfilter_hash(f) = bloomfilter_hash(fresh) AS same_hash
FROM toasted, bloom_add(bloom_empty(1e5, 0.01), 1) fresh;

-- Statistics can be gathered and used.
ANALYZE t;
SELECT attname, n_distinct FROM pg_stats
WHERE schemaname = pg_my_temp_schema()::regnamespace::text AND tablename = 't' ORDER BY 1;
SELECT count(*) FROM t WHERE f > bloom_empty();
