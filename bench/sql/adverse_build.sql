-- Keys whose collecting cannot be repaid.  "id + 0 > 0" is always true, but the
-- planner expects it to keep a third of the rows.

-- name: LIMIT, bigint
SET work_mem = 256MB;
SELECT count(*) FROM (SELECT FROM keys a JOIN keys b USING (h) LIMIT 10) AS few;

-- name: LIMIT, bigint, 4 MB
SELECT count(*) FROM (SELECT FROM keys a JOIN keys b USING (h) LIMIT 10) AS few;

-- name: LIMIT, text
SET work_mem = 256MB;
SELECT count(*) FROM (SELECT FROM keys a JOIN keys b USING (t) LIMIT 10) AS few;

-- name: LIMIT, jsonb
SET work_mem = 256MB;
SELECT count(*) FROM (SELECT FROM keys a JOIN keys b USING (j) LIMIT 10) AS few;

-- name: EXISTS
SELECT EXISTS (SELECT FROM keys a JOIN keys b USING (h) WHERE b.id + 0 > 0);

-- name: all match, case-insensitive
SELECT count(*) FROM emails a JOIN emails b USING (k);

-- name: all match, against the estimate
SELECT count(*) FROM keys a JOIN keys b USING (h) WHERE b.id + 0 > 0;

-- name: all match, against the estimate, text
SELECT count(*) FROM keys a JOIN keys b USING (t) WHERE b.id + 0 > 0;

-- name: all match, against the estimate, jsonb
SELECT count(*) FROM keys a JOIN keys b USING (j) WHERE b.id + 0 = b.id;

-- name: right join with NULL keys
SET work_mem = 256kB;
SELECT count(a.id), count(b.id)
FROM (SELECT id, nullif(id % 2, 1) + id AS even FROM keys WHERE id <= 200000) b
    LEFT JOIN facts a ON a.id = b.even AND a.k = b.id + 1;

-- name: 100,000 rescans, LIMIT 1
SET jit = off;
SELECT count((SELECT f.id
              FROM facts f JOIN (SELECT k FROM lines WHERE o = g UNION ALL SELECT 1) l USING (k)
              LIMIT 1))
FROM generate_series(1, 100000) g;
