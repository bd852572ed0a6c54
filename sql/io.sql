-- The text and binary forms, and the casts.

CREATE TEMP TABLE sample AS
SELECT bloom_agg(i) AS f, counting_bloom_agg(i) AS c, bloom_key(1, 'a') AS k
FROM generate_series(1, 10) i;

SELECT f::text::bloomfilter = f AS plain_text,
       f::bytea::bloomfilter = f AS plain_bytea,
       c::text::counting_bloomfilter = c AS counting_text,
       c::bytea::counting_bloomfilter = c AS counting_bytea,
       k::text::bloomkey = k AS key_text
FROM sample;

-- Every sort of filter comes back as it went out.
SELECT sort, f::text::bloomfilter = f AND f::bytea::bloomfilter = f AS same
FROM (VALUES
  ('empty', bloom_empty()),
  ('empty and fixed', bloom_empty(100, 0.01)),
  ('shapeless', (SELECT bloom_agg(1, 0.01) WHERE false)),
  ('classic', bloom_add(bloom_classic(1000, 64), 1)),
  ('row keys', bloom_add(bloom_empty(), (1, ARRAY['a']))),
  ('grown', bloom_add_all((SELECT f FROM sample), ARRAY(SELECT generate_series(1, 999)))),
  ('united', (SELECT f | bloom_empty(9, 0.1) FROM sample)),
  ('intersected', (SELECT f & bloom_add(bloom_empty(), 99) FROM sample))
) v(sort, f);

-- The text form is the binary form in hex, whatever bytea_output says.
SET bytea_output = escape;
SELECT f::text = '\x' || encode(f::bytea, 'hex') AS is_hex FROM sample;
RESET bytea_output;

-- Case and blanks do not matter.
SELECT upper(f::text)::bloomfilter = f AS upper_case,
       (E' \t\n' || f::text || E' \r\n')::bloomfilter = f AS blanks_around,
       ('\x' || regexp_replace(substr(f::text, 3), '(.{16})', E'\\1\n', 'g'))::bloomfilter = f AS wrapped,
       (' ' || upper(c::text) || ' ')::counting_bloomfilter = c AS counting,
       (' ' || upper(k::text) || ' ')::bloomkey = k AS key
FROM sample;

-- The casts apply on assignment, but not implicitly.
CREATE TEMP TABLE assigned (f bloomfilter, c counting_bloomfilter, fb bytea, cb bytea, fc bloomfilter);
INSERT INTO assigned SELECT f::bytea, c::bytea, f, c, c FROM sample;
SELECT a.f = s.f AND a.c = s.c AND a.fb = s.f::bytea AND a.cb = s.c::bytea AND a.fc @> 1 AS assigned
FROM assigned a, sample s;
\set VERBOSITY sqlstate
SELECT length(f) FROM sample;
SELECT bloom_cardinality(f::bytea) FROM sample;
SELECT f::counting_bloomfilter FROM sample;
\set VERBOSITY default

-- Errors name the cause.
SELECT ''::text::bloomfilter;
SELECT '4246'::text::bloomfilter;
SELECT '\x'::text::bloomfilter;
SELECT '\x424'::text::bloomfilter;
SELECT '\x42zz'::text::bloomfilter;
SELECT '\xdeadbeef'::bytea::bloomfilter;
SELECT set_byte(f::bytea, 2, 99)::bloomfilter FROM sample;
SELECT (f::bytea || '\x00'::bytea)::bloomfilter FROM sample;
SELECT c::text::bloomfilter FROM sample;
SELECT f::bytea::counting_bloomfilter FROM sample;
SELECT f::text::bloomkey FROM sample;
SELECT k::text::bloomfilter FROM sample;

-- From PostgreSQL 16 on, they are soft errors.
DO $$ BEGIN
  IF current_setting('server_version_num')::int >= 160000 THEN
    ASSERT pg_input_is_valid(bloom_empty()::text, 'bloomfilter');
    ASSERT (SELECT NOT bool_or(pg_input_is_valid(bad, type))
            FROM unnest(ARRAY['', '\x4', '\xzz', '\x4246']) bad,
                 unnest('{bloomfilter,counting_bloomfilter,bloomkey}'::text[]) type);
  END IF;
END $$;

-- Every truncation and every flipped bit is refused, by every way in.
CREATE TEMP VIEW intact (type, bytes) AS
SELECT 'bloomfilter', f::bytea FROM sample UNION ALL
SELECT 'counting_bloomfilter', c::bytea FROM sample UNION ALL
SELECT 'bloomkey', bloomkey_send(k) FROM sample;

CREATE TEMP VIEW input (type, state, bytes) AS
SELECT type, 'intact', bytes FROM intact
UNION ALL
SELECT type, 'cut', substr(bytes, 1, n) FROM intact, generate_series(0, length(bytes) - 1) n
UNION ALL
SELECT type, 'flipped', set_bit(bytes, n, 1 - get_bit(bytes, n))
FROM intact, generate_series(0, 8 * length(bytes) - 1) n;

CREATE TEMP TABLE received (bloomfilter bloomfilter, counting_bloomfilter counting_bloomfilter, bloomkey bloomkey);

CREATE FUNCTION pg_temp.read(way text, type text, bytes bytea) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  file text := current_setting('data_directory') || '/bloomfilter_io.tmp';
BEGIN
  IF way = 'COPY' THEN
    EXECUTE format('COPY (SELECT %L::bytea) TO %L (FORMAT binary)', bytes, file);
    EXECUTE format('COPY received (%I) FROM %L (FORMAT binary)', type, file);
  ELSE
    EXECUTE format('SELECT $1::%s::%I', way, type) USING bytes;
  END IF;
  RETURN 'accepted';
EXCEPTION
  WHEN invalid_text_representation THEN RETURN 'invalid text';
  WHEN invalid_binary_representation THEN RETURN 'invalid binary';
END $$;

SELECT type, state, way, pg_temp.read(way, type, bytes) AS outcome, count(*)
FROM input, unnest('{text,bytea,COPY}'::text[]) way
WHERE (type, way) <> ('bloomkey', 'bytea')
GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4;

SELECT count(*) AS copied,
       bool_and(bloomfilter = f) AND bool_and(counting_bloomfilter = c) AND bool_and(bloomkey = k) AS same
FROM received, sample;

COPY (SELECT WHERE false) TO PROGRAM 'rm bloomfilter_io.tmp';
