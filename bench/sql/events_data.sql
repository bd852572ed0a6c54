-- The accounts, users and events of a software service.  Time ends with the
-- start of today, so that now() minus an interval selects rows.

SET LOCAL timezone = 'UTC';

CREATE FUNCTION days_ago(days int) RETURNS timestamptz LANGUAGE sql STABLE
RETURN timestamptz :today - days * interval '1 day';

CREATE FUNCTION user_uuid(n bigint) RETURNS uuid LANGUAGE sql IMMUTABLE
RETURN md5('u' || n::text)::uuid;

CREATE TABLE plans (
    id smallint PRIMARY KEY,
    name text NOT NULL,
    monthly_price numeric(10, 2)
);
INSERT INTO plans
VALUES (1, 'free', 0), (2, 'starter', 29), (3, 'pro', 99), (4, 'business', 499),
       (5, 'enterprise', 2500);

CREATE TABLE accounts (
    id bigint PRIMARY KEY,
    public_id uuid UNIQUE NOT NULL,
    slug varchar(64) UNIQUE NOT NULL,
    plan_id smallint NOT NULL REFERENCES plans,
    country text,
    industry text,
    is_internal boolean NOT NULL,
    created_at timestamptz NOT NULL,
    churned_at timestamptz
);
INSERT INTO accounts
SELECT n, md5('a' || n)::uuid, 'acct-' || n,
       width_bucket(pick(n, 1, 0, 99), ARRAY[0, 60, 80, 92, 97]),
       pick_from(n, 2, '{US,US,US,US,GB,DE,FR,IN,BR,JP,CA,AU,NULL}'),
       'industry-' || pick(n, 3, 0, 19), pick(n, 4, 1, 100) = 1,
       days_ago(pick(n, 5, 0, 999)),
       CASE pick(n, 6, 1, 10) WHEN 1 THEN days_ago(pick(n, 7, 0, 179)) END
FROM numbers(1, :accounts);

CREATE TABLE users (
    id uuid PRIMARY KEY,
    account_id bigint NOT NULL REFERENCES accounts,
    email text NOT NULL,
    external_id text NOT NULL,
    role text NOT NULL,
    created_at timestamptz NOT NULL,
    deleted_at timestamptz
);
INSERT INTO users
SELECT user_uuid(n), 1 + n % :accounts, 'User' || n || '@Example.com', 'ext_' || n,
       CASE pick(n, 8, 1, 20) WHEN 1 THEN 'admin' ELSE 'member' END,
       days_ago(pick(n, 9, 0, 699)),
       CASE pick(n, 10, 1, 50) WHEN 1 THEN days_ago(3) END
FROM numbers(1, :users);
CREATE INDEX ON users (account_id);
CREATE UNIQUE INDEX ON users (lower(email));

CREATE TABLE events (
    id bigint NOT NULL,
    occurred_at timestamptz NOT NULL,
    account_id bigint NOT NULL,
    user_id uuid,
    session_id text,
    event_type text NOT NULL,
    amount numeric(10, 2),
    payload jsonb
) PARTITION BY RANGE (occurred_at);

DO $$
DECLARE
    start timestamptz;
BEGIN
    FOR age IN REVERSE 12..0 LOOP
        start := date_trunc('month', days_ago(0)) - age * interval '1 month';
        EXECUTE format('CREATE TABLE events_m%s PARTITION OF events '
                       'FOR VALUES FROM (%L) TO (%L)',
                       age, start, start + interval '1 month');
    END LOOP;
END $$;

