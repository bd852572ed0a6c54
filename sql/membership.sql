-- The membership operators, and their effect on PostgreSQL's own.

CREATE TEMP TABLE t AS
SELECT bloom_agg(i, 1e-9) AS f, counting_bloom_agg(i, 1e-9) AS c FROM generate_series(1, 100) i;

\pset null NULL
SELECT k, f @> k AS contains, k <@ f AS contained, bloom_contains(f, k) AS function,
       bloom_contains(key => k, f => f) AS named, c @> k AS counting, k <@ c AS counting_contained
FROM t, unnest('{1,100,0,101,NULL}'::int[]) k;

SELECT NULL::bloomfilter @> 1 AS plain, 1 <@ NULL::counting_bloomfilter AS counting,
       bloom_contains(NULL, 1) AS untyped;

SELECT keys, f @> ANY (keys) AS any, f @> ALL (keys) AS all,
       c @> ANY (keys) AS counting_any, c @> ALL (keys) AS counting_all
FROM t, (VALUES ('{1,2}'::int8[]), ('{0,1}'), ('{0,-1}'), ('{1,NULL}'), ('{0,NULL}'), ('{}'), (NULL)) v(keys);

SELECT 5 <@ ANY (ARRAY[bloom_empty(), f]) AS any_filter, 5 <@ ALL (ARRAY[bloom_empty(), f]) AS all_filters FROM t;
SELECT bloom_agg('b') @> ANY ('{a,b}') AS untyped_array;

-- A filter without keys has no class yet.
SELECT f @> 1 OR f @> 'a' OR f @> now() OR f @> (1, 2) AS found
FROM (VALUES (bloom_empty()), (bloom_empty(10, 0.1)), (bloom_classic(1, 1)),
             ((SELECT bloom_agg(1, 10, 0.1) WHERE false)), ((SELECT bloom_agg(NULL::int)))) v(f);

-- A filter as a literal.
SELECT f AS literal FROM t \gset
SELECT :'literal'::bloomfilter @> 7 AS cast, bloom_contains(:'literal', 7) AS untyped;

-- A pre-filtered join has the rows of the plain one.
CREATE TEMP TABLE customers AS SELECT id, id % 50 = 0 AS vip FROM generate_series(1, 2000) id;
CREATE TEMP TABLE sales AS SELECT (i % 2000 + 1)::int8 AS customer_id FROM generate_series(1, 10000) i;
SELECT count(*) FROM sales s JOIN customers c ON c.id = s.customer_id
WHERE c.vip AND s.customer_id <@ (SELECT bloom_agg(id) FROM customers WHERE vip);

-- The functions can fill a generated column, an index and a constraint.
CREATE TEMP TABLE posts (
  tags text[],
  f bloomfilter GENERATED ALWAYS AS (bloom_add_all(bloom_empty(1e-6), tags)) STORED,
  CHECK (f @> ALL (tags)));
CREATE INDEX ON posts (bloom_cardinality(f)) WHERE f @> 'b';
INSERT INTO posts VALUES ('{a,b}'), ('{b,c}'), ('{}'), (NULL);
SELECT tags FROM posts WHERE f @> 'a';

-- With an untyped operand, stock operators still resolve as they did.
CREATE DOMAIN pg_temp.document AS jsonb;
SELECT ARRAY[1, 2] @> '{1}' AND '{1}' <@ ARRAY[1, 2] AND '{1,2}' @> ARRAY[1] AND ARRAY[1] <@ '{1,2}' AS arrays,
       jsonb '[1]' @> '1' AND '1' <@ jsonb '[1]' AND '[1]' @> jsonb '1' AND jsonb '1' <@ '[1]' AS jsonb,
       '[1]'::pg_temp.document @> '1' AND '[1]' @> '1'::pg_temp.document AS domain,
       int4range(1, 9) @> '[2,3)' AND '[1,9)' @> int4range(2, 3) AND int4range(2, 3) <@ '[1,9)' AND
       int4range(1, 9) @> 2 AND int4multirange(int4range(1, 9)) @> '{[2,3)}' AS ranges,
       box '(0,0),(3,3)' @> '(1,1),(2,2)' AND '(0,0),(3,3)' @> box '(1,1),(2,2)' AS boxes,
       'a & b' @> 'a'::tsquery AS tsquery;
SELECT '1' | 2 AS int_or, 3 & '1' AS int_and, B'10' | '01' AS bit_or, '11'::varbit & '01' AS varbit_and,
       inet '10.1.2.3' & '255.0.0.0' AS inet_and, jsonb '{"a": 1}' - 'a' AS jsonb_minus,
       'a' = 'a' AND 'a' <> 'b' AND 'a' < 'b' AND '\x00'::bytea < '\x01' AS comparisons;
