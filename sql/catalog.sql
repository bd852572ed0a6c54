-- Every SQL object has its labels and its comment.

-- The view's row type is left out: it is a member only from PostgreSQL 17 on.
CREATE TEMP VIEW members AS
SELECT classid, objid, pg_describe_object(classid, objid, 0) AS name
FROM pg_depend
WHERE deptype = 'e' AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'bloomfilter')
  AND (classid, objid) <> ('pg_type'::regclass, 'bloom_join_stats'::regtype);
CREATE TEMP VIEW functions AS
SELECT p.*, p.oid::regprocedure::text AS name FROM pg_proc p JOIN members ON (classid, objid) = (p.tableoid, p.oid);

-- Array types are members from PostgreSQL 17 on, and have no comments.
SELECT name AS lacks_a_comment FROM members
WHERE obj_description(objid, classid::regclass::name) IS NULL AND name NOT LIKE 'type %[]';

-- Few depend on any state: the estimator, the switch, the join statistics, the
-- index's functions, and those that convert text for a client.
-- Nothing is written in SQL, where names would depend on the search path.
SELECT name AS exception, provolatile, proparallel, proleakproof, prosecdef
FROM functions
WHERE (provolatile, proparallel, proleakproof, prosecdef) <> ('i', 's', false, false) OR proconfig IS NOT NULL
   OR proacl IS NOT NULL OR prolang NOT IN (SELECT oid FROM pg_language WHERE lanname IN ('c', 'internal'));

-- What users call.
\pset format unaligned
SELECT proname || '(' || pg_get_function_arguments(oid) || ')' AS function, prorettype::regtype AS result,
       CASE WHEN prokind = 'a' THEN 'aggregate' WHEN proisstrict THEN 'strict' ELSE 'takes NULL' END AS kind,
       prosupport
FROM functions WHERE proargnames IS NOT NULL OR pronargs = 0 ORDER BY name COLLATE "C";

-- The rest are strict, but for those that start or finish an aggregate, or make a key.
SELECT name AS takes_null FROM functions
WHERE proargnames IS NULL AND pronargs > 0 AND NOT proisstrict ORDER BY name COLLATE "C";
\pset format aligned

-- Every aggregate can run in parts and in a window.
SELECT name AS exception FROM functions JOIN pg_aggregate ON aggfnoid = oid
WHERE aggcombinefn = 0 OR aggfinalmodify <> 'r' OR aggtransspace = 0
   OR (aggtranstype = 'internal'::regtype AND (aggserialfn = 0 OR aggdeserialfn = 0));

SELECT o.oid::regoperator AS operator, o.oprcode::regproc AS function, c.oprname AS commutator, n.oprname AS negator,
       o.oprrest, o.oprjoin, o.oprcanhash AND o.oprcanmerge AS joins
FROM pg_operator o JOIN members ON (classid, objid) = (o.tableoid, o.oid)
     LEFT JOIN pg_operator c ON c.oid = o.oprcom AND (c.oprleft, c.oprright, c.oprcom) = (o.oprright, o.oprleft, o.oid)
     LEFT JOIN pg_operator n ON n.oid = o.oprnegate AND n.oprnegate = o.oid
ORDER BY o.oprname, name COLLATE "C";

SELECT opcname, amname, opcdefault, amvalidate(c.oid)
FROM pg_opclass c JOIN members ON (classid, objid) = (c.tableoid, c.oid) JOIN pg_am a ON a.oid = opcmethod
ORDER BY 1, 2;

SELECT typname, typstorage, typcategory, typispreferred, typreceive, typsend
FROM pg_type t JOIN members ON (classid, objid) = (t.tableoid, t.oid) WHERE typelem = 0 ORDER BY 1;

SELECT name, castcontext, castmethod
FROM pg_cast c JOIN members ON (classid, objid) = (c.tableoid, c.oid) ORDER BY name COLLATE "C";
