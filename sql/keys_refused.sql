-- Types whose equality could change under a stored filter are not keys.

BEGIN;
CREATE EXTENSION citext;
CREATE TYPE mood AS ENUM ('sad', 'glad');
CREATE TYPE diary AS (day date, mood mood);
CREATE DOMAIN temper AS mood;

-- Not every server has ICU, which alone makes such collations.
CREATE COLLATION folding FROM "C";
UPDATE pg_collation SET collisdeterministic = false WHERE collname = 'folding';
CREATE DOMAIN folded AS text COLLATE folding;
CREATE TYPE person AS (name text COLLATE folding);

\set ON_ERROR_ROLLBACK on
SELECT bloom_agg('sad'::mood);
SELECT bloom_agg('A'::citext);
SELECT bloom_agg('{}'::json);
SELECT bloom_agg(1::money);
SELECT bloom_agg('a' COLLATE folding);
SELECT bloom_empty() @> bloom_empty();
SELECT bloom_add(bloom_empty(), counting_bloom_empty(1, 0.1));
SELECT bloom_agg(tstzrange(now(), NULL));
SELECT bloom_agg(point(1, 2));
SELECT bloom_agg(1) @> ARRAY[1];

-- Following a hint finds an equal key, though it is written otherwise and the settings have changed.
CREATE FUNCTION follow_hint(type text, stored text, equal text, OUT hinted text, OUT is_found bool)
LANGUAGE plpgsql SET timezone = 'UTC' SET datestyle = 'ISO' AS $$
DECLARE
  f bloomfilter;
BEGIN
  EXECUTE format('SELECT bloom_agg(%L::%s)', stored, type);
EXCEPTION WHEN feature_not_supported THEN
  GET STACKED DIAGNOSTICS hinted = PG_EXCEPTION_HINT;
  hinted := substring(hinted FROM 'Use (.*) instead');
  EXECUTE format('SELECT bloom_agg(%s, 1e-6) FROM (SELECT %L::%s AS key) k', hinted, stored, type) INTO f;
  SET timezone = 'Asia/Tokyo';
  SET datestyle = 'German';
  EXECUTE format('SELECT $1 @> %s FROM (SELECT %L::%s AS key) k', hinted, equal, type) INTO is_found USING f;
END $$;
SELECT type, is_found FROM (VALUES
  ('mood', 'sad', 'sad'), ('citext', 'A', 'a'), ('json', '{"a":1}', '{ "a": 1.0 }'), ('money', '1', '1.00'),
  ('"char"', 'a', 'ab'), ('bit(4)', '1010', 'xA'), ('varbit', '1010', 'xA'), ('macaddr8', '0102030405060708', '01-02-03-04-05-06-07-08'),
  ('pg_lsn', '0/A', '00/0a'), ('tid', '(1,2)', '(01,02)'), ('timetz', '12:00+01', '12:00:00+01:00'), ('xid8', '5', '5'),
  ('int4range', '[1,2]', '(0,3)'), ('int8range', 'empty', '[1,1)'), ('numrange', '[1,2)', '[1.0,2.00)'),
  ('daterange', '[2000-01-02,)', '(2000-01-01,)'), ('tsrange', '[2000-01-02,)', '[2000-01-02 00:00,)'),
  ('tstzrange', '[2000-01-02 00:00Z,)', '[2000-01-02 01:00+01,)')
) v (type, stored, equal), follow_hint(type, stored, equal);

-- No call takes such a key, wherever in the key it hides.
CREATE FUNCTION refusal(expression text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE 'SELECT ' || expression;
  RETURN 'accepted: ' || expression;
EXCEPTION WHEN feature_not_supported OR datatype_mismatch THEN
  RETURN SQLERRM;
END $$;

SELECT key, string_agg(DISTINCT refusal(format(call, key)), '; ') AS error
FROM (VALUES
  ($$'a'::cstring$$), ($$point(1, 2)$$), ($$'{}'::json$$), ($$int4range(1, 2)$$),
  ($$'a'::"char"$$), ($$B'1'$$), ($$'12:00Z'::timetz$$), ($$'pg_class'::regclass$$),
  ($$'A'::citext$$), ($$ARRAY['A'::citext]$$),
  ($$'sad'::mood$$), ($$'sad'::temper$$), ($$ARRAY['sad'::mood]$$), ($$'{}'::mood[]$$),
  ($$ROW(1, 'sad'::mood)$$), ($$ROW(1, NULL::mood)$$), ($$'(,)'::diary$$),
  ($$'a' COLLATE folding$$), ($$'a'::folded$$), ($$'a'::name COLLATE folding$$),
  ($$ARRAY['a'::folded]$$), ($$ROW(1, 'a' COLLATE folding)$$), ($$'(a)'::person$$),
  ($$bloom_empty()$$), ($$ROW(bloom_empty())$$)
) k(key), (VALUES
  ('bloom_agg(%s)'), ('counting_bloom_agg(%s, 10, 0.1)'), ('bloom_empty() @> (%s)'),
  ('(%s) <@ bloom_empty()'), ('bloom_add(bloom_empty(), %s)'), ('bloom_key(1, %s)'), ('bloom_key(%s, ''untyped'')'),
  ('bloom_add_all(bloom_empty(), ARRAY[ROW(%s)])'),
  ('bloom_count(counting_bloom_empty(1, 0.1), %s)'),
  ('bloom_remove(counting_bloom_empty(1, 0.1), %s)')
) c(call)
WHERE key NOT LIKE '%cstring' OR call NOT LIKE '%ROW%'
GROUP BY key ORDER BY 2, 1;

-- The arguments' collations conflict, so the call as a whole has none.
SELECT bloom_key(a, b) FROM (SELECT 'a' COLLATE "C", 'b'::folded) v(a, b);
ROLLBACK;
