# Puts the recipes, as the manual prints them, to harder use than it shows.
use strict;
use warnings;

use Manual qw(examples_of run_examples);
use PostgreSQL::Test::Utils;
use Test::More;
use TestServer qw(start_server);

my $node = start_server('main');

run_examples($node, 'postgres',
	grep { $_->{language} eq 'sql' } examples_of('doc/recipes.md'));

sub query
{
	return $node->safe_psql('postgres', shift);
}

# Four clients each run the script, with :n a different number each time.
sub run_concurrently
{
	my ($name, $script) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	return $node->pgbench(
		'--no-vacuum --client=4 --transactions=25 --random-seed=1 --define=i=0',
		0,
		[qr{processed: 100/100}],
		[qr{\A(?:pgbench: setting random seed to 1\n)?\z}],
		$name,
		{ $name => "\\set i :i + 1\n\\set n :i * 4 + :client_id\n$script" });
}

my $plan = query(q{EXPLAIN (ANALYZE, COSTS OFF) SELECT * FROM orders WHERE reference = 'ref-1234'});
is(scalar(() = $plan =~ /Bitmap Index Scan on orders_\d.*rows=0/g),
	2, 'the look-up skips two partitions of three');

# Deduplication

my $first = $node->background_psql('postgres');
my $second = $node->background_psql('postgres');

$first->query_safe(q{BEGIN; SELECT ingest(ARRAY[(10, 'first')]::events[])});
$second->query_until(qr/started/,
	"\\echo started\nSELECT ingest(ARRAY[(10, 'second'), (11, 'second')]::events[]);\n");
$node->poll_query_until('postgres', 'SELECT count(*) = 1 FROM pg_locks WHERE NOT granted')
  or die 'the second writer did not wait';
$first->query_safe('COMMIT');
$_->quit for $first, $second;
is( query('SELECT * FROM events WHERE id >= 10 ORDER BY id'),
	"10|first\n11|second",
	'a writer that waited sees the keys of the one before');

# Each batch shares most of its keys with those of the other clients.
run_concurrently('ingest', <<'SQL');
SELECT ingest(ARRAY(SELECT (id, 'x')::events FROM generate_series(:n * 200, :n * 200 + 999) id));
SQL
is( query('SELECT count(*), count(DISTINCT id), max(id) FROM events WHERE id >= 800'),
	'20800|20800|21599',
	'concurrent writers insert every key once, false positives too');
is(query(q{SELECT layers > 1 FROM bloom_info(bloom_index_filter('events_seen'))}),
	't', 'the index grew with them');

is(query('SELECT count(*), max(day) - min(day) FROM seen_by_day'), '7|6', 'the window slid');

# Admission

run_concurrently('admit', q{SELECT admit('/' || :n || '/' || i) FROM generate_series(1, 500) i});
is(query(<<'SQL'), 't|t', 'first sightings are kept out, and second ones admitted');
SELECT count(*) > 49500, bool_and(admit(url)) FROM sightings
SQL

# The block list follows writes that no trigger sees.

is(query(<<'SQL'), 't', 'a replicated row is blocked');
SET session_replication_role = replica;
INSERT INTO blocked VALUES ('replicated.example');
REINDEX INDEX CONCURRENTLY blocked_filter;
SELECT is_blocked('replicated.example');
SQL

done_testing();
