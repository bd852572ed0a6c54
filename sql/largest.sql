-- The largest filter: 500 MiB of cells, and not one key's worth more.

\set VERBOSITY terse
SELECT bloom_size(1e9, 0.01);
SELECT substring(:'LAST_ERROR_MESSAGE' FROM 'and (\d+)') AS most \gset
SELECT (bloom_size(:most, 0.01) - bloom_size(1, 0.01) + 64) / 1048576.0 BETWEEN 499.999 AND 500 AS at_the_limit;
SELECT bloom_size(:most + 1, 0.01);

-- It has nearly 2^32 bits.  If any were out of reach, its end would be blank
-- or its keys would collide.
SELECT (SELECT bool_and(f @> i) FROM generate_series(1, 100000) i) AS all_found,
       (SELECT count(*) FROM generate_series(-100000, -1) i WHERE f @> i) AS false_positives,
       bloom_cardinality(f) BETWEEN 99900 AND 100100 AS few_collisions,
       btrim(substr(f::bytea, 500 * 1024 * 1024 - 100000, 100000), '\x00') <> '' AS end_is_used
FROM (SELECT bloom_agg(i, :most, 0.01) AS f FROM generate_series(1, 100000) i) s;
