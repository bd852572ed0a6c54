# A million calls in one PL/pgSQL loop do not grow the backend.
use strict;
use warnings;

use Test::More;
use TestServer qw(start_server);

my $node = start_server(
	'main',
	'session_preload_libraries = bloomfilter',
	'bloomfilter.min_probe_rows = 0',
	'enable_mergejoin = off',
	'enable_nestloop = off');

$node->safe_psql('postgres', <<'SQL');
CREATE TABLE keys AS SELECT generate_series(1, 50) AS id;
CREATE TABLE stored AS
SELECT capacity, bloom_agg(n, capacity, 0.01) AS f
FROM generate_series(1, 30000) n, unnest(ARRAY[3e4, 1e6]) capacity GROUP BY capacity;
ANALYZE;
CREATE FUNCTION backend_bytes() RETURNS numeric LANGUAGE sql
AS 'SELECT sum(total_bytes) FROM pg_backend_memory_contexts';
SQL

# Runs the body so many times.  The first turns, and the first measurement, fill
# the caches.  A leak of even the smallest allocation in each turn would exceed
# the allowance.
sub does_not_grow
{
	my ($name, $turns, $body) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	my $growth = $node->safe_psql('postgres', <<"SQL");
CREATE FUNCTION pg_temp.growth() RETURNS numeric LANGUAGE plpgsql AS \$\$
DECLARE
    f bloomfilter := bloom_empty(100, 0.01);
    c counting_bloomfilter := counting_bloom_empty(100, 0.01);
    whole bloomfilter := (SELECT s.f FROM stored s WHERE capacity = 3e4);
    compressed bloomfilter := (SELECT s.f FROM stored s WHERE capacity = 1e6);
    answer boolean;
    sizes numeric[];
BEGIN
    FOR i IN 1..$turns LOOP
        $body
        ASSERT answer;
        IF i IN (1, 100, $turns) THEN
            sizes := sizes || backend_bytes();
        END IF;
    END LOOP;
    RETURN sizes[3] - sizes[2];
END
\$\$;
SELECT pg_temp.growth();
SQL
	return cmp_ok($growth, '<', 8 * $turns, $name);
}

does_not_grow('adding and probing', 1_000_000,
	'f := bloom_add(f, i % 100); answer := f @> i % 100;');
does_not_grow('probing stored filters in turn', 1_000_000,
	'answer := CASE i % 2 WHEN 0 THEN whole ELSE compressed END @> 1 + i % 30000;');
does_not_grow('counting, with row keys', 100_000, <<'SQL');
c := bloom_add_all(c, ARRAY[(i, 'x'::text)]);
answer := bloom_count(c, bloom_key(i, 'x')) > 0;
c := bloom_remove(c, (i, 'x'::text));
SQL
does_not_grow('combining, inspecting and converting', 100_000, <<'SQL');
f := bloom_add(bloom_empty(100, 0.01), to_jsonb(i));
answer := (bloom_info((f | f) & f::text::bloomfilter)).cardinality = 1;
SQL
does_not_grow('aggregates and scans', 10_000,
	'answer := count(*) >= 50 FROM keys WHERE id <@ (SELECT bloom_agg(id) FROM keys);');
does_not_grow('filtered joins', 10_000,
	'answer := count(*) = 5 FROM keys a JOIN keys b USING (id) WHERE b.id <= 5;');

done_testing();
