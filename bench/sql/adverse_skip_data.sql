-- Tables whose indexes and partitions promise to spare pages, and do not.

CREATE TABLE keys AS
SELECT n::int AS k, 'key ' || n AS name, n::int % 1000 AS g FROM numbers(0, :million / 10 - 1);

-- Each index is on a column of its own, in order or scattered.
CREATE TABLE indexed AS
SELECT n::int / 20 AS ordered_btree, n::int / 20 AS ordered_brin, n::int / 20 AS fine_brin,
       n::int / 2000 AS day,
       pick(n, 1, 0, :million / 10 - 1) AS scattered_btree,
       pick(n, 2, 0, 999) AS scattered_brin, pick(n, 3, 1, 100) AS amount
FROM numbers(0, 2 * :million - 1);
CREATE INDEX ON indexed (ordered_btree);
CREATE INDEX ON indexed (day);
CREATE INDEX ON indexed (scattered_btree);
CREATE INDEX ON indexed USING brin (ordered_brin);
CREATE INDEX ON indexed USING brin (scattered_brin);
CREATE INDEX ON indexed USING brin (fine_brin) WITH (pages_per_range = 2);

CREATE TABLE by_name (name text, amount int) PARTITION BY HASH (name);
CREATE TABLE by_key (k int, amount int) PARTITION BY RANGE (k);
DO $$
BEGIN
    FOR i IN 0 .. 199 LOOP
        EXECUTE format('CREATE TABLE by_name_%1$s PARTITION OF by_name'
                       ' FOR VALUES WITH (MODULUS 200, REMAINDER %1$s)', i);
        EXECUTE format('CREATE TABLE by_key_%s PARTITION OF by_key FOR VALUES FROM (%s) TO (%s)',
                       i, i * 20, (i + 1) * 20);
    END LOOP;
END
$$;
INSERT INTO by_name SELECT 'key ' || n % (:million / 10), n FROM numbers(1, :million / 5);
INSERT INTO by_key SELECT n % 4000, n FROM numbers(1, :million / 20);
