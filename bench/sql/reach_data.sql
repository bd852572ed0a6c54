-- Two million visits of 200,000 members.  One member in a hundred is flagged.
CREATE TABLE members AS
SELECT n::int AS id, pick(n, 1, 1, 100) = 1 AS is_flagged,
       prose(n, 2, 20, 60) AS about
FROM numbers(1, :members);
ALTER TABLE members ADD PRIMARY KEY (id);

-- One visit in a hundred has a refund, and most refunds are for other visits.
CREATE TABLE visits AS
SELECT n AS id, pick(n, 3, 1, :members) AS member_id,
       pick(n, 4, 1, 100 * :refunds) AS ticket, pick(n, 5, 1, 1000) AS amount,
       'T-' || pick(n, 4, 1, 100 * :refunds) AS code,
       timestamp '2025-01-01' + n * interval '10 s' AS at
FROM numbers(1, :visits);

CREATE TABLE refunds AS
SELECT (100 * n)::int AS ticket, (100 * n % 7)::int AS desk,
       'T-' || 100 * n AS code, pick(n, 6, 1, 1000) AS amount
FROM numbers(1, :refunds);
ALTER TABLE refunds ADD PRIMARY KEY (ticket);
CREATE INDEX ON refunds (code);

CREATE TABLE watched AS
SELECT (n * :members / 200)::int AS member_id, n::int - 1 AS slot
FROM numbers(1, 200);
