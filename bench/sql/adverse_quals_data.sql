-- Columns on which the quals will hold for nearly every row.

CREATE TABLE dimension AS SELECT n::int AS k FROM numbers(0, 999);

CREATE TABLE facts AS
SELECT n::int AS id, n::int % 1000 AS k, pick(n, 1, 1, 5000) AS scattered,
       prose(n, 2, 40, 80) AS note, (n % 100)::numeric AS price,
       'country ' || n % 200 AS country
FROM numbers(1, :million);
CREATE INDEX ON facts (scattered);

-- Four rows to a page.
CREATE TABLE padded (k int, pad text);
ALTER TABLE padded ALTER pad SET STORAGE plain;
INSERT INTO padded SELECT n % 1000, repeat('x', 1900) FROM numbers(1, :million / 10);

CREATE TABLE compressed AS
SELECT n::int % 1000 AS k, repeat(n::text, 1000) AS body FROM numbers(1, :million / 10);

-- The planner turns these calls into constant lists.
CREATE FUNCTION series(last int) RETURNS int[] LANGUAGE sql IMMUTABLE
RETURN ARRAY(SELECT generate_series(1, last));
CREATE FUNCTION countries() RETURNS text[] LANGUAGE sql IMMUTABLE
RETURN ARRAY(SELECT 'country ' || generate_series(0, 199));
