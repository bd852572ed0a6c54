# While writers fill an index and it is rebuilt under them, it denies no row
# that a reader sees, and it keeps its rate.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use Test::More;
use TestServer qw(start_server);

my $node = start_server('main', 'jit = off');

$node->safe_psql('postgres', <<'SQL');
CREATE TABLE hosts (id bigserial PRIMARY KEY, name text, visits int DEFAULT 0) WITH (fillfactor = 80);
CREATE INDEX grown ON hosts USING bloomfilter (name) WITH (rate = 0.001);
CREATE INDEX rebuilt ON hosts USING bloomfilter (name, id);
CREATE SEQUENCE names;

CREATE FUNCTION check_latest() RETURNS void LANGUAGE plpgsql STABLE SET enable_seqscan = off AS $$
DECLARE
	host hosts;
BEGIN
	FOR host IN SELECT * FROM hosts ORDER BY id DESC LIMIT 100 LOOP
		ASSERT bloom_index_contains('grown', host.name), 'the function denies a row';
	END LOOP;
	ASSERT host IS NULL OR bloom_index_filter('grown') @> host.name, 'the export denies a row';
	ASSERT host IS NULL OR EXISTS (SELECT FROM hosts WHERE name = host.name), 'a scan misses a row';
END $$;
SQL

my $new_name = q{'host ' || nextval('names')};

$node->pgbench(
	'--no-vacuum --client=6 --transactions=150 --random-seed=1',
	0,
	[qr{processed: 900/900}],
	[qr{\A(?:pgbench: setting random seed to 1\n)?\z}],
	'writers, readers and rebuilds run together',
	{
		'index_one@20' => "INSERT INTO hosts (name) VALUES ($new_name)",
		'index_many@20' => "INSERT INTO hosts (name) SELECT $new_name FROM generate_series(1, 1000)",
		'index_aborted@2' =>
		  "BEGIN; INSERT INTO hosts (name) SELECT $new_name FROM generate_series(1, 1000); ROLLBACK",
		'index_updates@10' => <<"SQL",
UPDATE hosts SET visits = visits + 1, name = CASE WHEN id % 2 = 0 THEN name ELSE $new_name END
WHERE id IN (SELECT id FROM hosts ORDER BY id DESC LIMIT 50 FOR UPDATE SKIP LOCKED)
SQL
		'index_reads@20' => 'SELECT check_latest()',
		'index_rebuilds@1' => <<'SQL',
\if :client_id = 0
REINDEX INDEX CONCURRENTLY rebuilt;
\endif
SQL
	});

is($node->safe_psql('postgres', <<'SQL'), 't|0|0', 'every row is in both indexes');
SELECT count(*) > 100000, count(*) FILTER (WHERE NOT bloom_index_contains('grown', name)),
       count(*) FILTER (WHERE NOT bloom_index_contains('rebuilt', bloom_key(name, id)))
FROM hosts
SQL
is($node->safe_psql('postgres', <<'SQL'), 't|t', 'the index grew, and kept its rate');
SELECT layers > 3, false_positive_rate < target_rate FROM bloom_info(bloom_index_filter('grown'))
SQL

# A build tells how far it is.  The expression stalls it at a known row.
my $holder = $node->background_psql('postgres');
my $builder = $node->background_psql('postgres');

$holder->query_safe(<<'SQL');
CREATE TABLE numbers AS SELECT generate_series(1, 20000) AS n;
CREATE FUNCTION stall(n int) RETURNS int IMMUTABLE LANGUAGE plpgsql
AS 'BEGIN IF n = 10000 THEN PERFORM pg_advisory_lock(1); END IF; RETURN n; END';
SELECT pg_advisory_lock(1);
SQL
$builder->query_until(qr/started/, "\\echo started\nCREATE INDEX ON numbers USING bloomfilter (stall(n));\n");
ok( $node->poll_query_until('postgres', <<'SQL'), 'a build reports its progress');
SELECT phase = 'building index: scanning table' AND blocks_done BETWEEN 1 AND blocks_total * 0.6
FROM pg_stat_progress_create_index WHERE blocks_total > 0
SQL
$_->quit for $holder, $builder;

done_testing();
