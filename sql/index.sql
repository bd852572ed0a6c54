-- An index holds the key of every row, at its rate, however the rows arrive.
\set ECHO none
\set top `echo "${PG_ABS_SRCDIR:-.}"`
\i :top/test/index/functions.sql

\set absent 'SELECT generate_series(-200000, -1)'

-- Built at once, it has one layer, of about the size of an aggregate's.
CREATE TABLE built AS SELECT i % 50000 + 1 AS k FROM generate_series(1, 100000) i UNION ALL SELECT NULL;
CREATE INDEX built_k ON built USING bloomfilter (k);
SELECT denied('built_k', 'TABLE built'), passed('built_k', :'absent') BETWEEN 0.005 AND 0.01 AS at_rate,
       key_type, layers, target_rate, cardinality BETWEEN 49500 AND 50500 AS counts_keys,
       bytes < 1.15 * (SELECT (bloom_info(bloom_agg(k))).bytes FROM built) AS small
FROM bloom_info(bloom_index_filter('built_k'));
SELECT bloom_index_contains('built_k', NULL::int) AS null_key, bloom_index_contains('built_k', 7.0) AS same_class,
       bloom_index_filter('built_k')::text::bloomfilter @> 7 AS is_valid_value;
SELECT bloom_index_contains('built_k', '7');

-- A build that spills gives the same filter.
SELECT bloom_index_filter('built_k') AS before \gset
SET maintenance_work_mem = '1MB';
REINDEX INDEX built_k;
SELECT bloom_index_filter('built_k') = :'before' AS same_bytes;
SET temp_file_limit = 0;
\set VERBOSITY sqlstate
REINDEX INDEX built_k;
\set VERBOSITY default
RESET temp_file_limit;
RESET maintenance_work_mem;

-- On an empty table it starts small, and keeps its rate as it grows.
CREATE TABLE grown (k int8);
CREATE INDEX loose ON grown USING bloomfilter (k) WITH (rate = 0.2);
CREATE INDEX tight ON grown USING bloomfilter (k) WITH (rate = 0.001);
CREATE INDEX tightest ON grown USING bloomfilter (k) WITH (rate = 1e-9);
CREATE INDEX roomy ON grown USING bloomfilter (k) WITH (rate = 0.001, capacity = 1.5e5);
SELECT pages('tight'), bloom_index_filter('tight') = bloom_empty(0.001) AS is_empty, bloom_index_contains('tight', 1);
INSERT INTO grown SELECT generate_series(1, 150000);
SELECT index, denied(index, 'TABLE grown'), layers, false_positive_rate < target_rate AS estimated,
       passed(index, :'absent') <= target_rate * 1.1 AS measured
FROM unnest('{loose,tight,tightest,roomy}'::regclass[]) index, bloom_info(bloom_index_filter(index));

-- The exported filter goes on growing as any other would.
SELECT bloom_false_positive_rate(f) < 0.001 AS at_rate, f @> 1 AND f @> 500000 AS has_both
FROM bloom_add_all(bloom_index_filter('tight'), ARRAY(SELECT generate_series(150001, 500000))) f;

-- A key that is there already is not written again.  A new one takes one record.
CREATE TABLE bare (k int8);
INSERT INTO bare VALUES (0);
INSERT INTO built VALUES (0);
SELECT name, (plan(format(statement, 'built')) -> 'WAL Records')::int - (plan(format(statement, 'bare')) -> 'WAL Records')::int
             BETWEEN fewest AND most AS as_expected
FROM (VALUES ('old keys', 'INSERT INTO %s SELECT generate_series(1, 100)', 0, 3),
             ('new keys', 'INSERT INTO %s SELECT generate_series(70001, 70100)', 95, 103)) v (name, statement, fewest, most);

-- Updates, HOT or not, COPY and upserts.
CREATE TABLE changed (id int PRIMARY KEY, k text, note int) WITH (fillfactor = 50);
CREATE INDEX changed_k ON changed USING bloomfilter (k) WITH (rate = 1e-6);
COPY changed FROM STDIN;
1	copied	0
2	second	0
3	\N	0
\.
BEGIN;
UPDATE changed SET note = 1;
UPDATE changed SET k = coalesce(k, 'was null') || '!' WHERE id > 1;
SELECT pg_stat_get_xact_tuples_hot_updated('changed'::regclass) AS hot_updates;
COMMIT;
INSERT INTO changed VALUES (1, 'upserted') ON CONFLICT (id) DO UPDATE SET k = excluded.k;
SELECT denied('changed_k', 'SELECT k FROM changed');

-- A statement sees its own rows in RETURNING, and a loop those of its earlier turns.
WITH added AS (INSERT INTO changed SELECT i, 'key ' || i FROM generate_series(10, 5000) i
               RETURNING bloom_index_contains('changed_k', k) AS found,
                         CASE WHEN id % 1000 = 0 THEN bloom_index_filter('changed_k') @> k END AS exported)
SELECT bool_and(found) AS found, bool_and(exported) AS exported FROM added;
DO $$
BEGIN
  FOR i IN 1..3 LOOP
    FOR probe IN 1..500 LOOP
      ASSERT bloom_index_contains('changed_k', 'turn ' || probe) = (probe < i);
    END LOOP;
    INSERT INTO changed VALUES (-i, 'turn ' || i);
  END LOOP;
END $$;

