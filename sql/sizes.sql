-- How much space filters take.

-- Fixed filters are within 4% of the textbook's bits a key, self-sized within 8%.
SELECT rate, round(textbook::numeric, 1) AS textbook,
       8 * bloom_size(1e5, rate) / 1e5 / textbook BETWEEN 1 AND 1.04 AS fixed,
       8 * bloom_size(5e7, rate) / 5e7 / textbook BETWEEN 1 AND 1.04 AS fixed_and_large,
       (SELECT 8 * pg_column_size(bloom_agg(i, rate)) FROM generate_series(1, 100000) i) / 1e5 / textbook
         BETWEEN 1 AND 1.08 AS self_sized
FROM unnest('{0.1,0.01,0.001,1e-4,1e-6,1e-9}'::float8[]) rate,
     LATERAL (SELECT -ln(rate) / ln(2) ^ 2) t(textbook);

-- bloom_size() and bloom_info() tell the real size, which keys do not change.
SELECT capacity, bloom_size(capacity, 0.01) = ALL (ARRAY[
         pg_column_size(bloom_empty(capacity, 0.01)),
         pg_column_size(bloom_agg(i, capacity, 0.01)),
         (bloom_info(bloom_agg(i, capacity, 0.01))).bytes]) AS agree
FROM unnest('{1,100,10000}'::int[]) capacity, generate_series(1, capacity) i
GROUP BY capacity ORDER BY capacity;

-- Distinct keys set the size, not rows: a header of 31 bytes and one block.
SELECT pg_column_size(bloom_agg(i % 5)) AS plain, pg_column_size(counting_bloom_agg(i % 5)) AS counting
FROM generate_series(1, 150000) i;

-- Counters take four times the space of bits.
SELECT (pg_column_size(counting_bloom_empty(capacity, 0.01)) - 31) / (bloom_size(capacity, 0.01) - 31.0) = 4 AS four_times
FROM unnest('{1,1000,100000}'::int[]) capacity;

-- A classic filter has a whole number of 512-bit blocks.
SELECT bits, (bloom_info(bloom_classic(bits, 3))).bits AS rounded FROM unnest('{1,512,513,9600}'::int[]) bits;

-- A sparse filter compresses on disk, but only in a column that asks for that.
CREATE TEMP TABLE part (f bloomfilter, packed bloomfilter);
ALTER TABLE part ALTER packed SET STORAGE extended;
INSERT INTO part SELECT f, f FROM (SELECT bloom_agg(i, 1e6, 0.01) AS f FROM generate_series(1, 10000) i) s;
SELECT pg_column_compression(f) AS by_default, pg_column_size(packed) < bloom_size(1e6, 0.01) / 4 AS shrank FROM part;

-- The changelog's step turns it off again.
ALTER TABLE part ALTER packed SET STORAGE external;
UPDATE part SET packed = packed::bytea;
SELECT pg_column_compression(packed) AS afterwards, packed = f AS same FROM part;
