-- Describes every object of the extension, without its OID.
SELECT extversion FROM pg_extension WHERE extname = 'bloomfilter';

SELECT pg_describe_object(classid, objid, 0), obj_description(objid, classid::regclass::name),
       (SELECT CASE WHEN prokind = 'a' THEN (SELECT (aggtransfn, aggfinalfn, aggcombinefn, aggtransspace)::text
                                             FROM pg_aggregate WHERE aggfnoid = objid)
                    ELSE pg_get_functiondef(oid) END || coalesce(proacl::text, '')
        FROM pg_proc WHERE (tableoid, oid) = (classid, objid)),
       (SELECT (typinput, typoutput, typreceive, typsend, typstorage, typcategory, typispreferred)
        FROM pg_type WHERE (tableoid, oid) = (classid, objid)),
       (SELECT (oprcode, oprcom::regoperator, oprnegate::regoperator, oprrest, oprjoin)
        FROM pg_operator WHERE (tableoid, oid) = (classid, objid)),
       (SELECT (pg_get_viewdef(oid), relacl) FROM pg_class WHERE (tableoid, oid) = (classid, objid)),
       ARRAY(SELECT amopopr::regoperator::text FROM pg_amop
             WHERE classid = 'pg_opfamily'::regclass AND amopfamily = objid ORDER BY 1)
FROM pg_depend
WHERE deptype = 'e' AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'bloomfilter')
ORDER BY 1;
