-- name: untimed
-- The extension's operators, and its functions that SQL can call, on which no
-- temporary view depends.  An operator or an aggregate stands for the functions
-- behind it, and a cast is known by its function.  The volatile functions
-- administer join filters, and are not worth timing.  Those for untyped parts,
-- and for old views, are other names of functions that are timed.
WITH used AS (
    SELECT refclassid AS classid, refobjid AS objid
    FROM pg_depend
        JOIN pg_rewrite ON classid = 'pg_rewrite'::regclass AND objid = pg_rewrite.oid
        JOIN pg_class ON pg_class.oid = ev_class
    WHERE relnamespace = pg_my_temp_schema())
SELECT pg_describe_object(classid, objid, 0)
FROM (SELECT classid, objid
      FROM pg_depend
      WHERE deptype = 'e'
        AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'bloomfilter')
        AND classid IN ('pg_proc'::regclass, 'pg_operator'::regclass)
      EXCEPT
      SELECT 'pg_proc'::regclass, oid
      FROM pg_proc WHERE 'internal'::regtype = ANY (proargtypes) OR provolatile = 'v'
         OR 'bloom_untyped'::regtype IN (prorettype, provariadic)
         OR 'bloom_untyped'::regtype = ANY (proargtypes) OR proname = 'bloom_info_1_0'
      EXCEPT
      SELECT classid, objid FROM used
      EXCEPT
      SELECT refclassid, refobjid
      FROM used JOIN pg_depend USING (classid, objid) WHERE deptype = 'n') AS untimed
ORDER BY 1;

-- name: type
-- A type's input, output and send functions, then those of its operator classes.
WITH support AS (
    SELECT amproclefttype, amname, amprocnum, amproc::text
    FROM pg_amproc
        JOIN pg_opfamily ON pg_opfamily.oid = amprocfamily
        JOIN pg_am ON pg_am.oid = opfmethod)
SELECT typinput::text, typoutput::text, typsend::text,
       min(amproc) FILTER (WHERE amname = 'btree' AND amprocnum = 1),
       min(amproc) FILTER (WHERE amname = 'hash' AND amprocnum = 1),
       min(amproc) FILTER (WHERE amname = 'hash' AND amprocnum = 2)
FROM pg_type JOIN support ON amproclefttype = pg_type.oid
WHERE pg_type.oid = %s::regtype
GROUP BY 1, 2, 3;