-- In the order of their time.  A tenth have no user, and some users are far
-- more active than others.
INSERT INTO events
SELECT n, days_ago(360) + (n - 1) * (interval '8640 hours' / :events),
       1 + who % :accounts,
       CASE WHEN pick(n, 12, 1, 10) > 1 THEN user_uuid(who) END,
       CASE WHEN pick(n, 13, 1, 20) > 1
            THEN 's_' || who || '_' || n * 12 / :events END,
       CASE WHEN kind < 60 THEN 'page_view' WHEN kind < 85 THEN 'click'
            WHEN kind < 95 THEN 'api_call' WHEN kind < 98 THEN 'export'
            ELSE 'purchase' END,
       CASE WHEN kind >= 98 THEN pick(n, 15, 0, 49999) / 100.0 END,
       CASE WHEN pick(n, 16, 1, 20) > 1
            THEN jsonb_build_object('campaign_id', pick(n, 17, 1, 2000),
                                    'path', '/p/' || pick(n, 18, 0, 499),
                                    'ms', pick(n, 19, 0, 2999)) END
FROM (SELECT n, pick(n, 11, 1, pick(n, 20, 1, :users)) AS who,
             pick(n, 14, 0, 99) AS kind
      FROM numbers(1, :events) OFFSET 0) AS draws;
ALTER TABLE events ADD PRIMARY KEY (id, occurred_at);
CREATE INDEX events_time_brin ON events USING brin (occurred_at);
CREATE INDEX events_account_time ON events (account_id, occurred_at);

CREATE TABLE campaigns (id int PRIMARY KEY, name text, channel text);
INSERT INTO campaigns
SELECT n, 'campaign ' || n,
       CASE pick(n, 21, 1, 50) WHEN 1 THEN 'podcast' ELSE 'search' END
FROM numbers(1, 2000);

CREATE TABLE dim_date (day date PRIMARY KEY, is_holiday boolean NOT NULL);
INSERT INTO dim_date SELECT days_ago(n::int), n % 36 = 5 FROM numbers(0, 400);

-- As a loading tool leaves it: every id is text.
CREATE TABLE crm_contacts (user_id text PRIMARY KEY, email text, stage text);
INSERT INTO crm_contacts
SELECT user_uuid(n), 'user' || n || '@example.com',
       CASE pick(n, 22, 1, 10) WHEN 1 THEN 'opportunity' ELSE 'lead' END
FROM numbers(1, :users)
WHERE n % 4 = 1;

CREATE TABLE support_tickets (
    id bigint PRIMARY KEY,
    account_id bigint NOT NULL,
    user_id uuid,
    severity int,
    opened_at timestamptz
);
INSERT INTO support_tickets
SELECT n, 1 + who % :accounts, user_uuid(who), pick(n, 24, 1, 10),
       days_ago(pick(n, 25, 0, 359))
FROM (SELECT n, pick(n, 23, 1, :users) AS who FROM numbers(1, :tickets)) AS draws;
CREATE INDEX ON support_tickets (account_id);
ALTER TABLE support_tickets ENABLE ROW LEVEL SECURITY;
CREATE POLICY tenant ON support_tickets
USING (account_id = ANY (current_setting('app.tenants')::bigint[]));

CREATE VIEW paying_accounts AS
SELECT a.*, p.name AS plan, p.monthly_price
FROM accounts a JOIN plans p ON p.id = a.plan_id
WHERE p.monthly_price > 0 AND a.churned_at IS NULL AND NOT a.is_internal;

CREATE VIEW stg_events AS
SELECT id AS event_id, occurred_at, occurred_at::date AS event_date, account_id,
       user_id, session_id, event_type, coalesce(amount, 0) AS amount,
       (payload->>'campaign_id')::int AS campaign_id, payload->>'path' AS path
FROM events;

CREATE MATERIALIZED VIEW mv_admin_activity WITH (autovacuum_enabled = off) AS
SELECT u.account_id, date_trunc('week', e.occurred_at) AS week, count(*) AS events
FROM events e JOIN users u ON u.id = e.user_id
WHERE u.role = 'admin'
GROUP BY 1, 2
WITH NO DATA;

CREATE TABLE fct_admin_daily (
    day date,
    account_id bigint,
    events bigint,
    PRIMARY KEY (day, account_id)
);
