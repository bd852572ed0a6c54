-- A small table, and stored filters of 6 MB and of 60 MB.

CREATE TABLE items AS SELECT n::int AS id, n % 100 AS x FROM numbers(1, 5000);
CREATE TABLE full_filter (f bloomfilter);
CREATE TABLE sparse_filter (f bloomfilter);
INSERT INTO full_filter SELECT bloom_agg(n * 2) FROM numbers(1, :million * 5);
INSERT INTO sparse_filter
SELECT bloom_agg(n * 2, :million * 50, 0.01) FROM numbers(1, 5000);

CREATE TABLE parts (id int) PARTITION BY HASH (id);
DO $$
BEGIN
    FOR i IN 0 .. 49 LOOP
        EXECUTE format('CREATE TABLE parts_%1$s PARTITION OF parts FOR VALUES'
                       ' WITH (MODULUS 50, REMAINDER %1$s)', i);
    END LOOP;
END
$$;
INSERT INTO parts SELECT n FROM numbers(1, 200000);
