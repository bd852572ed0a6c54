-- Keys that are costly to reach or to hash.  One in 20 is wanted, and one row in
-- 200 has its flag set.

CREATE COLLATION caseless
    (provider = icu, locale = 'und-u-ks-level2', deterministic = false);

CREATE TABLE wanted AS SELECT n::int * 20 AS k FROM numbers(0, 499);

CREATE TABLE emails AS
SELECT n % 200 = 0 AS flag,
       ('user' || n % 10000 || '@example.com') COLLATE caseless AS k
FROM numbers(1, :million * 3 / 10);
CREATE TABLE wanted_emails AS
SELECT ('user' || k || '@example.com') COLLATE caseless AS k FROM wanted;

CREATE TABLE documents AS
SELECT n % 200 = 0 AS flag,
       jsonb_build_object('a', n % 10000, 'b', 'text', 'c', '{1,2,3,4,5}'::int[]) AS k
FROM numbers(1, :million * 3 / 10);
CREATE TABLE wanted_documents AS
SELECT jsonb_build_object('a', k, 'b', 'text', 'c', '{1,2,3,4,5}'::int[]) AS k
FROM wanted;

CREATE TABLE urls AS
SELECT n % 200 = 0 AS flag, rpad((n % 1000)::text, 1000, md5((n % 1000)::text)) AS k
FROM numbers(1, :million / 10);
CREATE TABLE wanted_urls AS SELECT DISTINCT k FROM urls WHERE k < '8';

CREATE TABLE amounts AS
SELECT (n % 10000)::numeric AS k, (n % 10000)::int AS i, n FROM numbers(1, :million);
CREATE INDEX ON amounts (n);
CREATE TABLE most_amounts AS
SELECT n::numeric AS k, n::int AS i, pick(n, 1, 1, 100) AS percentile FROM numbers(0, 9999);

-- The key comes after many text columns, of which a quarter or three quarters are
-- NULL.
DO $$
DECLARE
    width int;
    nrows int;
    present text;
BEGIN
    FOR width, nrows, present IN
        VALUES (40, :million / 2, '> 0'), (900, :million / 16, '= 0')
    LOOP
        EXECUTE format(
            'CREATE TABLE wide_%s AS SELECT n %% 200 = 0 AS flag, %s,'
            ' (n %% 10000)::int AS k FROM numbers(1, %s)', width,
            (SELECT string_agg(format(
                 'CASE WHEN hashint8(n * 1024 + %1$s) & 3 %2$s'
                 ' THEN text ''a'' END AS c%1$s', c, present), ', ')
             FROM generate_series(2, width - 1) c),
            nrows);
    END LOOP;
END
$$;
