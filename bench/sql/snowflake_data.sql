-- The tables and distributions of TPC-H.

CREATE FUNCTION dollars(cents int) RETURNS numeric LANGUAGE sql IMMUTABLE
RETURN cents * 0.01;

-- Each part has four suppliers, numbered 0 to 3.
CREATE FUNCTION part_supplier(partkey int, nth int) RETURNS int
LANGUAGE sql IMMUTABLE
RETURN (partkey + partkey / :suppliers + nth * (:suppliers / 4)) % :suppliers + 1;

CREATE TABLE region (
    r_regionkey int PRIMARY KEY,
    r_name char(25) NOT NULL,
    r_comment varchar(152) NOT NULL
);
INSERT INTO region SELECT *, prose(regionkey, 1, 31, 115) FROM regions;

CREATE TABLE nation (
    n_nationkey int PRIMARY KEY,
    n_name char(25) NOT NULL,
    n_regionkey int NOT NULL,
    n_comment varchar(152) NOT NULL
);
INSERT INTO nation SELECT *, prose(nationkey, 2, 31, 114) FROM nations;

CREATE TABLE supplier (
    s_suppkey int PRIMARY KEY,
    s_name char(25) NOT NULL,
    s_address varchar(40) NOT NULL,
    s_nationkey int NOT NULL,
    s_phone char(15) NOT NULL,
    s_acctbal numeric(15, 2) NOT NULL,
    s_comment varchar(101) NOT NULL
);
INSERT INTO supplier
SELECT n, 'Supplier#' || to_char(n, 'FM000000000'), prose(n, 3, 10, 40),
       pick(n, 4, 0, 24), phone(n, pick(n, 4, 0, 24)),
       dollars(pick(n, 5, -99999, 999999)),
       CASE pick(n, 6, 1, 2000) WHEN 1 THEN 'Customer files Complaints'
            ELSE prose(n, 7, 25, 100) END
FROM numbers(1, :suppliers);

CREATE TABLE customer (
    c_custkey int PRIMARY KEY,
    c_name varchar(25) NOT NULL,
    c_address varchar(40) NOT NULL,
    c_nationkey int NOT NULL,
    c_phone char(15) NOT NULL,
    c_acctbal numeric(15, 2) NOT NULL,
    c_mktsegment char(10) NOT NULL,
    c_comment varchar(117) NOT NULL
);
INSERT INTO customer
SELECT n, 'Customer#' || to_char(n, 'FM000000000'), prose(n, 8, 10, 40),
       pick(n, 9, 0, 24), phone(n, pick(n, 9, 0, 24)),
       dollars(pick(n, 10, -99999, 999999)), segment(n), prose(n, 11, 29, 116)
FROM numbers(1, :customers);

CREATE TABLE part (
    p_partkey int PRIMARY KEY,
    p_name varchar(55) NOT NULL,
    p_mfgr char(25) NOT NULL,
    p_brand char(10) NOT NULL,
    p_type varchar(25) NOT NULL,
    p_size int NOT NULL,
    p_container char(10) NOT NULL,
    p_retailprice numeric(15, 2) NOT NULL,
    p_comment varchar(23) NOT NULL
);
INSERT INTO part
SELECT n, concat_ws(' ', colour(n, 12), colour(n, 13), colour(n, 14),
                    colour(n, 15), colour(n, 16)),
       'Manufacturer#' || pick(n, 17, 1, 5),
       'Brand#' || pick(n, 17, 1, 5) || pick(n, 18, 1, 5), part_type(n),
       pick(n, 19, 1, 50), container(n), dollars(price_in_cents(n::int)),
       prose(n, 20, 5, 22)
FROM numbers(1, :parts);

CREATE TABLE partsupp (
    ps_partkey int NOT NULL,
    ps_suppkey int NOT NULL,
    ps_availqty int NOT NULL,
    ps_supplycost numeric(15, 2) NOT NULL,
    ps_comment varchar(199) NOT NULL
);
INSERT INTO partsupp
SELECT n / 4, part_supplier(n::int / 4, n::int % 4), pick(n, 21, 1, 9999),
       dollars(pick(n, 22, 100, 100000)), prose(n, 23, 49, 198)
