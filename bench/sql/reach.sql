-- Joins that no hash join's build can filter.  A name starts with its group.

-- name: miss/inner join
SET enable_hashjoin = off;
SET enable_mergejoin = off;
SET enable_memoize = off;
SELECT count(*), sum(r.amount) FROM visits v JOIN refunds r USING (ticket);

-- name: miss/left join
SET enable_hashjoin = off;
SET enable_mergejoin = off;
SET enable_memoize = off;
SELECT count(*), sum(r.amount) FROM visits v LEFT JOIN refunds r USING (ticket);

-- name: miss/anti join on text
SET enable_hashjoin = off;
SET enable_mergejoin = off;
SET enable_memoize = off;
SELECT count(*) FROM visits v WHERE NOT EXISTS (SELECT FROM refunds r WHERE r.code = v.code);

-- name: miss/two columns, one indexed
SET enable_hashjoin = off;
SET enable_mergejoin = off;
SET enable_memoize = off;
SELECT count(*), sum(r.amount)
FROM visits v LEFT JOIN refunds r ON r.ticket = v.member_id * 100 AND r.desk = v.amount % 100;

-- name: miss/subquery
SET jit = off;
SELECT sum((SELECT r.amount FROM refunds r WHERE r.ticket = v.ticket)) FROM visits v;

-- name: miss/no index
SET enable_hashjoin = off;
SET enable_mergejoin = off;
SELECT count(w.member_id) FROM members m LEFT JOIN watched w ON w.member_id = m.id;

-- name: keep/merge join
SET enable_hashjoin = off;
SET enable_nestloop = off;
SELECT count(*), sum(v.amount) FROM visits v JOIN members m ON m.id = v.member_id WHERE m.is_flagged;

-- name: keep/window
SELECT count(*), sum(amount)
FROM (SELECT member_id, amount, row_number() OVER (PARTITION BY member_id ORDER BY at DESC) AS age FROM visits) v
JOIN members m ON m.id = v.member_id
WHERE m.is_flagged AND age = 1;

-- The rest are after the cost of a filter that removes nothing, or comes late.

-- name: match/look-ups in order
SET enable_hashjoin = off;
SET enable_mergejoin = off;
SELECT count(b.about) FROM members a JOIN members b ON b.id = a.id + 0;

-- name: match/look-ups behind a cache
SET enable_hashjoin = off;
SET enable_mergejoin = off;
SELECT count(m.about) FROM visits v JOIN members m ON m.id = v.amount;

-- name: match/subquery
SET jit = off;
SELECT sum((SELECT length(b.about) FROM members b WHERE b.id = a.id)) FROM members a;

-- name: match/misses by a condition that is left out
SET enable_hashjoin = off;
SET enable_mergejoin = off;
SELECT count(b.id) FROM members a LEFT JOIN members b ON b.id = a.id + 0 AND b.about > a.about;

-- name: match/no index
SET enable_hashjoin = off;
SET enable_mergejoin = off;
SELECT count(w.member_id) FROM members m LEFT JOIN watched w ON w.slot = m.id % 200 WHERE m.id < 50000;

-- name: match/few rows, no index
SET enable_hashjoin = off;
SET enable_mergejoin = off;
SELECT count(w.n) FROM visits v LEFT JOIN (VALUES (0), (1), (2), (3), (4)) w (n) ON w.n = v.amount % 5;

-- name: match/merge join
SET enable_hashjoin = off;
SET enable_nestloop = off;
SELECT count(*) FROM visits v JOIN members m ON m.id = v.member_id WHERE m.about IS NOT NULL;

-- name: match/large build side
SELECT count(*), sum(v.total)
FROM members m JOIN (SELECT member_id, sum(amount) AS total FROM visits GROUP BY 1) v ON v.member_id = m.id
WHERE m.id % 1 = 0;

-- name: match/expression key
SELECT count(*) FROM visits v JOIN members m ON m.id::text = v.member_id::text WHERE m.id % 1 = 0;

-- name: match/costly expression key
SELECT count(*) FROM visits v JOIN (SELECT md5(n::text) AS h FROM generate_series(1, 700) n) w ON w.h = md5(v.amount::text);
