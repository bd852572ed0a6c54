-- An analyst's questions about sales, returns and stock.

-- name: q01
-- The brands of some makers in each November.
SELECT d_year, i_brand, sum(ss_paid) AS revenue
FROM store_sales
    JOIN calendar ON d_key = ss_date
    JOIN item ON i_key = ss_item
WHERE i_maker BETWEEN 120 AND 139 AND d_month = 11
GROUP BY d_year, i_brand
ORDER BY d_year, revenue DESC, i_brand
LIMIT 100;

-- name: q02
-- What one demographic group paid in a year, outside of e-mail promotions.
SELECT i_code, avg(ss_quantity), avg(ss_list_price), avg(ss_price)
FROM store_sales
    JOIN demographics ON de_key = ss_demographics
    JOIN calendar ON d_key = ss_date
    JOIN item ON i_key = ss_item
    JOIN promotion ON p_key = ss_promotion
WHERE de_gender = 'F' AND de_marital_status = 'married' AND de_education = 'master'
  AND NOT p_email AND d_year = 2000
GROUP BY i_code
ORDER BY i_code
LIMIT 100;

-- name: q03
-- A buyer's brands, as sold to customers from other states than the store's.
SELECT i_brand, sum(ss_paid) AS revenue
FROM store_sales
    JOIN calendar ON d_key = ss_date
    JOIN item ON i_key = ss_item
    JOIN customer ON c_key = ss_customer
    JOIN address ON a_key = c_address
    JOIN store ON s_key = ss_store
WHERE i_buyer = 8 AND d_year = 1999 AND d_month = 12 AND a_state <> s_state
GROUP BY i_brand
ORDER BY revenue DESC, i_brand
LIMIT 100;

-- name: q04
-- How long after the sale a quarter's returns came, by store.
SELECT s_name, count(*) FILTER (WHERE sr_date - ss_date <= 30) AS first_month,
       count(*) FILTER (WHERE sr_date - ss_date > 30) AS later
FROM store_sales
    JOIN store_returns ON sr_item = ss_item AND sr_ticket = ss_ticket
    JOIN calendar ON d_key = sr_date
    JOIN store ON s_key = ss_store
WHERE d_year = 2001 AND d_quarter = 3
GROUP BY s_name
ORDER BY s_name;

-- name: q05
-- Items that were bought in a store, returned, and ordered from the catalog.
SELECT i_code, s_name, sum(ss_profit), sum(sr_loss), sum(cs_profit)
FROM store_sales
    JOIN store_returns ON sr_item = ss_item AND sr_ticket = ss_ticket
                      AND sr_customer = ss_customer
    JOIN catalog_sales ON cs_item = sr_item AND cs_customer = sr_customer
    JOIN calendar sold ON sold.d_key = ss_date
    JOIN calendar returned ON returned.d_key = sr_date
    JOIN calendar ordered ON ordered.d_key = cs_date
    JOIN store ON s_key = ss_store
    JOIN item ON i_key = ss_item
WHERE sold.d_year = 2000 AND sold.d_month = 4
  AND returned.d_year = 2000 AND returned.d_month BETWEEN 4 AND 7
  AND ordered.d_year IN (2000, 2001, 2002)
GROUP BY i_code, s_name
ORDER BY i_code, s_name
LIMIT 100;

-- name: q06
-- Catalog returns that the customer also bought on the web, by category.
SELECT i_category, count(*), sum(cs_paid), sum(cr_refund), sum(ws_paid)
FROM catalog_sales
    JOIN catalog_returns ON cr_item = cs_item AND cr_order = cs_order
    JOIN web_sales ON ws_item = cr_item AND ws_customer = cr_customer
    JOIN calendar ON d_key = cs_date
    JOIN item ON i_key = cs_item
WHERE d_year = 1999 AND d_quarter = 1
GROUP BY i_category
ORDER BY i_category;

-- name: q07
-- Who shopped both in a store and in another channel.
SELECT de_gender, de_marital_status, de_education, count(*)
FROM customer
    JOIN address ON a_key = c_address
    JOIN demographics ON de_key = c_demographics
