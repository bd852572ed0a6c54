# Stored filters, and objects that depend on the extension, survive a dump.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use Test::More;
use TestServer qw(start_server create_database);

my $node = start_server('main', 'bytea_output = escape');
my $folder = PostgreSQL::Test::Utils::tempdir;

create_database($node, 'source', 'UTF8');
$node->safe_psql('source', <<'SQL');
CREATE TABLE keys AS SELECT generate_series(1, 20000) AS id;
CREATE TABLE filters (name text, f bloomfilter, c counting_bloomfilter, k bloomkey);
INSERT INTO filters
SELECT 'self-sized', bloom_agg(id), counting_bloom_agg(id), bloom_key(1, 'x') FROM keys UNION ALL
SELECT 'sparse', bloom_agg(id, 1e6, 0.01), counting_bloom_agg(id, 1e5, 0.01), NULL FROM keys UNION ALL
SELECT 'grown', bloom_add_all(bloom_add(bloom_empty(), 1), array_agg(id)), NULL, NULL FROM keys UNION ALL
SELECT 'classic', bloom_add_all(bloom_classic(200000, 7), array_agg(id)), NULL, NULL FROM keys UNION ALL
SELECT 'shapeless', bloom_agg(id, 0.1), counting_bloom_agg(id), NULL FROM keys WHERE false;

CREATE TABLE posts (
    tags text[],
    f bloomfilter GENERATED ALWAYS AS (bloom_add_all(bloom_empty(), tags)) STORED CHECK (f @> ALL (tags)),
    readers bloomfilter DEFAULT bloom_empty(100, 0.01),
    UNIQUE (f));
CREATE INDEX ON posts USING hash (bloom_key(tags[1], tags[2]));
CREATE INDEX by_tags ON posts USING bloomfilter (bloom_key(tags[1], 'x'));
CREATE INDEX by_id ON keys USING bloomfilter (id) WITH (rate = 1e-4, capacity = 5e4) WHERE id > 5;
INSERT INTO posts (tags) VALUES ('{a,b}'), ('{c}');

SELECT bloom_agg(id, 1e-6) AS literal FROM keys WHERE id <= 10 \gset
CREATE MATERIALIZED VIEW by_literal AS SELECT id FROM keys WHERE id <@ :'literal'::bloomfilter;
CREATE VIEW by_row AS
SELECT id FROM keys WHERE bloom_key(id, 'x') <@ (SELECT bloom_agg((n, 'x'), 1e-6) FROM generate_series(1, 5) n);
SQL

# Everything is read with an empty search_path, as pg_restore does.
sub contents
{
	my ($database, $schema) = @_;

	return $node->safe_psql($database, <<"SQL");
SET search_path = '';
SELECT name, md5(f::text), md5(c::text), k FROM public.filters ORDER BY name;
SELECT name, count(*) FROM public.filters, public.keys WHERE f OPERATOR($schema.@>) id GROUP BY 1 ORDER BY 1;
SELECT * FROM public.posts ORDER BY tags;
SELECT 'indexed', count(*), md5($schema.bloom_index_filter('public.by_id')::text)
FROM public.keys WHERE $schema.bloom_index_contains('public.by_id', id);
SELECT $schema.bloom_index_contains('public.by_tags', $schema.bloom_key('c', 'x'));
SELECT 'literal', count(*) FROM public.by_literal;
SELECT 'row', count(*) FROM public.by_row;
SQL
}

my $original = contents('source', 'public');
like($original, qr/^$_\|20000$/m, "the $_ filter holds every key")
  for qw(self-sized sparse grown classic);
like($original, qr/^indexed\|19995\|\w+\nt$/m, 'the indexes hold their keys');
like($original, qr/^literal\|10\nrow\|5\z/m, 'the views select their keys');

sub restores
{
	my ($target, $format, $schema) = @_;
	my $file = "$folder/$target";
	my @restore = $format eq 'plain'
	  ? ('psql', '-Xq', '--set=ON_ERROR_STOP=1', '--file')
	  : ('pg_restore', '--exit-on-error');

	$node->safe_psql('postgres', "CREATE DATABASE $target");
	$node->command_ok([ 'pg_dump', "--format=$format", "--file=$file", 'source' ], "$target: dump");
	$node->command_ok([ @restore, $file, "--dbname=$target" ], "$target: restore");
	is(contents($target, $schema), $original, "$target: the same bytes and answers");
	return;
}

restores('plain', 'plain', 'public');
restores('custom', 'custom', 'public');

$node->safe_psql('source', 'CREATE SCHEMA "Bloom Filters"; ALTER EXTENSION bloomfilter SET SCHEMA "Bloom Filters"');
restores('relocated', 'custom', '"Bloom Filters"');

# The planner looks up functions of the extension by itself.
is($node->safe_psql('relocated', <<'SQL'), 20000, 'workers probe a temporary filter, off the search_path');
CREATE TEMPORARY TABLE kept AS SELECT f FROM filters WHERE name = 'self-sized';
SET search_path = '';
SET parallel_setup_cost = 0;
SET min_parallel_table_scan_size = 0;
SET parallel_leader_participation = off;
SELECT count(*) FROM public.keys WHERE id OPERATOR("Bloom Filters".<@) (SELECT f FROM kept);
SQL

done_testing();
