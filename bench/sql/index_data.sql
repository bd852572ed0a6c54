-- Keys of 20 bytes, in no order.
CREATE FUNCTION reference(n bigint) RETURNS text IMMUTABLE PARALLEL SAFE
RETURN 'ref-' || lpad(to_hex(hashint8extended(n, 0)), 16, '0');

CREATE TABLE keys AS SELECT reference(n) FROM generate_series(1, :keys) n;
CREATE TABLE absent AS SELECT reference(-n) FROM generate_series(1, :keys / 3) n;

CREATE TABLE with_btree AS TABLE keys;
CREATE INDEX btree ON with_btree (reference);

CREATE TABLE with_built AS TABLE keys;
CREATE INDEX built ON with_built USING bloomfilter (reference) WITH (rate = 0.001);

CREATE TABLE with_grown (reference text);
CREATE INDEX grown ON with_grown USING bloomfilter (reference) WITH (rate = 0.001);
INSERT INTO with_grown TABLE keys;

DO $$
DECLARE
    name text;
BEGIN
    FOREACH name IN ARRAY '{orders,bare_orders}'::text[] LOOP
        EXECUTE format('CREATE TABLE %s (part int, reference text) PARTITION BY LIST (part)', name);
        FOR part IN 0..99 LOOP
            EXECUTE format('CREATE TABLE %1$s_%2$s PARTITION OF %1$s FOR VALUES IN (%2$s)', name, part);
        END LOOP;
        EXECUTE format('INSERT INTO %s SELECT n %% 100, reference(n) FROM generate_series(1, :keys) n', name);
    END LOOP;
END
$$;
CREATE INDEX ON orders USING bloomfilter (reference) WITH (rate = 0.001);
