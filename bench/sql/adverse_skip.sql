-- Every row matches, so keeping bounds and searching by them is all loss.

-- name: B-tree in order, many keys
SELECT sum(amount) FROM indexed JOIN keys ON k = ordered_btree;

-- name: B-tree in order, listed keys
SELECT sum(amount) FROM indexed JOIN keys ON k = day WHERE k < 1000;

-- name: B-tree, scattered
SELECT sum(amount) FROM indexed JOIN keys ON k = scattered_btree;

-- name: BRIN in order
SELECT sum(amount) FROM indexed JOIN keys ON k = ordered_brin;

-- name: BRIN, scattered
SELECT sum(amount) FROM indexed JOIN keys ON k = scattered_brin WHERE k < 1000;

-- name: BRIN of two pages to a range
SELECT sum(amount) FROM indexed JOIN keys ON k = fine_brin;

-- name: hash partitions, text keys
SELECT sum(amount) FROM by_name JOIN keys USING (name);

-- name: small range partitions
SELECT sum(amount) FROM by_key JOIN keys USING (k) WHERE keys.k < 4000;

-- name: LIMIT 1 after a search
SELECT amount FROM indexed JOIN keys ON k = scattered_brin WHERE k < 1000 LIMIT 1;
