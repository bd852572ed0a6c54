-- The tables and distributions of the Star Schema Benchmark.

CREATE TABLE dates (
    d_datekey int PRIMARY KEY,
    d_date char(18) NOT NULL,
    d_dayofweek char(9) NOT NULL,
    d_month char(9) NOT NULL,
    d_year int NOT NULL,
    d_yearmonthnum int NOT NULL,
    d_yearmonth char(7) NOT NULL,
    d_daynuminweek int NOT NULL,
    d_daynuminmonth int NOT NULL,
    d_daynuminyear int NOT NULL,
    d_monthnuminyear int NOT NULL,
    d_weeknuminyear int NOT NULL,
    d_sellingseason varchar(12) NOT NULL,
    d_lastdayinweekfl boolean NOT NULL,
    d_lastdayinmonthfl boolean NOT NULL,
    d_holidayfl boolean NOT NULL,
    d_weekdayfl boolean NOT NULL
);
INSERT INTO dates
SELECT to_char(d, 'YYYYMMDD')::int, to_char(d, 'FMMonth DD, YYYY'),
       to_char(d, 'Day'), to_char(d, 'Month'), extract(year FROM d),
       to_char(d, 'YYYYMM')::int, to_char(d, 'MonYYYY'), extract(dow FROM d) + 1,
       extract(day FROM d), extract(doy FROM d), extract(month FROM d),
       to_char(d, 'WW')::int,
       ('{Winter,Spring,Summer,Fall}'::text[])[extract(quarter FROM d)],
       extract(dow FROM d) = 6, extract(day FROM d + 1) = 1,
       to_char(d, 'MMDD') IN ('0101', '1224'), extract(isodow FROM d) < 6
FROM (SELECT date '1992-01-01' + n::int AS d FROM numbers(0, 2555)) AS days;

-- Ten cities in each nation.
CREATE VIEW cities AS
SELECT nationkey * 10 + n AS citykey, rpad(nation, 9) || n AS city,
       nationkey, nation, region
FROM nations JOIN regions USING (regionkey), numbers(0, 9);

CREATE TABLE customer (
    c_custkey int PRIMARY KEY,
    c_name varchar(25) NOT NULL,
    c_address varchar(25) NOT NULL,
    c_city char(10) NOT NULL,
    c_nation char(15) NOT NULL,
    c_region char(12) NOT NULL,
    c_phone char(15) NOT NULL,
    c_mktsegment char(10) NOT NULL
);
INSERT INTO customer
SELECT n, 'Customer#' || to_char(n, 'FM000000000'), prose(n, 1, 6, 24),
       city, nation, region, phone(n, nationkey), segment(n)
FROM numbers(1, :customers) JOIN cities ON citykey = pick(n, 2, 0, 249)
ORDER BY n;

CREATE TABLE supplier (
    s_suppkey int PRIMARY KEY,
    s_name char(25) NOT NULL,
    s_address varchar(25) NOT NULL,
    s_city char(10) NOT NULL,
    s_nation char(15) NOT NULL,
    s_region char(12) NOT NULL,
    s_phone char(15) NOT NULL
);
INSERT INTO supplier
SELECT n, 'Supplier#' || to_char(n, 'FM000000000'), prose(n, 3, 6, 24),
       city, nation, region, phone(n, nationkey)
FROM numbers(1, :suppliers) JOIN cities ON citykey = pick(n, 4, 0, 249)
ORDER BY n;

-- Five makers, each with five categories of forty brands.
CREATE TABLE part (
    p_partkey int PRIMARY KEY,
    p_name varchar(22) NOT NULL,
    p_mfgr char(6) NOT NULL,
    p_category char(7) NOT NULL,
    p_brand1 char(9) NOT NULL,
    p_color varchar(11) NOT NULL,
    p_type varchar(25) NOT NULL,
    p_size int NOT NULL,
    p_container char(10) NOT NULL
);
INSERT INTO part
SELECT n, colour(n, 5) || ' ' || colour(n, 6), maker, maker || category,
       maker || category || pick(n, 7, 1, 40), colour(n, 8), part_type(n),
       pick(n, 9, 1, 50), container(n)
FROM (SELECT n, 'MFGR#' || pick(n, 10, 1, 5) AS maker,
             pick(n, 11, 1, 5) AS category
      FROM numbers(1, :parts)) AS parts;

CREATE TABLE lineorder (
    lo_orderkey int NOT NULL,
    lo_linenumber int NOT NULL,
    lo_custkey int NOT NULL,
    lo_partkey int NOT NULL,
    lo_suppkey int NOT NULL,
    lo_orderdate int NOT NULL,
    lo_orderpriority char(15) NOT NULL,
    lo_shippriority char(1) NOT NULL,
    lo_quantity int NOT NULL,
    lo_extendedprice int NOT NULL,
    lo_ordtotalprice int NOT NULL,
    lo_discount int NOT NULL,
    lo_revenue int NOT NULL,
    lo_supplycost int NOT NULL,
    lo_tax int NOT NULL,
    lo_commitdate int NOT NULL,
    lo_shipmode char(10) NOT NULL
) :partitioning;

-- Equal ranges of the days on which orders are placed.
DO $$
DECLARE
    length interval := :partition_length;
    first timestamp;
BEGIN
    FOR first IN SELECT generate_series(timestamp '1992-01-01', '1998-08-02', length) LOOP
        EXECUTE format(
            'CREATE TABLE lineorder_%1$s PARTITION OF lineorder FOR VALUES FROM (%1$s) TO (%2$s)',
            to_char(first, 'YYYYMMDD'), to_char(first + length, 'YYYYMMDD'));
    END LOOP;
END
$$;

INSERT INTO lineorder
SELECT order_key(n), linenumber, buyer(n, :customers), partkey,
       pick(line, 12, 1, :suppliers), datekeys[1 + day], priority(n), '0',
       quantity, quantity * price_in_cents(partkey),
       pick(n, 13, 100000, 50000000), discount,
       quantity * price_in_cents(partkey) / 100 * (100 - discount),
       price_in_cents(partkey) * 6 / 10, pick(line, 14, 0, 8),
       datekeys[1 + day + pick(line, 15, 30, 90)], ship_mode(line)
FROM (SELECT *, order_day(n) AS day, pick(line, 16, 1, :parts) AS partkey,
             pick(line, 17, 1, 50) AS quantity, pick(line, 18, 0, 10) AS discount
      FROM order_lines OFFSET 0) AS lines,
     (SELECT (SELECT array_agg(d_datekey ORDER BY d_datekey) FROM dates))
         AS calendar (datekeys)
:fact_order;
ALTER TABLE lineorder ADD PRIMARY KEY (:fact_key);
