-- A retailer with stores, a catalog and a web shop, in the shape of TPC-DS.
-- Day 0 is 1900-01-01, and sales run from day 35794, which is 1998-01-01, to
-- the end of 2002.

CREATE FUNCTION dollars(cents int) RETURNS numeric(7, 2) LANGUAGE sql IMMUTABLE
RETURN cents * 0.01;

-- A foreign key of a fact, which is unknown three times in a hundred.
CREATE FUNCTION mostly(n bigint, seed int, key int) RETURNS int
LANGUAGE sql IMMUTABLE
RETURN CASE WHEN pick(n, seed, 1, 100) > 3 THEN key END;

CREATE TABLE calendar AS
SELECT n::int AS d_key, day AS d_date, extract(year FROM day)::int AS d_year,
       extract(quarter FROM day)::int AS d_quarter,
       extract(month FROM day)::int AS d_month,
       extract(day FROM day)::int AS d_day, n::int / 7 AS d_week,
       to_char(day, 'FMDay') AS d_weekday, pick(n, 1, 1, 40) = 1 AS d_holiday
FROM (SELECT n, date '1900-01-01' + n::int AS day FROM numbers(0, 73048)) AS days;
ALTER TABLE calendar ADD PRIMARY KEY (d_key);

CREATE TABLE item AS
SELECT n::int AS i_key, 'SKU' || to_char(n, 'FM00000000') AS i_code,
       prose(n, 2, 20, 200) AS i_description,
       dollars(pick(n, 3, 100, 9999))::numeric(7, 2) AS i_price,
       pick_from(n, 4, '{Books,Clothing,Electronics,Garden,Grocery,Health,Home,Music,Sports,Toys}')
           AS i_category,
       'class ' || pick(n, 4, 1, 100) AS i_class,
       'brand ' || pick(n, 4, 1, 700) AS i_brand,
       pick(n, 5, 1, 1000) AS i_maker, pick(n, 6, 1, 100) AS i_buyer,
       pick_from(n, 7, '{black,blue,brown,green,grey,navy,olive,orange,pink,red,white,yellow}')
           AS i_colour
FROM numbers(1, :items);
ALTER TABLE item ADD PRIMARY KEY (i_key);

-- Every combination of its attributes.
CREATE TABLE demographics AS
SELECT n + 1 AS de_key, (ARRAY['F', 'M'])[1 + n % 2] AS de_gender,
       (ARRAY['single', 'married', 'divorced', 'widowed', 'unknown'])[1 + n / 2 % 5]
           AS de_marital_status,
       (ARRAY['primary', 'secondary', 'vocational', 'bachelor', 'master', 'doctor',
              'unknown'])[1 + n / 10 % 7] AS de_education,
       500 * (1 + n / 70 % 20) AS de_budget,
       (ARRAY['good', 'fair', 'poor', 'unknown'])[1 + n / 1400 % 4] AS de_credit,
       n / 5600 % 7 AS de_dependants, n / 39200 % 7 AS de_employed,
       n / 274400 % 7 AS de_students
FROM (SELECT n::int FROM numbers(0, :demographics - 1)) AS combinations;
ALTER TABLE demographics ADD PRIMARY KEY (de_key);

CREATE TABLE household AS
SELECT n + 1 AS h_key, 1 + n % 20 AS h_income_band,
       (ARRAY['minimal', 'low', 'medium', 'high', 'top', 'unknown'])[1 + n / 20 % 6]
           AS h_spending,
       n / 120 % 10 AS h_dependants, n / 1200 AS h_vehicles
FROM generate_series(0, 7199) AS n;
ALTER TABLE household ADD PRIMARY KEY (h_key);

CREATE TABLE address AS
SELECT n::int AS a_key, prose(n, 8, 15, 50) AS a_street,
       'city ' || pick(n, 9, 1, pick(n, 10, 1, 700)) AS a_city,
       'county ' || pick(n, 11, 1, 1800) AS a_county,
       pick_from(n, 12, '{TX,TX,TX,GA,GA,VA,KY,MO,KS,IL,NC,IA,TN,NE,IN,OH,MN,MI,MS,OK,AR,WI,CA,NY,FL}')
           AS a_state,
       to_char(pick(n, 13, 600, 99999), 'FM00000') AS a_zip
FROM numbers(1, :addresses);
ALTER TABLE address ADD PRIMARY KEY (a_key);

CREATE TABLE customer AS
SELECT n::int AS c_key, 'C' || to_char(n, 'FM000000000') AS c_code,
       mostly(n, 14, pick(n, 15, 1, :demographics)) AS c_demographics,
       mostly(n, 16, pick(n, 17, 1, 7200)) AS c_household,
       pick(n, 18, 1, :addresses) AS c_address, prose(n, 19, 10, 30) AS c_name,
       pick(n, 20, 1, 2) = 1 AS c_preferred, pick(n, 21, 1925, 1984) AS c_birth_year,
       'customer' || n || '@example.com' AS c_email
