-- quotient_agg gives a counting_bloomfilter in a quarter of the space.

\pset format unaligned
CREATE TEMP TABLE keys AS SELECT i AS k FROM generate_series(1, 100000) i;
CREATE TEMP TABLE built AS SELECT quotient_agg(k) AS q FROM keys;
ANALYZE keys;

SELECT kind, key_type, layers, capacity, target_rate, cardinality BETWEEN 99800 AND 100200 AS counts_keys,
       round(bytes * 8 / 1e5, 1) AS bits_a_key, bytes = (bloom_info(quotient_empty(1e5, 0.01))).bytes AS kept_its_size
FROM built, bloom_info(q);
SELECT count(*) FILTER (WHERE q @> k) AS found, count(*) FILTER (WHERE q @> -k) BETWEEN 850 AND 1150 AS at_rate FROM keys, built;

-- The page path and the operator agree.
LOAD 'bloomfilter';
SELECT count(*) = (SELECT count(*) FILTER (WHERE q @> k) FROM keys, (SELECT quotient_agg(k * 3) AS q FROM keys) s) AS same
FROM keys WHERE k <@ (SELECT quotient_agg(k * 3) FROM keys);

-- However a multiset came about, it has the same bytes.
SET work_mem = '64kB';
SELECT q = quotient_agg(k, 1e5, 0.01 ORDER BY -k) AS with_capacity,
       q = bloom_add_all(quotient_empty(1e5, 0.01), array_agg(k)) AS added,
       q = quotient_agg(k, 1e5, 0.01) FILTER (WHERE k % 2 = 0) | quotient_agg(k, 1e5, 0.01) FILTER (WHERE k % 2 = 1) AS united,
       q = bloom_remove_all(q | q, array_agg(k)) AS removed,
       bloom_remove_all(q, array_agg(k)) = quotient_empty(1e5, 0.01) AS emptied
FROM keys, built GROUP BY q;
RESET work_mem;
SELECT bloom_union_agg(part) = (TABLE built) AS rolled_up
FROM (SELECT quotient_agg(k, 1e5, 0.01) AS part FROM keys GROUP BY k % 7) parts;

-- It counts past 15, and a key that is seen often takes little room, also while it is built.
SET temp_file_limit = 0;
SELECT bloom_count(q, 'often'), bloom_count(bloom_remove(q, 'often'), 'often') AS after, bloom_count(q, 'once') AS once,
       bloom_remove(q, 'once') @> 'once' AS removed, (bloom_info(q)).bytes
FROM (SELECT quotient_agg(CASE WHEN i = 0 THEN 'once' ELSE 'often' END) AS q FROM (SELECT generate_series(0, 1000000) AS i) i) s;
RESET temp_file_limit;
SET work_mem = '64kB';
SELECT quotient_agg(k % (1 + k % 7 * 900), 1e4, 0.01) = bloom_add_all(quotient_empty(1e4, 0.01), array_agg(k % (1 + k % 7 * 900))) AS with_repeats
FROM keys;
RESET work_mem;

-- Past its capacity it takes more room and warns, but denies nothing.
SELECT bool_and(q @> k) AS found FROM keys, (SELECT quotient_agg(k, 1000, 0.01) AS q FROM keys WHERE k <= 5000) s WHERE k <= 5000;
SELECT bloom_add_all(quotient_empty(10, 0.1), ARRAY(TABLE keys)) @> 1 AS found;

-- As a plain filter it gives the same answers, and grows as a ribbon does.
SELECT bool_and((f @> -k) = (q @> -k)) AS same_answers, (bloom_info(f)).kind, (bloom_info(bloom_add(f, -1))).kind AS grown,
       f::text::bloomfilter = f AND q::text::counting_bloomfilter = q AS round_trip
FROM keys, (SELECT q, q::bloomfilter AS f FROM built OFFSET 0) s WHERE k <= 1000 GROUP BY q, f;
SELECT quotient_empty(10, 0.1)::bloomfilter::text::bloomfilter @> 1 AS from_empty;
SELECT (quotient_empty(10, 0.1) | quotient_agg(k, 10, 0.1)) = quotient_empty(10, 0.1) AS without_rows FROM keys WHERE false;

SELECT bloom_remove_all(quotient_agg(1), ARRAY[1, 1]);
SELECT q | quotient_empty(10, 0.01) FROM built;
SELECT q | counting_bloom_empty(1e5, 0.01) FROM built;
SELECT q::bloomfilter & q::bloomfilter FROM built;
SELECT bloom_shrink(q) FROM built;
SELECT quotient_empty(1e9, 0.01);
