-- Tables just large enough to be given filters.

CREATE TABLE dimension AS SELECT n::int AS k FROM numbers(0, 99);
CREATE TABLE small AS
SELECT n::int AS id, n::int % 100 AS k, 'row ' || n AS note FROM numbers(1, 2100);

CREATE TABLE days (day int, k int) PARTITION BY LIST (day);
DO $$
BEGIN
    FOR i IN 1 .. 365 LOOP
        EXECUTE format('CREATE TABLE days_%1$s PARTITION OF days FOR VALUES IN (%1$s)', i);
    END LOOP;
END
$$;
INSERT INTO days SELECT 1 + n / 2100, n % 100 FROM numbers(0, 365 * 2100 - 1);
