# Random joins give the same rows with filters as without.
#
# To run other queries, or more of them:
#
#   JOIN_SEED=7 JOIN_QUERIES=20000 scripts/test tap/join_differential
#
# A failure prints its settings and its query.  JOIN_SCRIPT names a file, which
# the server's user must be able to write, to receive all the SQL that is run.
# With -o, the test's log has the count for each kind of filter, and the speed.
use strict;
use warnings;

use JoinServer;
use List::Util qw(min shuffle sum0);
use PlanFeatures;
use PostgreSQL::Test::Utils;
use RandomJoins;
use RandomKeys qw(@ZONES);
use RandomTables qw(chance pick);
use Test::More;
use Time::HiRes qw(time);

my $seed = $ENV{JOIN_SEED} // 1;
my $queries = $ENV{JOIN_QUERIES} // 1000;
my $QUERIES_PER_SCHEMA = 200;

my @tables = (
	{ name => 'large', rows => 1500 },
	{ name => 'parted', rows => 900, partitioned => 1 },
	{ name => 'medium', rows => 400, remote => 1 },
	{ name => 'small', rows => 80 },
	{ name => 'tiny', rows => 12 });

# In how many of 1000 queries each must remove rows or skip look-ups.  That is
# about half of what is usual, or less for the rare ones, so that any seed will do.
my %FEATURES = (
	'batched quals' => 250,
	'exact bitmaps' => 70,
	'lossy bitmaps' => 5,
	'the row path' => 90,
	'a hash join\'s build' => 120,
	'a key scan into a merge join' => 35,
	'a key scan into a nested loop' => 60,
	'a key scan into a build side' => 60,
	'a key scan beneath a Gather' => 12,
	'a key scan by a chain' => 8,
	'a key scan into a shared CTE' => 6,
	'a key scan through a window' => 4,
	'a look-up gate in an inner join' => 12,
	'a look-up gate in a left join' => 8,
	'a look-up gate in a semi join' => 4,
	'a look-up gate in an anti join' => 4,
	'a look-up gate in a subplan' => 14,
	'a look-up gate on several columns' => 10,
	'a look-up gate on partitions' => 10,
	'a look-up gate in a worker' => 1,
	'a look-up gate\'s set on the outer side' => 35,
	'a replay gate' => 35,
	'a key cast to date' => 5,
	'a key from date_trunc' => 20,
	'an integer key cast to text' => 7,
	'a uuid key cast to text' => 7,
	'a JSON field as text' => 4,
	'a JSON field as an integer' => 4,
	'an expression that cannot fail' => 20,
	'an expression that can fail' => 4,
	'keys of two types of time' => 8,
	'a money key' => 10,
	'a bit key' => 8,
	'skipped partitions' => 8,
	'skipped partitions in parallel' => 1,
	'pages skipped by BRIN' => 3,
	'pages skipped by a B-tree' => 20,
	'a filter that was sent to a shard' => 7,
	'a scan behind a policy' => 10,
	'a scan behind a barrier view' => 12,
);

my $node = JoinServer::start('differential', <<'CONF');
min_parallel_table_scan_size = 0
min_parallel_index_scan_size = 0
parallel_setup_cost = 0
parallel_tuple_cost = 0
log_min_duration_statement = 500ms
CONF
my $icu = JoinServer::has_icu($node);
my @families = RandomKeys::families($icu);
my $all_in_worker = $node->pg_version >= 16 ? 'debug_parallel_query' : 'force_parallel_mode';
my (%run, %filtered, %used, @failures);

sub run_script
{
	my ($sql) = @_;

	append_to_file($ENV{JOIN_SCRIPT}, $sql) if $ENV{JOIN_SCRIPT};
	return $node->safe_psql('postgres', $sql);
}

sub drop_table
{
	my ($name) = @_;

	return "DROP TABLE IF EXISTS $name CASCADE; DROP FOREIGN TABLE IF EXISTS ${name}_remote;\n";
}

