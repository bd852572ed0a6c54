-- Calls that take no keys.  Each is named for the kinds that have it, and
-- followed by its baseline: the like work on the same bytes as a bytea.  "n - n"
-- keeps a call from being folded into a constant.

-- name: any/bloom_cardinality
SELECT count(bloom_cardinality(f)) FROM :pairs;
SELECT count(bit_count(bytes)) FROM :pairs;

-- name: any/bloom_false_positive_rate
SELECT count(bloom_false_positive_rate(f)) FROM :pairs;
SELECT count(bit_count(bytes)) FROM :pairs;

-- name: any/bloom_info
SELECT count(bloom_info(f)) FROM :pairs;
SELECT count(ROW(bit_count(bytes), length(bytes))) FROM :pairs;

-- name: any/bloom_detoast
SELECT count(bloom_detoast(f)) FROM :pairs;
SELECT count(get_byte(bytes, 0)) FROM :pairs;

-- name: any/filter|filter
SELECT count(f | g) FROM :pairs;
SELECT count(bytes || other_bytes) FROM :pairs;

-- name: any/bloom_union
SELECT count(bloom_union(f, g)) FROM :pairs;
SELECT count(bytes || other_bytes) FROM :pairs;

-- name: any/bloom_union_agg
SELECT pg_column_size(bloom_union_agg(f)) FROM :pairs;
SELECT sum(bit_count(bytes)) FROM :pairs;

-- name: plain/filter&filter
SELECT count(f & g) FROM :pairs;
SELECT count(bytes || other_bytes) FROM :pairs;

-- name: plain/bloom_intersection
SELECT count(bloom_intersection(f, g)) FROM :pairs;
SELECT count(bytes || other_bytes) FROM :pairs;

-- name: plain/bloom_intersection_agg
SELECT pg_column_size(bloom_intersection_agg(f)) FROM :pairs;
SELECT sum(bit_count(bytes)) FROM :pairs;

-- name: plain/bloom_intersection_cardinality
SELECT count(bloom_intersection_cardinality(f, g)) FROM :pairs;
SELECT count(bit_count(bytes) + bit_count(other_bytes)) FROM :pairs;

-- name: fixed/empty(capacity,rate)
SELECT count(:empty(:size + n - n, 0.01)) FROM numbers(1, :copies);
SELECT count(set_byte((SELECT bytes || '' FROM :pairs LIMIT 1), 0, (n - n)::int))
FROM numbers(1, :copies);

-- name: plain/bloom_classic
SELECT count(bloom_classic(10 * :size + n - n, 7)) FROM numbers(1, :copies);
SELECT count(set_byte((SELECT bytes || '' FROM :pairs LIMIT 1), 0, (n - n)::int))
FROM numbers(1, :copies);

-- name: plain/bloom_empty(rate)
SELECT count(bloom_empty(0.01::float8 + (n - n))) FROM numbers(1, :probes);
SELECT count(float8send(0.01::float8 + (n - n))) FROM numbers(1, :probes);

-- name: plain/bloom_empty()
SELECT count(bloom_empty()) FROM numbers(1, :probes);
SELECT count(pi()) FROM numbers(1, :probes);

-- name: plain/bloom_size
SELECT count(bloom_size(:size + n, 0.01)) FROM numbers(1, :copies);
SELECT count(ceil((:size + n) * ln(0.01::float8 + (n - n)))) FROM numbers(1, :copies);

-- name: any/filter::bytea
SELECT count(f::bytea) FROM :pairs;
SELECT count(byteasend(bytes)) FROM :pairs;

-- name: any/bytea::filter
SELECT count(CAST(bytes AS :type)) FROM :pairs;
SELECT count(byteasend(bytes)) FROM :pairs;

-- name: counting/filter::bloomfilter
SELECT count(f::bloomfilter) FROM :pairs;
SELECT count(byteasend(bytes)) FROM :pairs;

-- name: bloom/bloom_shrink
SELECT count(bloom_shrink(f)) FROM :pairs;
SELECT count(bit_count(bytes || '')) FROM :pairs;

-- name: bloom/bloom_shrink(rate)
SELECT count(bloom_shrink(f, 0.2)) FROM :pairs;
SELECT count(bit_count(bytes || '')) FROM :pairs;
