-- What a user of release 1.0.0 might have stored.
CREATE EXTENSION bloomfilter VERSION '1.0.0';

-- Odd keys go in, so that even ones show the false positives.
CREATE TABLE keys AS SELECT i AS k, i % 2 = 1 AS added FROM generate_series(1, 20000) i;
ANALYZE keys;

CREATE VIEW built AS
SELECT v.* FROM (SELECT array_agg(k) AS ks, bloom_agg(k) AS f, counting_bloom_agg(k) AS c FROM keys WHERE added) s,
LATERAL (VALUES
    ('self-sized', f, c),
    ('fixed', bloom_add_all(bloom_empty(1e4, 0.001), ks), bloom_add_all(counting_bloom_empty(1e4, 0.1), ks || ks)),
    ('compressed', bloom_add_all(bloom_empty(1e6, 0.01), ks), NULL),
    ('classic', bloom_add_all(bloom_classic(96000, 7), ks), NULL),
    ('grown', bloom_add_all(bloom_add_all(bloom_add(bloom_empty(), 1), ks[:100]), ks), NULL),
    ('united', bloom_add_all(bloom_empty(), ks[:5000]) | bloom_add_all(bloom_empty(), ks[5001:]), c | c),
    ('cast', c::bloomfilter & c::bloomfilter, NULL)) v (name, f, c);
CREATE TABLE stored AS TABLE built;
CREATE INDEX stored_hash ON stored USING hash (f);

CREATE TABLE empty AS
SELECT bloom_agg(k) AS growing, bloom_agg(k, 0.1) AS shapeless, counting_bloom_agg(k) AS counting FROM keys WHERE false;

CREATE TABLE posts (
    tags text[],
    f bloomfilter GENERATED ALWAYS AS (bloom_add_all(bloom_empty(), tags)) STORED UNIQUE CHECK (f @> ALL (tags)));
CREATE INDEX posts_key ON posts (bloom_key(tags[1], tags[2]));
CREATE UNIQUE INDEX posts_literal ON posts (bloom_key(cardinality(tags), tags[1], 'x'));
CREATE UNIQUE INDEX keys_literal ON keys (bloom_key(k, 'x'));
CREATE INDEX posts_count ON posts (((bloom_info(f)).cardinality));
INSERT INTO posts VALUES ('{a,b}'), ('{c}');

CREATE VIEW shapes AS SELECT name, i.*, (bloom_info(c)).bytes AS counting_bytes FROM stored, bloom_info(f) i;
CREATE MATERIALIZED VIEW sizes AS SELECT name, (bloom_info(f)).* FROM stored;
CREATE VIEW tagged AS
SELECT k FROM keys WHERE bloom_key(k, 'x') <@ (SELECT bloom_agg((n, 'x'), 1e-6) FROM generate_series(1, 5) n);
CREATE FUNCTION layers_of(f bloomfilter) RETURNS int RETURN (bloom_info(f)).layers;
