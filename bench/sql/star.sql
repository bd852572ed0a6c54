-- The thirteen queries of the Star Schema Benchmark, each with the share of the
-- fact table that it selects.

-- name: q1.1
-- 1.9%
SELECT sum(lo_extendedprice * lo_discount) AS revenue
FROM lineorder
    JOIN dates ON d_datekey = lo_orderdate
WHERE d_year = 1993
  AND lo_discount BETWEEN 1 AND 3
  AND lo_quantity < 25;

-- name: q1.2
-- 0.065%
SELECT sum(lo_extendedprice * lo_discount) AS revenue
FROM lineorder
    JOIN dates ON d_datekey = lo_orderdate
WHERE d_yearmonthnum = 199401
  AND lo_discount BETWEEN 4 AND 6
  AND lo_quantity BETWEEN 26 AND 35;

-- name: q1.3
-- 0.015%
SELECT sum(lo_extendedprice * lo_discount) AS revenue
FROM lineorder
    JOIN dates ON d_datekey = lo_orderdate
WHERE d_weeknuminyear = 6 AND d_year = 1994
  AND lo_discount BETWEEN 5 AND 7
  AND lo_quantity BETWEEN 26 AND 35;

-- name: q2.1
-- 0.8%
SELECT sum(lo_revenue), d_year, p_brand1
FROM lineorder
    JOIN dates ON d_datekey = lo_orderdate
    JOIN part ON p_partkey = lo_partkey
    JOIN supplier ON s_suppkey = lo_suppkey
WHERE p_category = 'MFGR#12'
  AND s_region = 'AMERICA'
GROUP BY d_year, p_brand1
ORDER BY d_year, p_brand1;

-- name: q2.2
-- 0.16%
SELECT sum(lo_revenue), d_year, p_brand1
FROM lineorder
    JOIN dates ON d_datekey = lo_orderdate
    JOIN part ON p_partkey = lo_partkey
    JOIN supplier ON s_suppkey = lo_suppkey
WHERE p_brand1 BETWEEN 'MFGR#2221' AND 'MFGR#2228'
  AND s_region = 'ASIA'
GROUP BY d_year, p_brand1
ORDER BY d_year, p_brand1;

-- name: q2.3
-- 0.02%
SELECT sum(lo_revenue), d_year, p_brand1
FROM lineorder
    JOIN dates ON d_datekey = lo_orderdate
    JOIN part ON p_partkey = lo_partkey
    JOIN supplier ON s_suppkey = lo_suppkey
WHERE p_brand1 = 'MFGR#2239'
  AND s_region = 'EUROPE'
GROUP BY d_year, p_brand1
ORDER BY d_year, p_brand1;

-- name: q3.1
-- 3.4%
SELECT c_nation, s_nation, d_year, sum(lo_revenue) AS revenue
FROM lineorder
    JOIN customer ON c_custkey = lo_custkey
    JOIN supplier ON s_suppkey = lo_suppkey
    JOIN dates ON d_datekey = lo_orderdate
WHERE c_region = 'ASIA'
  AND s_region = 'ASIA'
  AND d_year BETWEEN 1992 AND 1997
GROUP BY c_nation, s_nation, d_year
ORDER BY d_year, revenue DESC;

-- name: q3.2
-- 0.14%
SELECT c_city, s_city, d_year, sum(lo_revenue) AS revenue
FROM lineorder
    JOIN customer ON c_custkey = lo_custkey
    JOIN supplier ON s_suppkey = lo_suppkey
    JOIN dates ON d_datekey = lo_orderdate
WHERE c_nation = 'UNITED STATES'
  AND s_nation = 'UNITED STATES'
  AND d_year BETWEEN 1992 AND 1997
GROUP BY c_city, s_city, d_year
ORDER BY d_year, revenue DESC;

-- name: q3.3
-- 0.0055%
SELECT c_city, s_city, d_year, sum(lo_revenue) AS revenue
FROM lineorder
    JOIN customer ON c_custkey = lo_custkey
    JOIN supplier ON s_suppkey = lo_suppkey
    JOIN dates ON d_datekey = lo_orderdate
WHERE (c_city = 'UNITED KI1' OR c_city = 'UNITED KI5')
  AND (s_city = 'UNITED KI1' OR s_city = 'UNITED KI5')
  AND d_year BETWEEN 1992 AND 1997
GROUP BY c_city, s_city, d_year
ORDER BY d_year, revenue DESC;

-- name: q3.4
-- 0.000076%
SELECT c_city, s_city, d_year, sum(lo_revenue) AS revenue
FROM lineorder
    JOIN customer ON c_custkey = lo_custkey
    JOIN supplier ON s_suppkey = lo_suppkey
    JOIN dates ON d_datekey = lo_orderdate
WHERE (c_city = 'UNITED KI1' OR c_city = 'UNITED KI5')
  AND (s_city = 'UNITED KI1' OR s_city = 'UNITED KI5')
  AND d_yearmonth = 'Dec1997'
GROUP BY c_city, s_city, d_year
ORDER BY d_year, revenue DESC;

-- name: q4.1
-- 1.6%
SELECT d_year, c_nation, sum(lo_revenue - lo_supplycost) AS profit
FROM lineorder
    JOIN dates ON d_datekey = lo_orderdate
    JOIN customer ON c_custkey = lo_custkey
    JOIN supplier ON s_suppkey = lo_suppkey
    JOIN part ON p_partkey = lo_partkey
WHERE c_region = 'AMERICA'
  AND s_region = 'AMERICA'
  AND (p_mfgr = 'MFGR#1' OR p_mfgr = 'MFGR#2')
GROUP BY d_year, c_nation
ORDER BY d_year, c_nation;

-- name: q4.2
-- 0.46%
SELECT d_year, s_nation, p_category, sum(lo_revenue - lo_supplycost) AS profit
FROM lineorder
    JOIN dates ON d_datekey = lo_orderdate
    JOIN customer ON c_custkey = lo_custkey
    JOIN supplier ON s_suppkey = lo_suppkey
    JOIN part ON p_partkey = lo_partkey
WHERE c_region = 'AMERICA'
  AND s_region = 'AMERICA'
  AND (d_year = 1997 OR d_year = 1998)
  AND (p_mfgr = 'MFGR#1' OR p_mfgr = 'MFGR#2')
GROUP BY d_year, s_nation, p_category
ORDER BY d_year, s_nation, p_category;

-- name: q4.3
-- 0.0091%
SELECT d_year, s_city, p_brand1, sum(lo_revenue - lo_supplycost) AS profit
FROM lineorder
    JOIN dates ON d_datekey = lo_orderdate
    JOIN customer ON c_custkey = lo_custkey
    JOIN supplier ON s_suppkey = lo_suppkey
    JOIN part ON p_partkey = lo_partkey
WHERE c_region = 'AMERICA'
  AND s_nation = 'UNITED STATES'
  AND (d_year = 1997 OR d_year = 1998)
  AND p_category = 'MFGR#14'
GROUP BY d_year, s_city, p_brand1
ORDER BY d_year, s_city, p_brand1;
