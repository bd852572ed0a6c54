-- A join filter that would cost more than it saves, were it to run first.  The
-- cast in "flag::int = 1" keeps that qual from being batched.

-- name: case-insensitive key
SELECT count(*) FROM emails JOIN wanted_emails USING (k) WHERE flag;

-- name: case-insensitive key, unbatched qual
SELECT count(*) FROM emails JOIN wanted_emails USING (k) WHERE flag::int = 1;

-- name: case-insensitive key, no qual
SELECT count(*) FROM emails JOIN wanted_emails USING (k);

-- name: case-insensitive key that never matches, unbatched qual
SELECT count(*) FROM emails JOIN (SELECT k || '.' AS k FROM wanted_emails) w USING (k)
WHERE flag::int = 1;

-- name: jsonb key
SELECT count(*) FROM documents JOIN wanted_documents USING (k) WHERE flag;

-- name: jsonb key, unbatched qual
SELECT count(*) FROM documents JOIN wanted_documents USING (k) WHERE flag::int = 1;

-- name: jsonb key, no qual
SELECT count(*) FROM documents JOIN wanted_documents USING (k);

-- name: long text key, most match
SELECT count(*) FROM urls JOIN wanted_urls USING (k);

-- name: long text key, unbatched qual
SELECT count(*) FROM urls JOIN wanted_urls USING (k) WHERE flag::int = 1;

-- name: numeric key, half match
SELECT count(*) FROM amounts JOIN most_amounts USING (k) WHERE percentile <= 50;

-- name: key in column 40
SELECT count(*) FROM wide_40 JOIN wanted USING (k) WHERE flag;

-- name: key in column 40, unbatched qual
SELECT count(*) FROM wide_40 JOIN wanted USING (k) WHERE flag::int = 1;

-- name: key in column 900
SELECT count(*) FROM wide_900 JOIN wanted USING (k) WHERE flag;

-- name: key in column 900, unbatched qual
SELECT count(*) FROM wide_900 JOIN wanted USING (k) WHERE flag::int = 1;

-- name: key in column 900, row path
SET bloomfilter.enable_batch_scan = off;
SELECT count(*) FROM wide_900 JOIN wanted USING (k) WHERE flag;

-- name: idle qual on column 900
SELECT count(*) FROM wide_900 JOIN most_amounts ON wide_900.k = i WHERE wide_900.k >= 0;

-- name: index scan, a third match
SET enable_seqscan = off;
SET enable_bitmapscan = off;
SET jit = off;
SELECT count(*) FROM amounts JOIN most_amounts USING (i) WHERE n > 0 AND percentile <= 33;

-- name: index scan, two thirds match
SET enable_seqscan = off;
SET enable_bitmapscan = off;
SET jit = off;
SELECT count(*) FROM amounts JOIN most_amounts USING (i) WHERE n > 0 AND percentile <= 67;
