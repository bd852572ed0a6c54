-- What the update brings, and the changelog's steps, on what was stored before.
CREATE INDEX keys_filter ON keys USING bloomfilter (k) WHERE added;

DO $$
BEGIN
    ASSERT (SELECT pg_column_compression(f) IS NOT NULL FROM stored WHERE name = 'compressed');
    ASSERT (SELECT bool_and((bloom_info(f)).kind = 'bloom') FROM stored);
    ASSERT (SELECT bool_and(bloom_shrink(f, 0.05) @> ALL (ARRAY(SELECT k FROM keys WHERE added))) FROM stored);
    ASSERT (SELECT (f | ribbon_agg(-1, 1e-6) | bloom_index_filter('keys_filter')) @> ALL (ARRAY[-1, 1])
            FROM stored WHERE name = 'self-sized' GROUP BY f);
END $$;

ALTER TABLE stored ALTER f SET STORAGE EXTERNAL;
UPDATE stored SET f = f::bytea;

DO $$
BEGIN
    ASSERT (SELECT bool_and(pg_column_compression(s.f) IS NULL AND s.f = b.f) FROM stored s JOIN built b USING (name));
END $$;
