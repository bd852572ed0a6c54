-- What BI tools, ORMs and dbt ask of an event warehouse.  Leading SET lines are
-- settings of the sessions.  Of several statements the first is timed, not
-- counting a PREPARE; the rest read what it wrote and clean up.

-- name: q01
-- A dashboard's tile: a star join through a view, over the whole history.
SELECT date_trunc('month', e.occurred_at) AS month, count(*), sum(e.amount)
FROM events e JOIN paying_accounts a ON a.id = e.account_id
WHERE a.plan = 'enterprise'
GROUP BY 1 ORDER BY 1;

-- name: q02
-- The last 30 days, by run-time pruning and BRIN, on a uuid key.
SELECT e.event_type, count(*)
FROM events e JOIN users u ON u.id = e.user_id
WHERE u.role = 'admin' AND e.occurred_at >= now() - interval '30 days'
GROUP BY 1 ORDER BY 1;

-- name: q03
-- A BI tool's left joins, which WHERE makes inner.
SELECT a.country, count(*), sum(e.amount)
FROM events e
    LEFT JOIN users u ON u.id = e.user_id
    LEFT JOIN accounts a ON a.id = e.account_id
    LEFT JOIN plans p ON p.id = a.plan_id
WHERE u.role = 'admin' AND p.name IN ('pro', 'business')
GROUP BY 1 ORDER BY 1;

-- name: q04
-- IN with a subquery.
SELECT event_type, count(*)
FROM events
WHERE user_id IN (SELECT id FROM users
                  WHERE created_at >= now() - interval '30 days')
GROUP BY 1 ORDER BY 1;

-- name: q05
-- An ORM's EXISTS: new users who did more than view pages.
SELECT count(*)
FROM users u
WHERE u.created_at >= now() - interval '14 days'
  AND EXISTS (SELECT 1 FROM events e
              WHERE e.user_id = u.id AND e.event_type <> 'page_view');

-- name: q06
-- A prepared statement with an array parameter and a generic plan.
SET plan_cache_mode = force_generic_plan;
PREPARE q06(text[], timestamptz) AS
SELECT e.event_type, count(*)
FROM events e JOIN users u ON u.id = e.user_id
WHERE u.role = ANY ($1) AND e.occurred_at >= $2
GROUP BY 1 ORDER BY 1;
EXECUTE q06('{admin}', now() - interval '180 days');
DEALLOCATE q06;

-- name: q07
-- A date dimension, joined on a cast.
SELECT d.day, count(*)
FROM events e JOIN dim_date d ON d.day = e.occurred_at::date
WHERE d.is_holiday
GROUP BY 1 ORDER BY 1;

-- name: q08
-- A date dimension, joined on date_trunc.
SELECT d.day, count(*)
FROM events e JOIN dim_date d ON d.day = date_trunc('day', e.occurred_at)
WHERE d.is_holiday
GROUP BY 1 ORDER BY 1;

-- name: q09
-- A staging view, whose key looks like a column but comes out of jsonb.
SELECT c.name, count(*)
FROM stg_events e JOIN campaigns c ON c.id = e.campaign_id
WHERE c.channel = 'podcast'
GROUP BY 1 ORDER BY 1;

-- name: q10
-- A table with text ids, and so a cast on the side of the events.
SELECT e.event_type, count(*)
FROM events e JOIN crm_contacts c ON c.user_id = e.user_id::text
WHERE c.stage = 'opportunity'
GROUP BY 1 ORDER BY 1;

-- name: q11
-- CTEs that are used twice, and so are materialized.
WITH ev AS (SELECT * FROM stg_events
            WHERE occurred_at >= now() - interval '120 days'),
     admins AS (SELECT * FROM users WHERE role = 'admin'),
     views AS (SELECT a.account_id, count(*) AS n
               FROM ev JOIN admins a ON a.id = ev.user_id
               WHERE event_type = 'page_view' GROUP BY 1),
     clicks AS (SELECT a.account_id, count(*) AS n
                FROM ev JOIN admins a ON a.id = ev.user_id
                WHERE event_type = 'click' GROUP BY 1)
SELECT count(*), sum(views.n), sum(clicks.n)
FROM views LEFT JOIN clicks USING (account_id);

-- name: q12
-- Each user's latest event, joined on the window's partition key.
WITH ranked AS (
    SELECT user_id, event_type,
           row_number() OVER (PARTITION BY user_id ORDER BY occurred_at DESC) AS rn
    FROM events)
SELECT r.event_type, count(*)
FROM ranked r JOIN users u ON u.id = r.user_id
WHERE r.rn = 1 AND u.role = 'admin'
GROUP BY 1 ORDER BY 1;

-- name: q13
-- An aggregate for each user, left-joined to some of the users.
WITH activity AS (SELECT user_id, count(*) AS n, max(occurred_at) AS last_seen
                  FROM events GROUP BY 1)
SELECT count(*), sum(coalesce(a.n, 0)), max(a.last_seen)
FROM users u LEFT JOIN activity a ON a.user_id = u.id
WHERE u.role = 'admin';

-- name: q14
-- A table with row security.  The predefined role is subject to the policy,
-- and saves creating one that would outlive the database.
SET app.tenants = '{1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20}';
SET role = pg_read_all_data;
SELECT e.event_type, count(*)
FROM events e
WHERE e.user_id IN (SELECT user_id FROM support_tickets)
GROUP BY 1 ORDER BY 1;

-- name: q15
-- A model that is built as a table.
CREATE TABLE tmp_q15 AS
SELECT e.id, e.occurred_at, e.event_type, u.email
FROM events e JOIN users u ON u.id = e.user_id
WHERE u.role = 'admin';
SELECT count(*), sum(hashtext(t::text)) FROM tmp_q15 t;
DROP TABLE tmp_q15;

-- name: q16
-- A model that is built incrementally.
INSERT INTO fct_admin_daily
SELECT e.occurred_at::date, u.account_id, count(*)
FROM events e JOIN users u ON u.id = e.user_id
WHERE u.role = 'admin'
  AND e.occurred_at > (SELECT coalesce(max(day), current_date - 90)
                       FROM fct_admin_daily)
GROUP BY 1, 2
ON CONFLICT (day, account_id) DO UPDATE SET events = excluded.events;
SELECT count(*), sum(hashtext(t::text)) FROM fct_admin_daily t;
TRUNCATE fct_admin_daily;

-- name: q17
-- A materialized view.  EXPLAIN shows no plan for this statement.
REFRESH MATERIALIZED VIEW mv_admin_activity;
SELECT count(*), sum(hashtext(t::text)) FROM mv_admin_activity t;

-- name: q18
-- A roll-up in which nearly every row matches.
SELECT p.name, a.country, count(*)
FROM events e
    JOIN accounts a ON a.id = e.account_id
    JOIN plans p ON p.id = a.plan_id
WHERE NOT a.is_internal
GROUP BY 1, 2 ORDER BY 1, 2;

-- name: q19
-- An anti join: admins with no event in 90 days.
SELECT count(*)
FROM users u
WHERE u.role = 'admin'
  AND NOT EXISTS (SELECT 1 FROM events e
                  WHERE e.user_id = u.id
                    AND e.occurred_at >= now() - interval '90 days');

-- name: q20
-- A funnel: a self join on a text key.
SELECT count(DISTINCT v.session_id)
FROM events p
    JOIN events v ON v.session_id = p.session_id AND v.occurred_at < p.occurred_at
WHERE p.event_type = 'purchase' AND v.event_type = 'page_view'
  AND p.occurred_at >= now() - interval '60 days'
  AND v.occurred_at >= now() - interval '90 days';
