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

my $plan = query(
	'EXPLAIN (ANALYZE, COSTS OFF) '
	  . (grep { $_->{code} =~ /LATERAL/ } examples_of('doc/recipes.md'))[0]{code});
is(scalar(() = $plan =~ /on orders_\d.*never executed/g),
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
is( query(
		'SELECT bool_and(ids @> id), min((bloom_info(ids)).layers) > 1 FROM events_seen, events WHERE id % 50 = 0'
	),
	't|t',
	'the filter grew with them');

# Triggers

sub follows
{
	my ($name) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	return is(query(<<'SQL'), 't', "the filter is as a fresh build after $name");
SELECT emails = (SELECT counting_bloom_empty(10000, 0.01) | counting_bloom_agg(email, 10000, 0.01)
                 FROM accounts)
FROM accounts_filter
SQL
}

my @changes = (
	[ 'duplicates and NULLs', q{INSERT INTO accounts VALUES (2001, 'twin'), (2002, 'twin'), (2003, NULL)} ],
	[ 'deleting one twin', 'DELETE FROM accounts WHERE id = 2001' ],
	[ 'updates to and from NULL', q{UPDATE accounts SET email = CASE id WHEN 2003 THEN 'set' END WHERE id IN (5, 2003)} ],
	[ 'an update of another column', 'UPDATE accounts SET id = -id WHERE id < 100' ],
	[ 'a statement that changes no row', 'DELETE FROM accounts WHERE false' ],
	[ 'an upsert', q{INSERT INTO accounts VALUES (200, 'old'), (3000, 'new') ON CONFLICT (id) DO UPDATE SET email = excluded.email} ],
	[ 'COPY', "COPY accounts FROM STDIN;\n4000\tcopied\n\\.\n" ],
	[ 'a rollback', 'BEGIN; DELETE FROM accounts; ROLLBACK' ],
	[ 'deleting every row', 'DELETE FROM accounts' ],
	[ 'TRUNCATE', q{INSERT INTO accounts VALUES (1, 'gone'); TRUNCATE accounts} ]);

for my $change (@changes)
{
	query($change->[1]);
	follows($change->[0]);
}

run_concurrently('triggers', <<'SQL');
INSERT INTO accounts SELECT id, 'user' || id FROM generate_series(:n * 20, :n * 20 + 19) id;
UPDATE accounts SET email = upper(email) WHERE id / 20 = :n AND id % 2 = 0;
DELETE FROM accounts WHERE id / 20 = :n AND id % 3 = 0;
SQL
follows('concurrent writers');

# Admission

is( query(q{SELECT count(*) FILTER (WHERE admit('/once/' || n)) < 50 FROM generate_series(1, 5000) n}),
	't', 'under 1% of first sightings are admitted, through several restarts');

done_testing();
