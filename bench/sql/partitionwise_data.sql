-- The same keys twice, in 32 hash partitions each.

CREATE TABLE left_keys (k bigint) PARTITION BY HASH (k);
CREATE TABLE right_keys (k bigint) PARTITION BY HASH (k);
DO $$
DECLARE
    parent text;
BEGIN
    FOREACH parent IN ARRAY '{left_keys,right_keys}'::text[] LOOP
        FOR i IN 0 .. 31 LOOP
            EXECUTE format('CREATE TABLE %1$s_%2$s PARTITION OF %1$s FOR VALUES'
                           ' WITH (MODULUS 32, REMAINDER %2$s)', parent, i);
        END LOOP;
    END LOOP;
END
$$;
INSERT INTO left_keys SELECT hashint8extended(n, 0) FROM numbers(1, :keys);
INSERT INTO right_keys TABLE left_keys;
