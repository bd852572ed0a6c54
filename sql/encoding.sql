-- Text hashes as UTF-8, whatever the database's encoding.

-- The members of this object are stored in another order in LATIN1.
\set keys 'U&''caf\\00E9'', U&''\\00FF  ''::char(5), U&''\\00E9''::name, ARRAY[U&''\\00A0''], jsonb_build_object(U&''\\00E9'', U&''\\00E8'', ''aa'', 1)'
SELECT bloom_agg((:keys), 1e-9) AS filter \gset

\set home :DBNAME
CREATE DATABASE regress_bloom_latin1 TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C';
\connect regress_bloom_latin1
CREATE EXTENSION bloomfilter;
SELECT octet_length(U&'caf\00E9') AS bytes, bloom_agg((:keys), 1e-9) = :'filter' AS same_filter;

\connect :home
DROP DATABASE regress_bloom_latin1;
