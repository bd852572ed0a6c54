-- The index.  Each call is followed by its baseline, which is a B-tree's work
-- if it writes.

-- name: bloom_index_contains
SELECT count(bloom_index_contains('filter', k)) FROM probes;
SELECT count(k = k) FROM probes;

-- name: bloom_index_filter
SELECT pg_column_size(bloom_index_filter('filter'));
SELECT pg_column_size(bytes || '') FROM plain LIMIT 1;

-- name: insert
INSERT INTO with_filter TABLE probes;
INSERT INTO with_btree TABLE probes;

-- name: create-index
CREATE INDEX ON keys USING bloomfilter (k);
CREATE INDEX ON keys (k);
