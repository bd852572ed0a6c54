-- Scans so short that setting the filters up is a large part of them.

-- name: small table, all match
SELECT count(*) FROM small JOIN dimension USING (k) WHERE id > 0 AND note <> '';

-- name: small table, LIMIT 1
SELECT id FROM small JOIN dimension USING (k) WHERE id > 0 AND note <> '' LIMIT 1;

-- name: 365 partitions, all match
SELECT count(*) FROM days JOIN dimension USING (k) WHERE k >= 0;

-- name: 365 partitions, LIMIT 1
SELECT day FROM days JOIN dimension USING (k) WHERE k >= 0 LIMIT 1;

-- name: inner side that stops at its first row
SET jit = off;
SELECT count(*) FROM generate_series(1, 100000) g
WHERE EXISTS (SELECT FROM small WHERE id < g + 1 AND k >= 0 OFFSET 0)
  AND g % 100 IN (SELECT k FROM dimension);

-- name: inner side that stops at its tenth row
SET jit = off;
SELECT count(*) FROM generate_series(1, 100000) g
WHERE EXISTS (SELECT FROM small WHERE id <> g AND k >= 10 OFFSET 0)
  AND g % 100 IN (SELECT k FROM dimension);
