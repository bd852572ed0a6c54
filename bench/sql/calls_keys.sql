-- Calls that take keys.  Each is named for the kinds that have it, and followed
-- by its baseline.  The baselines compare each key with itself or hash an array
-- of them, and copy a filter wherever the call returns a new one.

-- name: any/agg(key)
SELECT count(f) FROM (SELECT :agg(k) AS f FROM keys GROUP BY grp) AS groups;
SELECT count(f) FROM (SELECT count(k = k) AS f FROM keys GROUP BY grp) AS groups;

-- name: any/agg(key,rate)
SELECT count(f) FROM (SELECT :agg(k, 0.001) AS f FROM keys GROUP BY grp) AS groups;
SELECT count(f) FROM (SELECT count(k = k) AS f FROM keys GROUP BY grp) AS groups;

-- name: fixed/agg(key,capacity,rate)
SELECT count(f) FROM (SELECT :agg(k, :size, 0.01) AS f FROM keys GROUP BY grp) AS groups;
SELECT count(f) FROM (SELECT count(k = k) AS f FROM keys GROUP BY grp) AS groups;

-- name: any/filter@>key
SELECT count((SELECT f FROM :kind LIMIT 1) @> k) FROM probes;
SELECT count(k = k) FROM probes;

-- name: any/key<@filter
SELECT count(k <@ (SELECT f FROM :kind LIMIT 1)) FROM probes;
SELECT count(k = k) FROM probes;

-- name: any/bloom_contains
SELECT count(bloom_contains((SELECT f FROM :kind LIMIT 1), k)) FROM probes;
SELECT count(k = k) FROM probes;

-- name: any/each-filter@>key
SELECT count(f @> k) FROM :kind;
SELECT count(get_byte(bytes, 0)), count(k = k) FROM :kind;

-- name: any/bloom_add
SELECT count(bloom_add(f, k)) FROM :kind;
SELECT count(set_byte(bytes, 0, 0)), count(k = k) FROM :kind;

-- name: fixed/bloom_add_all
SELECT count(bloom_add_all(:empty(:size, 0.01), ks)) FROM arrays;
SELECT count(hash_array(ks)) FROM arrays;

-- name: counting/bloom_remove
SELECT count(bloom_remove(f, k)) FROM :kind;
SELECT count(set_byte(bytes, 0, 0)), count(k = k) FROM :kind;

-- name: counting/bloom_remove_all
SELECT count(bloom_remove_all(:kind, ks)) FROM arrays;
SELECT count(hash_array(ks)) FROM arrays;

-- name: counting/bloom_count
SELECT count(bloom_count((SELECT f FROM :kind LIMIT 1), k)) FROM probes;
SELECT count(k = k) FROM probes;

-- name: plain/bloom_key
SELECT count(bloom_key(k, 1)) FROM probes;
SELECT count(ROW(k, 1)) FROM probes;
