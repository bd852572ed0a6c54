-- The value lists that the star and the snowflake have in common.

CREATE VIEW regions (regionkey, region) AS
VALUES (0, 'AFRICA'), (1, 'AMERICA'), (2, 'ASIA'), (3, 'EUROPE'),
       (4, 'MIDDLE EAST');

CREATE VIEW nations (nationkey, nation, regionkey) AS
VALUES (0, 'ALGERIA', 0), (1, 'ARGENTINA', 1), (2, 'BRAZIL', 1),
       (3, 'CANADA', 1), (4, 'EGYPT', 4), (5, 'ETHIOPIA', 0), (6, 'FRANCE', 3),
       (7, 'GERMANY', 3), (8, 'INDIA', 2), (9, 'INDONESIA', 2), (10, 'IRAN', 4),
       (11, 'IRAQ', 4), (12, 'JAPAN', 2), (13, 'JORDAN', 4), (14, 'KENYA', 0),
       (15, 'MOROCCO', 0), (16, 'MOZAMBIQUE', 0), (17, 'PERU', 1),
       (18, 'CHINA', 2), (19, 'ROMANIA', 3), (20, 'SAUDI ARABIA', 4),
       (21, 'VIETNAM', 2), (22, 'RUSSIA', 3), (23, 'UNITED KINGDOM', 3),
       (24, 'UNITED STATES', 1);

CREATE FUNCTION phone(n bigint, nationkey int) RETURNS text LANGUAGE sql STABLE
RETURN concat_ws('-', nationkey + 10, pick(n, 80, 100, 999),
                 pick(n, 81, 100, 999), pick(n, 82, 1000, 9999));

CREATE FUNCTION segment(n bigint) RETURNS text LANGUAGE sql IMMUTABLE
RETURN pick_from(n, 83, '{AUTOMOBILE,BUILDING,FURNITURE,MACHINERY,HOUSEHOLD}');

CREATE FUNCTION priority(n bigint) RETURNS text LANGUAGE sql IMMUTABLE
RETURN pick_from(n, 84, '{1-URGENT,2-HIGH,3-MEDIUM,4-NOT SPECIFIED,5-LOW}');

CREATE FUNCTION ship_mode(n bigint) RETURNS text LANGUAGE sql IMMUTABLE
RETURN pick_from(n, 85, '{REG AIR,AIR,RAIL,SHIP,TRUCK,MAIL,FOB}');

CREATE FUNCTION part_type(n bigint) RETURNS text LANGUAGE sql IMMUTABLE
RETURN pick_from(n, 86, '{STANDARD,SMALL,MEDIUM,LARGE,ECONOMY,PROMO}') || ' '
    || pick_from(n, 87, '{ANODIZED,BURNISHED,PLATED,POLISHED,BRUSHED}') || ' '
    || pick_from(n, 88, '{TIN,NICKEL,BRASS,STEEL,COPPER}');

CREATE FUNCTION container(n bigint) RETURNS text LANGUAGE sql IMMUTABLE
RETURN pick_from(n, 89, '{SM,LG,MED,JUMBO,WRAP}') || ' '
    || pick_from(n, 90, '{CASE,BOX,BAG,JAR,PKG,PACK,CAN,DRUM}');

-- One of 92 colours.  Queries name only two of them.
CREATE FUNCTION colour(n bigint, seed int) RETURNS text LANGUAGE sql IMMUTABLE
RETURN CASE pick(n, seed, 1, 92) WHEN 1 THEN 'green' WHEN 2 THEN 'forest'
            ELSE 'hue' || pick(n, seed, 1, 92)::text END;

CREATE FUNCTION price_in_cents(partkey int) RETURNS int LANGUAGE sql IMMUTABLE
RETURN 90000 + partkey / 10 % 20001 + 100 * (partkey % 1000);

-- Order keys use 8 of every 32 values.
CREATE FUNCTION order_key(n bigint) RETURNS int LANGUAGE sql IMMUTABLE
RETURN n / 8 * 32 + n % 8;

-- Every third customer places no order.
CREATE FUNCTION buyer(n bigint, customers int) RETURNS int LANGUAGE sql IMMUTABLE
RETURN 3 * pick(n, 91, 0, customers / 3 - 1) + pick(n, 92, 1, 2);

-- Days after 1992-01-01, up to 1998-08-02.
CREATE FUNCTION order_day(n bigint) RETURNS int LANGUAGE sql IMMUTABLE
RETURN pick(n, 93, 0, 2405);

-- One to seven lines for each order; "line" numbers them all.
CREATE VIEW order_lines AS
SELECT n, linenumber, n * 8 + linenumber AS line
FROM (SELECT n, generate_series(1, pick(n, 94, 1, 7)) AS linenumber
      FROM numbers(1, :orders)) AS lines;