FROM numbers(4, 4 * :parts + 3);
ALTER TABLE partsupp ADD PRIMARY KEY (ps_partkey, ps_suppkey);

CREATE TABLE lineitem (
    l_orderkey int NOT NULL,
    l_partkey int NOT NULL,
    l_suppkey int NOT NULL,
    l_linenumber int NOT NULL,
    l_quantity numeric(15, 2) NOT NULL,
    l_extendedprice numeric(15, 2) NOT NULL,
    l_discount numeric(15, 2) NOT NULL,
    l_tax numeric(15, 2) NOT NULL,
    l_returnflag char(1) NOT NULL,
    l_linestatus char(1) NOT NULL,
    l_shipdate date NOT NULL,
    l_commitdate date NOT NULL,
    l_receiptdate date NOT NULL,
    l_shipinstruct char(25) NOT NULL,
    l_shipmode char(10) NOT NULL,
    l_comment varchar(44) NOT NULL
);
INSERT INTO lineitem
SELECT order_key(n), partkey, part_supplier(partkey, pick(line, 24, 0, 3)),
       linenumber, quantity, dollars(quantity * price_in_cents(partkey)),
       dollars(pick(line, 25, 0, 10)), dollars(pick(line, 26, 0, 8)),
       CASE WHEN ordered + to_ship + to_arrive > '1995-06-17' THEN 'N'
            ELSE pick_from(line, 27, '{R,A}') END,
       CASE WHEN ordered + to_ship > '1995-06-17' THEN 'O' ELSE 'F' END,
       ordered + to_ship, ordered + pick(line, 28, 30, 90),
       ordered + to_ship + to_arrive,
       pick_from(line, 29, '{DELIVER IN PERSON,COLLECT COD,NONE,TAKE BACK RETURN}'),
       ship_mode(line), prose(line, 30, 10, 43)
FROM (SELECT *, date '1992-01-01' + order_day(n) AS ordered,
             pick(line, 31, 1, 121) AS to_ship, pick(line, 32, 1, 30) AS to_arrive,
             pick(line, 33, 1, :parts) AS partkey, pick(line, 34, 1, 50) AS quantity
      FROM order_lines OFFSET 0) AS lines;
ALTER TABLE lineitem ADD PRIMARY KEY (l_orderkey, l_linenumber);

-- Without this, queries 17 and 20 scan lineitem once for each part.
CREATE INDEX ON lineitem (l_partkey, l_suppkey);

CREATE TABLE orders (
    o_orderkey int NOT NULL,
    o_custkey int NOT NULL,
    o_orderstatus char(1) NOT NULL,
    o_totalprice numeric(15, 2) NOT NULL,
    o_orderdate date NOT NULL,
    o_orderpriority char(15) NOT NULL,
    o_clerk char(15) NOT NULL,
    o_shippriority int NOT NULL,
    o_comment varchar(79) NOT NULL
);
INSERT INTO orders
SELECT l_orderkey, buyer(n, :customers), status, total,
       date '1992-01-01' + order_day(n), priority(n),
       'Clerk#' || lpad(pick(n, 35, 1, 1000)::text, 9, '0'), 0,
       CASE pick(n, 36, 1, 93) WHEN 1 THEN 'special handling requests attached'
            ELSE prose(n, 37, 19, 78) END
FROM (SELECT l_orderkey, l_orderkey / 32 * 8 + l_orderkey % 32 AS n,
             CASE WHEN every(l_linestatus = 'F') THEN 'F'
                  WHEN every(l_linestatus = 'O') THEN 'O' ELSE 'P' END AS status,
             sum(l_extendedprice) AS total
      FROM lineitem GROUP BY l_orderkey ORDER BY l_orderkey) AS totals;
ALTER TABLE orders ADD PRIMARY KEY (o_orderkey);
