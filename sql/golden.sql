-- The stored format.  If this output changes, stored filters give wrong answers.

CREATE TEMP VIEW key_classes (key, hashed) AS VALUES
  ('integer', bloom_key(-42)),
  ('fraction', bloom_key(-4.20)),
  ('huge number', bloom_key(1e30)),
  ('numeric NaN', bloom_key('NaN'::numeric)),
  ('float', bloom_key(4.25::float8)),
  ('float NaN', bloom_key('NaN'::float8)),
  ('empty text', bloom_key('')),
  ('text', bloom_key(U&'caf\00E9 ')),
  ('long text', bloom_key(repeat('0123456789', 200))),
  ('date', bloom_key(date '2024-02-29')),
  ('far date', bloom_key(date '300000-01-01')),
  ('timestamp', bloom_key(timestamp '1999-12-31 23:59:59.5')),
  ('timestamptz', bloom_key(timestamptz '2024-02-29 12:00+01')),
  ('time', bloom_key(time '12:34:56')),
  ('interval', bloom_key(interval '1 month -2 days -3 hours')),
  ('uuid', bloom_key(uuid 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11')),
  ('bytea', bloom_key('\x00ff20'::bytea)),
  ('boolean', bloom_key(true)),
  ('inet', bloom_key(inet '192.0.2.1/24')),
  ('inet6', bloom_key(inet '2001:db8::1')),
  ('macaddr', bloom_key(macaddr '08:00:2b:01:02:03')),
  ('oid', bloom_key(4000000000::oid)),
  ('jsonb', bloom_key(jsonb '{"a": [1.5, true, null], "b": {"c": "d"}}')),
  ('array', bloom_key('[0:1][1:1]={{1},{NULL}}'::int[])),
  ('row', bloom_key(1, NULL, (true, 'x')));
TABLE key_classes;

-- Whole values.
\pset format unaligned
SELECT bloom_empty();
SELECT bloom_agg(1, 0.01) WHERE false;
SELECT bloom_agg(i) FROM generate_series(1, 3) i;
SELECT bloom_agg(t, 10, 0.001) FROM unnest('{a,b,c}'::text[]) t;
SELECT bloom_add(bloom_classic(512, 3), 1);
SELECT counting_bloom_agg(i) FROM unnest('{1,1,2}'::int[]) i;
\pset format aligned

-- Digests of larger ones, for every class and every kernel.
CREATE FUNCTION pg_temp.digests() RETURNS TABLE (name text, digest text) LANGUAGE plpgsql AS $$
DECLARE
  query text;
BEGIN
  FOR name, query IN
    SELECT class, format('bloom_agg(%s)', key) FROM (VALUES
      ('number', 'i / 4.0'), ('float', 'i / 4::float8'), ('text', $k$repeat('x', i) || i$k$),
      ('timestamp', $k$date '2000-01-01' + i$k$), ('timestamptz', 'to_timestamp(i)'),
      ('time', 'make_time(0, i / 60, i % 60)'), ('interval', 'make_interval(hours => i)'),
      ('uuid', 'md5(i::text)::uuid'), ('bytea', 'int4send(i)'), ('boolean', 'i > 1'),
      ('inet', $k$inet '10.0.0.0' + i$k$), ('macaddr', 'left(md5(i::text), 12)::macaddr'),
      ('oid', 'i::oid'), ('jsonb', $k$jsonb_build_object('n', i)$k$),
      ('array', 'ARRAY[i, -i]'), ('row', '(i, i::text)')) c(class, key)
    UNION ALL
    SELECT format('%s at %s', aggregate, rate), format('%s(i, 1000, %s)', aggregate, rate)
    FROM unnest('{bloom_agg,counting_bloom_agg}'::text[]) aggregate,
         unnest('{0.5,0.25,0.1,0.01,0.001,1e-6,1e-9}'::text[]) rate
    UNION ALL VALUES
      ('prefetched', 'bloom_agg(i, 5e5, 0.01)'),
      ('classic', 'bloom_add_all(bloom_classic(9600, 7), array_agg(i))'),
      ('grown', 'bloom_add_all(bloom_agg(i) FILTER (WHERE i < 100), array_agg(i))'),
      ('union', 'bloom_agg(i, 2000, 0.01) | bloom_agg(-i, 2000, 0.01)'),
      ('ribbon', 'ribbon_agg(i)'), ('tight ribbon', 'ribbon_agg(i, 1e-6)'),
      ('quotient', 'quotient_agg(i % 700)'), ('fingerprints', 'quotient_agg(i, 5000, 1e-4)::bloomfilter'),
      ('shrunk', 'bloom_shrink(bloom_agg(i, 5e4, 0.01))'),
      ('sum', 'counting_bloom_agg(i % 100) | counting_bloom_agg(i % 100)')
  LOOP
    EXECUTE format('SELECT md5((%s)::bytea) FROM generate_series(1, 1000) i', query) INTO digest;
    RETURN NEXT;
  END LOOP;
END $$;

SET bloomfilter.enable_simd = off;
CREATE TEMP TABLE portable AS SELECT * FROM pg_temp.digests();
SET bloomfilter.enable_simd = on;
SELECT name, digest, digest = (SELECT digest FROM portable p WHERE p.name = d.name) AS same_without_simd
FROM pg_temp.digests() d;
