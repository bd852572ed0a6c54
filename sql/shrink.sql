-- bloom_shrink makes an oversized filter small, and loses no key.

\pset format unaligned
CREATE TEMP TABLE built AS
SELECT bloom_agg(i, 4e5, 0.01) AS f, counting_bloom_agg(i, 4e5, 0.01) AS c, array_agg(i) AS keys FROM generate_series(1, 20000) i;

SELECT name, small @> ALL (keys) AS found, round(bytes::numeric / bloom_size(20000, 0.01), 1) AS size, target_rate,
       false_positive_rate BETWEEN 0.9 * target_rate AND target_rate AS at_rate, round(capacity, -3) AS capacity
FROM built, LATERAL (VALUES
  ('its own rate', bloom_shrink(f)), ('another', bloom_shrink(f, 0.1)), ('a stricter', bloom_shrink(f, 0.001)),
  ('counters', bloom_shrink(c)::bloomfilter),
  ('classic', bloom_shrink(bloom_add_all(bloom_classic(4000000, 7), keys), 0.01))) v (name, small), bloom_info(small);

SELECT bloom_shrink(bloom_shrink(f)) = bloom_shrink(f) AS settled, bloom_shrink(bloom_shrink(f), 1e-6) = bloom_shrink(f) AS too_strict,
       bloom_shrink(f)::text::bloomfilter = bloom_shrink(f) AS round_trip, (bloom_info(bloom_shrink(bloom_empty(1e6, 0.01)))).bits AS empty,
       bloom_shrink(bloom_empty()) = bloom_empty() AS without_layers
FROM built;

-- It can take more keys, and blank layers shrink to one.
SELECT bloom_false_positive_rate(bloom_add_all(bloom_shrink(f), ARRAY(SELECT -generate_series(1, 50000)))) < 0.01 AS at_rate,
       (bloom_info(bloom_shrink(bloom_empty(1e5, 0.01) | bloom_empty(2e5, 0.01)))).bits
FROM built;

SELECT bloom_shrink(bloom_classic(1000, 3));
SELECT bloom_shrink(NULL::bloomfilter);
SELECT bloom_shrink(f, 0) FROM built;
