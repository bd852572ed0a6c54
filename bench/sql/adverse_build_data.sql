-- Large build sides.

CREATE COLLATION caseless
    (provider = icu, locale = 'und-u-ks-level2', deterministic = false);

CREATE TABLE keys AS
SELECT n::int AS id, hashint8extended(n, 0) AS h, md5(n::text) AS t,
       to_jsonb(ARRAY[n, n, n, n, n, n]) AS j
FROM numbers(1, :million);

CREATE TABLE emails AS
SELECT ('user' || n || '@example.com') COLLATE caseless AS k FROM numbers(1, :million / 5);

CREATE TABLE facts AS SELECT n::int AS id, n::int % 10000 AS k FROM numbers(1, :million);
CREATE TABLE lines AS
SELECT n::int / 4 AS o, (hashint4(n::int) & 1023) * 250 AS k
FROM numbers(0, :million * 2 / 5 - 1);
CREATE INDEX ON lines (o);
