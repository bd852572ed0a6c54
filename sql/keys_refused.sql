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

-- The hints work.
SELECT bloom_agg('sad'::mood::text) @> 'sad'::mood::text AS enum,
       bloom_agg(lower('A'::citext::text)) @> lower('a'::citext::text) AS citext,
       bloom_agg(lower('A'::folded COLLATE "default")) @> lower('a'::folded COLLATE "default") AS collation;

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
  ('(%s) <@ bloom_empty()'), ('bloom_add(bloom_empty(), %s)'), ('bloom_key(1, %s)'),
  ('bloom_add_all(bloom_empty(), ARRAY[ROW(%s)])'),
  ('bloom_count(counting_bloom_empty(1, 0.1), %s)'),
  ('bloom_remove(counting_bloom_empty(1, 0.1), %s)')
) c(call)
WHERE key NOT LIKE '%cstring' OR call NOT LIKE '%ROW%'
GROUP BY key ORDER BY 2, 1;

-- The arguments' collations conflict, so the call as a whole has none.
SELECT bloom_key(a, b) FROM (SELECT 'a' COLLATE "C", 'b'::folded) v(a, b);
ROLLBACK;
