-- The filter holds the positive numbers, so every "yes" is a false positive.
WITH built AS MATERIALIZED (SELECT :aggregate AS f FROM numbers(1, :keys))
SELECT (bloom_info(f)).bits,
       (SELECT count(*) FROM numbers(-:probes, -1) WHERE f @> n)
FROM built;