WHERE a_state IN ('KY', 'OH')
  AND EXISTS (SELECT FROM store_sales JOIN calendar ON d_key = ss_date
              WHERE ss_customer = c_key AND d_year = 2002 AND d_quarter = 1)
  AND (EXISTS (SELECT FROM web_sales JOIN calendar ON d_key = ws_date
               WHERE ws_customer = c_key AND d_year = 2002 AND d_quarter = 1)
       OR EXISTS (SELECT FROM catalog_sales JOIN calendar ON d_key = cs_date
                  WHERE cs_customer = c_key AND d_year = 2002 AND d_quarter = 1))
GROUP BY de_gender, de_marital_status, de_education
ORDER BY de_gender, de_marital_status, de_education;

-- name: q08
-- Who shopped in a store and in no other channel.
SELECT de_credit, de_education, count(*)
FROM customer
    JOIN address ON a_key = c_address
    JOIN demographics ON de_key = c_demographics
WHERE a_state IN ('GA', 'TN', 'VA')
  AND EXISTS (SELECT FROM store_sales JOIN calendar ON d_key = ss_date
              WHERE ss_customer = c_key AND d_year = 2001 AND d_quarter = 2)
  AND NOT EXISTS (SELECT FROM web_sales JOIN calendar ON d_key = ws_date
                  WHERE ws_customer = c_key AND d_year = 2001 AND d_quarter = 2)
  AND NOT EXISTS (SELECT FROM catalog_sales JOIN calendar ON d_key = cs_date
                  WHERE cs_customer = c_key AND d_year = 2001 AND d_quarter = 2)
GROUP BY de_credit, de_education
ORDER BY de_credit, de_education;

-- name: q09
-- Discounts far above the item's average for the quarter.
SELECT count(*), sum(cs_discount)
FROM catalog_sales
    JOIN item ON i_key = cs_item
    JOIN calendar ON d_key = cs_date
WHERE i_maker BETWEEN 970 AND 979 AND d_date BETWEEN '2000-01-01' AND '2000-03-31'
  AND cs_discount > (SELECT 1.5 * avg(cs_discount)
                     FROM catalog_sales JOIN calendar ON d_key = cs_date
                     WHERE cs_item = i_key
                       AND d_date BETWEEN '2000-01-01' AND '2000-03-31');

-- name: q10
-- The best customers of a year, counting only what they kept.
SELECT c_code, count(*), sum(ss_paid) AS paid
FROM store_sales
    LEFT JOIN store_returns ON sr_item = ss_item AND sr_ticket = ss_ticket
    JOIN calendar ON d_key = ss_date
    JOIN customer ON c_key = ss_customer
WHERE sr_ticket IS NULL AND d_year = 2000 AND c_preferred
GROUP BY c_code
ORDER BY paid DESC, c_code
LIMIT 100;

-- name: q11
-- Catalog sales net of refunds, before and after a change of prices.
SELECT w_name, i_code,
       sum(cs_paid - coalesce(cr_refund, 0)) FILTER (WHERE d_date < '2000-03-11'),
       sum(cs_paid - coalesce(cr_refund, 0)) FILTER (WHERE d_date >= '2000-03-11')
FROM catalog_sales
    LEFT JOIN catalog_returns ON cr_item = cs_item AND cr_order = cs_order
    JOIN warehouse ON w_key = cs_warehouse
    JOIN item ON i_key = cs_item
    JOIN calendar ON d_key = cs_date
WHERE i_price BETWEEN 5 AND 10 AND d_date BETWEEN '2000-02-10' AND '2000-04-10'
GROUP BY w_name, i_code
ORDER BY w_name, i_code
LIMIT 100;

-- name: q12
-- A category's makers in one month and region, over all channels.
SELECT i_maker, sum(paid) AS revenue
FROM (SELECT ss_date AS sold, ss_item AS item, ss_address AS address, ss_paid AS paid
      FROM store_sales
      UNION ALL SELECT cs_date, cs_item, cs_address, cs_paid FROM catalog_sales
      UNION ALL SELECT ws_date, ws_item, ws_address, ws_paid FROM web_sales) AS sales
    JOIN calendar ON d_key = sold
    JOIN item ON i_key = item
    JOIN address ON a_key = address
