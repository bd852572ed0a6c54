-- bloom_info(), bloom_cardinality() and bloom_false_positive_rate().

\pset null NULL

-- Filters whose figures can be worked out by hand.
SELECT name, i.* FROM (VALUES
  ('shapeless', (SELECT bloom_agg(1, 0.1) WHERE false)),
  ('growing', bloom_empty(0.05)),
  ('fixed', bloom_empty(10, 0.01)),
  ('one bit', bloom_add(bloom_classic(1024, 1), 'a')),
  ('full', bloom_add_all(bloom_classic(512, 8), ARRAY(SELECT generate_series(1, 5000)))),
  ('NULL', NULL)
) v(name, f), bloom_info(f) i;

SELECT key_type, bytes, bits, layers, capacity, target_rate, cardinality
FROM bloom_info((SELECT bloom_agg((i, ARRAY['a'])) FROM generate_series(1, 3) i));

-- A counting filter reports what its plain form does, but for its size.
SELECT to_jsonb(bloom_info(c)) - 'bytes' - 'kind' = to_jsonb(bloom_info(c::bloomfilter)) - 'bytes' - 'kind' AS same,
       (bloom_info(c)).bytes = pg_column_size(c) AS bytes,
       (bloom_cardinality(c), bloom_false_positive_rate(c)) =
       ((bloom_info(c)).cardinality, (bloom_info(c)).false_positive_rate) AS functions_agree
FROM (SELECT counting_bloom_agg(i % 1000) AS c FROM generate_series(1, 3000) i) s;

-- Cardinality is within 2%, from 10,000 keys to the capacity.
SELECT n, rate,
       bloom_cardinality(bloom_agg(i, 1e5, rate)) BETWEEN 0.98 * n AND 1.02 * n AS fixed,
       bloom_cardinality(bloom_agg(i, rate)) BETWEEN 0.98 * n AND 1.02 * n AS self_sized,
       bloom_cardinality(counting_bloom_agg(i, 1e5, rate)) BETWEEN 0.98 * n AND 1.02 * n AS counting
FROM unnest('{10000,100000}'::int[]) n, unnest('{0.1,0.01,1e-6}'::float8[]) rate,
     LATERAL (SELECT generate_series(1, n) AS i) s
GROUP BY n, rate ORDER BY n, rate;

-- The reported rate is the measured one, under and over the capacity and with layers.
SET client_min_messages = error;
SELECT name, abs(hits - expected) < 4 * sqrt(expected) AS as_measured
FROM (SELECT bloom_agg(i, 15000, 0.01), bloom_agg(i, 10000, 0.01), bloom_agg(i, 4000, 0.01),
             bloom_agg(i) FILTER (WHERE i % 2 = 0) | bloom_agg(i) FILTER (WHERE i % 2 = 1)
      FROM generate_series(1, 10000) i) s(under, at, over, layered),
     LATERAL (VALUES ('under', under), ('at', at), ('over', "over"), ('layered', layered)) v(name, f),
     LATERAL (SELECT count(*), 50000 * bloom_false_positive_rate(f)
              FROM generate_series(-50000, -1) i WHERE f @> i) m(hits, expected);