# Times are stored in one zone, so that is where those of different types match.
sub create_tables
{
	my ($zone) = @_;
	my @stored = grep { !$_->{computed} && !$_->{raw} && !$_->{coarse} } @families;

	$_->{indexed} = $_->{name} =~ /^(dense|moment)$/ for @stored;
	$_->{indexed} = 1 for (shuffle @stored)[ 0 .. 3 ];
	run_script("SET client_min_messages = warning; SET timezone = '$zone'; SELECT setseed(${\ rand });\n"
		  . join '', map { drop_table($_->{name}) . RandomTables::create($_, @families) } @tables);
	return;
}

sub random_case
{
	my ($zone) = @_;
	my $joins = RandomJoins->new(\@tables, \@families, pick(qw(hashjoin hashjoin mergejoin nestloop nestloop)));
	my ($kind, $query) = $joins->query;
	my $settings = join '', map { "SET LOCAL $_; " } $joins->settings($kind),
	  ($kind eq 'parallel' && chance(0.3) ? "$all_in_worker = on" : ()),
	  "timezone = '" . (chance(0.5) ? $zone : pick(@ZONES)) . "'";
	my $by_cursor = $kind eq 'cursor' ? 'true' : 'false';

	return {
		kind => $kind,
		sql => "BEGIN; $settings\nSELECT * FROM verdict(\$\$$query\$\$, $by_cursor); COMMIT;\n",
	};
}

sub run_cases
{
	my @cases = @_;
	my @verdicts = split /\n/, run_script(join '', map { $_->{sql} } @cases);

	die 'not one verdict for each query' if @verdicts != @cases;
	for my $case (@cases)
	{
		my ($problem, $outline) = split /\|(?=\{|$)/, shift(@verdicts), 2;
		my @features = $outline ? PlanFeatures::of_outline($outline) : ();

		push @failures, "$problem\n$case->{sql}" if $problem;
		$run{ $case->{kind} }++;
		$used{$_}++ for @features;
		$filtered{ $case->{kind} }++ if grep { $_ eq 'a filter' } @features;
	}
	return;
}

JoinServer::add_loopback($node);

# A query that fails on the stock server tests nothing, so it is a problem too.
run_script(RandomKeys::prelude($icu) . PlanFeatures::prelude() . <<'SQL');
CREATE FUNCTION verdict(query text, by_cursor bool, OUT problem text, OUT plan jsonb)
LANGUAGE plpgsql AS $$
DECLARE
	stock text[] := outcome(query, false, false, by_cursor);
	ours text[];
	batch_scan bool;
BEGIN
	IF stock[1] LIKE 'ERROR: %' THEN
		RAISE 'without filters: %', stock[1];
	END IF;
	FOREACH batch_scan IN ARRAY ARRAY[true, false] LOOP
		ours := outcome(query, true, batch_scan, by_cursor);
		IF ours <> stock THEN
			RAISE 'got % instead of %, with enable_batch_scan = %',
				summary(ours), summary(stock), batch_scan::text;
		END IF;
	END LOOP;
	SELECT outline(root) INTO plan FROM nodes(query) root LIMIT 1;
EXCEPTION WHEN OTHERS THEN
	problem := left(SQLERRM, 500);
END $$;
SQL

my $start = time;

srand $seed;
for (my $left = $queries; $left > 0; $left -= $QUERIES_PER_SCHEMA)
{
	my $zone = pick(@ZONES);

	create_tables($zone);
	run_cases(map { random_case($zone) } 1 .. min($left, $QUERIES_PER_SCHEMA));
}
note sprintf '%.1f queries per second', $queries / (time - $start);

is(scalar @failures, 0, "$queries queries of seed $seed give the same rows");
diag($_) for (sort { length $a <=> length $b } @failures)[ 0 .. min($#failures, 4) ];

for my $kind (sort keys %run)
{
	my $count = $filtered{$kind} // 0;

	cmp_ok($count, '>=', int($run{$kind} / 5),
		"$kind: filters removed rows in $count of $run{$kind} queries");
}
cmp_ok(sum0(values %filtered), '>=', $queries * 0.35, 'filters removed rows in over a third of all');
for my $feature (sort keys %FEATURES)
{
	my $count = $used{$feature} // 0;

	cmp_ok($count, '>=', int($FEATURES{$feature} * $queries / 1000), "$count queries used $feature");
}

$node->stop;
done_testing();