FROM numbers(1, :customers);
ALTER TABLE customer ADD PRIMARY KEY (c_key);

CREATE TABLE store AS
SELECT n::int AS s_key, 'store ' || n AS s_name, 'city ' || 1 + n % 4 AS s_city,
       (ARRAY['TN', 'GA', 'KY'])[1 + n % 3] AS s_state,
       pick(n, 22, 200, 300) AS s_employees
FROM numbers(1, 12);
ALTER TABLE store ADD PRIMARY KEY (s_key);

CREATE TABLE warehouse AS
SELECT n::int AS w_key, 'warehouse ' || n AS w_name FROM numbers(1, 5);
ALTER TABLE warehouse ADD PRIMARY KEY (w_key);

CREATE TABLE promotion AS
SELECT n::int AS p_key, 'promotion ' || n AS p_name, pick(n, 23, 1, 10) = 1 AS p_email,
       pick(n, 24, 1, 10) = 1 AS p_tv, pick(n, 25, 1, 2) = 1 AS p_mail
FROM numbers(1, 300);
ALTER TABLE promotion ADD PRIMARY KEY (p_key);

-- The lines of a channel's orders, whose items differ within an order.  The
-- customer and the items follow from the basket, and a tenth of the orders have
-- the basket of the store's ticket with their number: these are repeat buys.
CREATE FUNCTION lines(channel int, orders int, size int)
RETURNS TABLE (line bigint, sale bigint, number int, item int, customer int,
               quantity int, cost int, list int, price int)
LANGUAGE sql IMMUTABLE AS $$
    SELECT line, sale, number,
           1 + (pick(basket, 26, 1, :items) + nth * (:items / 12)
                + pick(basket * 12 + nth, 27, 1, :items / 12)) % :items,
           mostly(line, 28, pick(basket, 29, 1, :customers)), pick(line, 30, 1, 100),
           cost, cost * markup / 100, cost * markup * pick(line, 31, 20, 100) / 10000
    FROM (SELECT n * 3 + channel AS line, n / size * 3 + channel AS sale,
                 (n / size)::int AS number, (n % size)::int AS nth,
                 n / size * 3 + CASE pick(n / size, 32, 1, 10) WHEN 1 THEN 0
                                     ELSE channel END AS basket,
                 pick(n * 3 + channel, 33, 100, 10000) AS cost,
                 pick(n * 3 + channel, 34, 100, 200) AS markup
          FROM numbers(size, (orders + 1) * size - 1) OFFSET 0) AS draws
    OFFSET 0
$$;

CREATE TABLE store_sales (
    ss_date int, ss_item int, ss_ticket int, ss_customer int, ss_demographics int,
    ss_household int, ss_address int, ss_store int, ss_promotion int,
    ss_quantity int, ss_cost numeric(7, 2), ss_list_price numeric(7, 2),
    ss_price numeric(7, 2), ss_discount numeric(7, 2), ss_paid numeric(7, 2),
    ss_profit numeric(7, 2)
);
INSERT INTO store_sales
SELECT mostly(line, 35, 35794 + pick(sale, 36, 0, 1825)), item, number, customer,
       mostly(line, 37, pick(sale, 38, 1, :demographics)),
       mostly(line, 39, pick(sale, 40, 1, 7200)),
       mostly(line, 41, pick(sale, 42, 1, :addresses)),
       mostly(line, 43, pick(sale, 44, 1, 12)), mostly(line, 45, pick(line, 46, 1, 300)),
       quantity, dollars(cost), dollars(list), dollars(price),
       dollars(quantity * (list - price)), dollars(quantity * price),
       dollars(quantity * (price - cost))
FROM lines(0, :tickets, 12);
ALTER TABLE store_sales ADD PRIMARY KEY (ss_item, ss_ticket);

-- Only this channel's sales are in the order of their dates.
CREATE TABLE catalog_sales (
    cs_date int, cs_ship_date int, cs_item int, cs_order int, cs_customer int,
    cs_demographics int, cs_household int, cs_address int, cs_warehouse int,
    cs_promotion int, cs_quantity int, cs_cost numeric(7, 2),
    cs_list_price numeric(7, 2), cs_price numeric(7, 2), cs_discount numeric(7, 2),
    cs_paid numeric(7, 2), cs_profit numeric(7, 2)
);
INSERT INTO catalog_sales
SELECT mostly(line, 35, day), mostly(line, 47, day + pick(line, 48, 2, 90)),
       item, number, customer, mostly(line, 37, pick(sale, 38, 1, :demographics)),
       mostly(line, 39, pick(sale, 40, 1, 7200)),
       mostly(line, 41, pick(sale, 42, 1, :addresses)),
       mostly(line, 43, pick(line, 44, 1, 5)), mostly(line, 45, pick(line, 46, 1, 300)),
       quantity, dollars(cost), dollars(list), dollars(price),
       dollars(quantity * (list - price)), dollars(quantity * price),
       dollars(quantity * (price - cost))
