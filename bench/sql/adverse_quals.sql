-- Batched quals that remove next to nothing, or only what another qual would, in
-- joins in which every row matches.

-- name: LIKE, beside an unbatched qual
SELECT count(*) FROM facts JOIN dimension USING (k)
WHERE note NOT LIKE '%ferry%auditors%' AND id % 1000 <> 0;

-- name: text order, beside an unbatched qual
SELECT count(*) FROM facts JOIN dimension USING (k)
WHERE note COLLATE "und-x-icu" < 'zz' AND id % 1000 <> 0;

-- name: long list of integers
SELECT count(*) FROM facts JOIN dimension USING (k)
WHERE scattered IN (3, 6, 9, 12, 15, 18, 21, 24, 27, 30, 33, 36, 39, 42, 45, 48) OR id > 0;

-- name: list of 5,000 integers
SELECT count(*) FROM facts JOIN dimension USING (k)
WHERE scattered = ANY (series(5000));

-- name: list of 200 strings
SELECT count(*) FROM facts JOIN dimension USING (k)
WHERE country = ANY (countries());

-- name: list of numerics
SELECT count(*) FROM facts JOIN dimension USING (k)
WHERE price NOT IN (101, 102, 103, 104, 105, 106);

-- name: OR whose last term holds
SELECT count(*) FROM facts JOIN dimension USING (k)
WHERE id < 0 OR scattered < 0 OR price < 0 OR country = '' OR note IS NULL
   OR id = -1 OR scattered = -1 OR country <> 'none';

-- name: operand that is never reached
SELECT count(*) FROM facts JOIN dimension USING (k)
WHERE id + 0 < 0 AND scattered > length(current_user || current_schema);

-- name: costly list after a selective unbatched qual
SELECT count(*) FROM facts JOIN dimension USING (k)
WHERE id % 1000 = 0
  AND note LIKE ANY ('{%aa%,%bb%,%cc%,%dd%,%ee%,%ff%,%gg%,%hh%,%ii%,%jj%,%kk%,%qq%}');

-- name: costly list of a sub-select after a selective unbatched qual
SELECT count(*) FROM facts JOIN dimension USING (k)
WHERE id % 1000 = 0 AND price = ANY ((SELECT array_agg(-k::numeric - 1) FROM dimension)::numeric[]);

-- name: compressed values
SELECT count(*) FROM compressed JOIN dimension USING (k) WHERE body <> 'x';

-- name: four rows to a page
SELECT count(*) FROM padded JOIN dimension USING (k) WHERE k >= 0;

-- name: bitmap of one row to a page
SET enable_seqscan = off;
SET enable_indexscan = off;
SET jit = off;
SELECT count(*) FROM facts JOIN dimension USING (k) WHERE scattered <= 50 AND id > 0;