WHERE i_category = 'Electronics' AND d_year = 1998 AND d_month = 5
  AND a_state IN ('TX', 'OK', 'AR')
GROUP BY i_maker
ORDER BY revenue DESC, i_maker
LIMIT 100;

-- name: q13
-- Customers whose refunds are well above the average of their store.
WITH refunds AS (
    SELECT sr_customer, sr_store, sum(sr_refund) AS total
    FROM store_returns JOIN calendar ON d_key = sr_date
    WHERE d_year = 2000
    GROUP BY sr_customer, sr_store)
SELECT c_code, s_name, total
FROM refunds
    JOIN (SELECT sr_store, avg(total) AS usual FROM refunds GROUP BY sr_store) AS stores
        USING (sr_store)
    JOIN store ON s_key = sr_store
    JOIN customer ON c_key = sr_customer
WHERE total > 2 * usual AND s_state = 'TN'
ORDER BY c_code, s_name
LIMIT 100;

-- name: q14
-- Each item's share of its class's revenue on the web.
SELECT i_category, i_class, i_code, sum(ws_paid) AS revenue,
       100 * sum(ws_paid) / sum(sum(ws_paid)) OVER (PARTITION BY i_class) AS share
FROM web_sales
    JOIN item ON i_key = ws_item
    JOIN calendar ON d_key = ws_date
WHERE i_category IN ('Books', 'Garden', 'Toys')
  AND d_date BETWEEN '1999-02-22' AND '1999-03-24'
GROUP BY i_category, i_class, i_code
ORDER BY i_category, i_class, i_code
LIMIT 100;

-- name: q15
-- The months in which a store's sales of a class strayed most from their average.
SELECT *
FROM (SELECT i_class, s_name, d_month, sum(ss_paid) AS revenue,
             avg(sum(ss_paid)) OVER (PARTITION BY i_class, s_name) AS usual
      FROM store_sales
          JOIN item ON i_key = ss_item
          JOIN calendar ON d_key = ss_date
          JOIN store ON s_key = ss_store
      WHERE d_year = 1999 AND i_category IN ('Music', 'Sports')
      GROUP BY i_class, s_name, d_month) AS months
ORDER BY abs(revenue - usual) DESC, i_class, s_name, d_month
LIMIT 100;

-- name: q16
-- Average stock over a year, rolled up by category and class.
SELECT i_category, i_class, avg(inv_quantity)
FROM inventory
    JOIN calendar ON d_key = inv_date
    JOIN item ON i_key = inv_item
WHERE d_year = 2001
GROUP BY ROLLUP (i_category, i_class)
ORDER BY i_category, i_class;

-- name: q17
-- Catalog orders of big spenders that exceeded the week's stock.
SELECT i_category, w_name, count(*)
FROM catalog_sales
    JOIN calendar sold ON sold.d_key = cs_date
    JOIN inventory ON inv_item = cs_item AND inv_warehouse = cs_warehouse
    JOIN calendar counted ON counted.d_key = inv_date AND counted.d_week = sold.d_week
    JOIN warehouse ON w_key = inv_warehouse
    JOIN item ON i_key = cs_item
    JOIN household ON h_key = cs_household
WHERE sold.d_year = 1999 AND sold.d_quarter = 3 AND h_spending = 'top'
  AND inv_quantity < cs_quantity
GROUP BY i_category, w_name
ORDER BY i_category, w_name;

-- name: q18
-- Large weekend tickets of households that live away from the store's city.
SELECT c_code, a_city, ss_ticket, paid
FROM (SELECT ss_ticket, ss_customer, s_city, sum(ss_paid) AS paid
      FROM store_sales
          JOIN calendar ON d_key = ss_date
          JOIN store ON s_key = ss_store
          JOIN household ON h_key = ss_household
      WHERE d_year IN (1999, 2000, 2001) AND d_weekday IN ('Saturday', 'Sunday')
        AND s_state = 'GA' AND (h_dependants = 4 OR h_vehicles = 3)
      GROUP BY ss_ticket, ss_customer, s_city) AS tickets
    JOIN customer ON c_key = ss_customer
    JOIN address ON a_key = c_address
WHERE a_city <> s_city
ORDER BY paid DESC, ss_ticket
LIMIT 100;