-- Keys that have gone linger until a REINDEX, which also takes up new options.
DELETE FROM changed WHERE id <> 1;
VACUUM changed;
SELECT bloom_index_contains('changed_k', 'copied') AS lingers, layers('changed_k');
ALTER INDEX changed_k SET (rate = 1e-4);
REINDEX INDEX CONCURRENTLY changed_k;
SELECT bloom_index_contains('changed_k', 'copied') AS lingers, bloom_index_contains('changed_k', 'upserted') AS kept,
       layers, target_rate
FROM bloom_info(bloom_index_filter('changed_k'));
TRUNCATE changed;
SELECT layers('changed_k'), pages('changed_k');

-- Several columns are one bloom_key, in which a NULL is a value.
CREATE TABLE people AS SELECT i AS id, nullif('Name ' || i, 'Name 7') AS name FROM generate_series(1, 100) i;
CREATE INDEX pair ON people USING bloomfilter (id, name) WITH (rate = 1e-6);
CREATE INDEX lowered ON people USING bloomfilter (lower(name)) WITH (rate = 1e-6);
CREATE INDEX CONCURRENTLY evens ON people USING bloomfilter (id) WITH (rate = 1e-6) WHERE id % 2 = 0;
INSERT INTO people VALUES (101, 'Late'), (102, NULL), (NULL, NULL);
SELECT denied('pair', 'SELECT bloom_key(id, name) FROM people') AS pair,
       bloom_index_contains('pair', (1, 'Name 1')) AS as_row, bloom_index_contains('pair', bloom_key(1, 'Name 2')) AS mixed,
       denied('lowered', 'SELECT lower(name) FROM people') AS lowered, denied('evens', 'SELECT id FROM people') AS odd_ids;

-- The class of a bloomkey is that of the first one.
CREATE TABLE keys (k bloomkey);
CREATE INDEX keys_k ON keys USING bloomfilter (k);
SELECT bloom_index_contains('keys_k', 'of any class');
INSERT INTO keys VALUES (bloom_key(1, 'a')), (bloom_key(2, 'b'));
INSERT INTO keys VALUES (bloom_key(1, 2));
SELECT denied('keys_k', 'TABLE keys'), (bloom_info(bloom_index_filter('keys_k'))).key_type;

-- Temporary and unlogged tables, and materialized views.
CREATE TEMP TABLE private (k int);
CREATE UNLOGGED TABLE unlogged (k int);
CREATE MATERIALIZED VIEW kept AS TABLE unlogged;
CREATE INDEX private_k ON private USING bloomfilter (k);
CREATE INDEX unlogged_k ON unlogged USING bloomfilter (k);
CREATE INDEX kept_k ON kept USING bloomfilter (k);
INSERT INTO private SELECT generate_series(1, 20000);
INSERT INTO unlogged TABLE private;
REFRESH MATERIALIZED VIEW kept;
CALL go_parallel();
SELECT index, denied(index, 'TABLE unlogged'), layers(index) FROM unnest('{private_k,unlogged_k,kept_k}'::regclass[]) index;
SET max_parallel_workers_per_gather = 0;

-- A partitioned index is that of all its leaves.
CREATE TABLE parted (part int, k int) PARTITION BY RANGE (part);
CREATE INDEX parted_k ON parted USING bloomfilter (k) WITH (rate = 0.001);
SELECT bloom_index_contains('parted_k', 1), bloom_index_filter('parted_k') = bloom_empty(0.001) AS is_empty;
CREATE TABLE low PARTITION OF parted FOR VALUES FROM (0) TO (10) PARTITION BY HASH (k);
CREATE TABLE low_0 PARTITION OF low FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE low_1 PARTITION OF low FOR VALUES WITH (MODULUS 2, REMAINDER 1);
CREATE TABLE high (k int, part int);
INSERT INTO high VALUES (-1, 10);
ALTER TABLE parted ATTACH PARTITION high FOR VALUES FROM (10) TO (20);
INSERT INTO parted SELECT i % 20, i FROM generate_series(1, 1000) i;
INSERT INTO low_0 SELECT 0, i FROM generate_series(1001, 1010) i WHERE satisfies_hash_partition('low'::regclass, 2, 0, i);
SELECT denied('parted_k', 'SELECT k FROM parted'), layers('parted_k'), passed('parted_k', :'absent') < 0.001 AS at_rate;

-- With more partitions than a filter has layers, the export reads the rows.
\set ECHO none
SELECT format('CREATE TABLE part_%s PARTITION OF parted FOR VALUES FROM (%1$s) TO (%1$s + 1)', part)
FROM generate_series(20, 89) part \gexec
\set ECHO all
INSERT INTO parted SELECT 20 + i % 70, i FROM generate_series(2001, 9000) i;
SELECT denied('parted_k', 'SELECT k FROM parted'),
       bloom_index_filter('parted_k') = (SELECT bloom_agg(k, 0.001) FROM parted) AS as_aggregate;

-- Bad options and key types get the errors of the type.
CREATE INDEX ON people USING bloomfilter (id) WITH (rate = 0);
CREATE INDEX ON people USING bloomfilter (id) WITH (capacity = 0);
CREATE INDEX ON people USING bloomfilter (id) WITH (rate = 0.01, capacity = 1e9);
CREATE INDEX ON people USING bloomfilter (id) WITH (rate = 'NaN');
CREATE INDEX ON people USING bloomfilter (id) WITH (fillfactor = 50);
ALTER INDEX pair SET (rate = 0.6);
CREATE INDEX ON people USING bloomfilter (id, point(id, id));
CREATE INDEX ON people USING bloomfilter (bloom_add(bloom_empty(), id));
CREATE UNIQUE INDEX ON people USING bloomfilter (id);

CALL clean_up();
