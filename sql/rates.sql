-- No false negatives, and no more false positives than were asked for.
-- The hashes are fixed, so these samples are the same on every run.

-- Is a count at most four standard deviations above its mean?
CREATE FUNCTION pg_temp.within(hits int8, probes int8, rate float8) RETURNS bool
LANGUAGE sql AS 'SELECT hits <= probes * rate + 4 * sqrt(probes * rate)';

-- Builds both kinds of filter from keys 1 to n, and probes the keys after them.
CREATE FUNCTION pg_temp.measure(key text, n int, rate float8, probes int,
                                OUT all_found bool, OUT self_sized bool, OUT fixed bool)
LANGUAGE plpgsql AS $$
DECLARE
  keys text := format('(SELECT i, %s AS k FROM (SELECT generate_series($1::int8, $2) AS i) s) keys', key);
  f bloomfilter;
  g bloomfilter;
BEGIN
  EXECUTE 'SELECT bloom_agg(k, $3), bloom_agg(k, $2, $3) FROM ' || keys INTO f, g USING 1, n, rate;
  EXECUTE 'SELECT bool_and($3 @> k AND $4 @> k) FROM ' || keys INTO all_found USING 1, n, f, g;
  EXECUTE 'SELECT pg_temp.within(count(*) FILTER (WHERE $3 @> k), count(*), $5),
                  pg_temp.within(count(*) FILTER (WHERE $4 @> k), count(*), $5) FROM ' || keys
  INTO self_sized, fixed USING n + 1, n + probes, f, g, rate;

  -- The bits give the rate far more closely than a sample of this size can.
  self_sized := self_sized AND bloom_false_positive_rate(f) < 1.1 * rate;
  fixed := fixed AND bloom_false_positive_rate(g) < 1.1 * rate;
END $$;

-- From one key up.
SELECT n, rate, m.*
FROM unnest('{1,2,10,100,1000,20000}'::int[]) n, unnest('{0.1,0.01,0.001,1e-7}'::float8[]) rate,
     pg_temp.measure('i', n, rate, 20000) m;

-- Low rates have no floor, and many keys keep theirs.
SELECT n, rate, m.*
FROM (VALUES (100000, 1e-4, 300000), (100000, 1e-5, 1000000), (100000, 1e-6, 2000000),
             (2000000, 0.01, 200000)) v(n, rate, probes),
     pg_temp.measure('i', n, rate, probes) m;

-- Keys with a pattern.
SELECT key, rate, m.*
FROM (VALUES ('i << 44'), ('i::float8'), ('i / 1000.0'), ($$repeat('x', 300) || i$$),
             ($$lpad(to_hex(i), 32, '0')::uuid$$), ('(i / 200, i % 200)'), ('ARRAY[i, i]')) k(key),
     unnest('{0.01,1e-5}'::float8[]) rate,
     pg_temp.measure(key, 10000, rate, 50000) m;

-- The textbook at 9.6 bits a key: 9.9% with one hash, 1.0% with seven, which
-- leave it half full, and 1.75% with twelve.
SELECT hashes, round(100 * textbook::numeric, 2) AS percent,
       abs(hits - 1e5 * textbook) < 4 * sqrt(1e5 * textbook) AS measured,
       bloom_false_positive_rate(f) / textbook BETWEEN 0.95 AND 1.05 AS reported,
       round((bloom_info(f)).fill::numeric, 2) AS fill
FROM unnest('{1,7,12}'::int[]) hashes,
     LATERAL (SELECT (1 - exp(-hashes / 9.6)) ^ hashes) t(textbook),
     bloom_add_all(bloom_classic(960000, hashes), ARRAY(SELECT generate_series(1, 100000))) f,
     LATERAL (SELECT count(*) FROM generate_series(100001, 200000) i WHERE f @> i) h(hits);