FROM (SELECT *, 35794 + ((number - 1) * 1826::bigint / :catalog_orders)::int AS day
      FROM lines(1, :catalog_orders, 9)) AS dated;
ALTER TABLE catalog_sales ADD PRIMARY KEY (cs_item, cs_order);

CREATE TABLE web_sales (
    ws_date int, ws_ship_date int, ws_item int, ws_order int, ws_customer int,
    ws_demographics int, ws_household int, ws_address int, ws_warehouse int,
    ws_promotion int, ws_quantity int, ws_cost numeric(7, 2),
    ws_list_price numeric(7, 2), ws_price numeric(7, 2), ws_discount numeric(7, 2),
    ws_paid numeric(7, 2), ws_profit numeric(7, 2)
);
INSERT INTO web_sales
SELECT mostly(line, 35, day), mostly(line, 47, day + pick(line, 48, 1, 120)),
       item, number, customer, mostly(line, 37, pick(sale, 38, 1, :demographics)),
       mostly(line, 39, pick(sale, 40, 1, 7200)),
       mostly(line, 41, pick(sale, 42, 1, :addresses)),
       mostly(line, 43, pick(line, 44, 1, 5)), mostly(line, 45, pick(line, 46, 1, 300)),
       quantity, dollars(cost), dollars(list), dollars(price),
       dollars(quantity * (list - price)), dollars(quantity * price),
       dollars(quantity * (price - cost))
FROM (SELECT *, 35794 + pick(sale, 36, 0, 1825) AS day
      FROM lines(2, :web_orders, 12)) AS dated;
ALTER TABLE web_sales ADD PRIMARY KEY (ws_item, ws_order);

-- A tenth of each channel's lines come back, whole or in part.
CREATE TABLE store_returns AS
SELECT ss_date + pick(n, 50, 1, 90) AS sr_date, ss_item AS sr_item,
       ss_ticket AS sr_ticket, ss_customer AS sr_customer, ss_store AS sr_store,
       mostly(n, 51, pick(n, 52, 1, 35)) AS sr_reason,
       pick(n, 53, 1, ss_quantity) AS sr_quantity,
       (pick(n, 53, 1, ss_quantity) * ss_price)::numeric(7, 2) AS sr_refund,
       dollars(pick(n, 54, 50, 99999))::numeric(7, 2) AS sr_loss
FROM store_sales, LATERAL (SELECT ss_ticket::bigint * :items + ss_item AS n) AS line
WHERE pick(n, 49, 1, 10) = 1;
ALTER TABLE store_returns ADD PRIMARY KEY (sr_item, sr_ticket);

CREATE TABLE catalog_returns AS
SELECT cs_ship_date + pick(n, 50, 1, 90) AS cr_date, cs_item AS cr_item,
       cs_order AS cr_order, cs_customer AS cr_customer, cs_address AS cr_address,
       mostly(n, 51, pick(n, 52, 1, 35)) AS cr_reason,
       pick(n, 53, 1, cs_quantity) AS cr_quantity,
       (pick(n, 53, 1, cs_quantity) * cs_price)::numeric(7, 2) AS cr_refund,
       dollars(pick(n, 54, 50, 99999))::numeric(7, 2) AS cr_loss
FROM catalog_sales, LATERAL (SELECT cs_order::bigint * :items + cs_item AS n) AS line
WHERE pick(n, 55, 1, 10) = 1;
ALTER TABLE catalog_returns ADD PRIMARY KEY (cr_item, cr_order);

CREATE TABLE web_returns AS
SELECT ws_ship_date + pick(n, 50, 1, 90) AS wr_date, ws_item AS wr_item,
       ws_order AS wr_order, ws_customer AS wr_customer, ws_address AS wr_address,
       mostly(n, 51, pick(n, 52, 1, 35)) AS wr_reason,
       pick(n, 53, 1, ws_quantity) AS wr_quantity,
       (pick(n, 53, 1, ws_quantity) * ws_price)::numeric(7, 2) AS wr_refund,
       dollars(pick(n, 54, 50, 99999))::numeric(7, 2) AS wr_loss
FROM web_sales, LATERAL (SELECT ws_order::bigint * :items + ws_item AS n) AS line
WHERE pick(n, 56, 1, 10) = 1;
ALTER TABLE web_returns ADD PRIMARY KEY (wr_item, wr_order);

-- Every sixth item is counted in each warehouse once a week.
CREATE TABLE inventory AS
SELECT 35794 + 7 * (n / 5 / (:items / 6)) AS inv_date,
       6 * (1 + n / 5 % (:items / 6)) AS inv_item, 1 + n % 5 AS inv_warehouse,
       mostly(n, 57, pick(n, 58, 0, 1000)) AS inv_quantity
FROM (SELECT n::int FROM numbers(0, 261 * 5 * (:items / 6) - 1)) AS counts;
ALTER TABLE inventory ADD PRIMARY KEY (inv_date, inv_item, inv_warehouse);
