-- Events in the order of their time, which ends with 2026.  A tenth have no
-- user, and some users are far more active than others.

CREATE TABLE users AS
SELECT md5('user ' || n)::uuid AS user_id, n AS user_number,
       'user' || n || '@example.com' AS email,
       CASE pick(n, 1, 1, 20) WHEN 1 THEN 'admin' ELSE 'member' END AS role
FROM numbers(1, :users);
ALTER TABLE users ADD PRIMARY KEY (user_id), ADD UNIQUE (user_number);

CREATE TABLE events AS
SELECT n AS id,
       timestamptz '2027-01-01 00:00Z'
           - interval '8640 hours' * (1 - n::float8 / :events) AS occurred_at,
       md5('user ' || who)::uuid AS user_id, who AS user_number,
       's_' || who || '_' || n / 250000 AS session_id,
       pick_from(n, 2, '{page_view,page_view,page_view,click,api_call,export}')
           AS event_type,
       jsonb_build_object('path', '/p/' || pick(n, 3, 1, 500),
                          'ms', pick(n, 4, 1, 3000)) AS payload
FROM (SELECT n, CASE WHEN pick(n, 5, 1, 10) > 1
                     THEN pick(n, 6, 1, pick(n, 7, 1, :users))::bigint END AS who
      FROM numbers(1, :events) OFFSET 0) AS draws;
CREATE INDEX ON events USING brin (occurred_at);
