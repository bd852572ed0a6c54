-- Reads all that setup.sql has stored.  The output must never change.
SELECT 'lost keys', count(*) FROM stored, keys WHERE added AND NOT (f @> k AND coalesce(c @> k, true));
SELECT name, md5(f::text), md5(c::text), layers_of(f) FROM stored ORDER BY name;
SELECT name, s.f = b.f, s.c = b.c FROM stored s JOIN built b USING (name) ORDER BY name;
SELECT name, (SELECT count(*) FROM keys WHERE k <@ f), (SELECT sum(bloom_count(c, k)) FROM keys) FROM stored ORDER BY name;
SELECT name, md5(bloom_add(f, -1)::text), md5(bloom_remove(c, 1)::text) FROM stored WHERE c IS NOT NULL ORDER BY name;
SELECT name, md5(bloom_add(f, -2)::text) FROM stored WHERE c IS NULL ORDER BY name;
TABLE empty;
TABLE tagged ORDER BY k;
TABLE shapes ORDER BY name;
REFRESH MATERIALIZED VIEW sizes;
TABLE sizes ORDER BY name;
SELECT count(*) FROM keys a JOIN keys b USING (k) WHERE b.k % 100 = 0;

SET enable_seqscan = off;
SELECT name FROM stored WHERE f = (SELECT f FROM built WHERE name = 'grown');
BEGIN;
INSERT INTO posts VALUES ('{d,e}');
INSERT INTO posts VALUES ('{a,z}') ON CONFLICT (bloom_key(cardinality(tags), tags[1], 'x')) DO NOTHING;
INSERT INTO keys VALUES (1) ON CONFLICT (bloom_key(k, 'x')) DO NOTHING;
SELECT tags FROM posts WHERE bloom_key(tags[1], tags[2]) IN (bloom_key('a', 'b'), bloom_key('d', 'e')) ORDER BY tags;
SELECT tags FROM posts WHERE f = bloom_add(bloom_empty(), 'c');
ROLLBACK;
